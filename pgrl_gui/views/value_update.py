"""An update of Q: the formula, with this step's numbers under each of its terms."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from pgrl_core.timeline.arithmetic import Arithmetic, Term, value_arithmetic
from pgrl_gui.drawing.text import LEFT, draw_maths, maths_width
from pgrl_gui.views.view import Canvas, Shape, set_extent

_MARGIN = 14
_SMALLEST, _LARGEST = 11, 20  # sizes of text
_LINES = 6.6  # the height of it all, in ems


class ValueUpdateSheet:
    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self.arithmetic = Arithmetic(())
        self._size = _SMALLEST

    def arrange(self) -> None:
        """Leaves out rewards from the middle of a long window before it lets the text get small."""
        canvas, stage = self.canvas, self.canvas.stage
        room = canvas.viewport().width() - 2 * _MARGIN
        largest = int(max(_SMALLEST, min(stage.size(_LARGEST), (canvas.height() - 6) / _LINES)))
        for most_rewards in (8, 5, 3):
            self.arithmetic = value_arithmetic(stage.moment, most_rewards)
            fitting = int(largest * room / self._total_width(largest))
            if fitting >= 0.75 * largest:
                break
        self._size = max(_SMALLEST, min(largest, fitting))
        set_extent(canvas.horizontalScrollBar(), int(self._total_width(self._size)) - _MARGIN, room, 20)
        set_extent(canvas.verticalScrollBar(), 0, 1)

    def paint(self, painter: QPainter) -> None:
        canvas, theme, size = self.canvas, self.canvas.stage.theme, self._size
        x = left = float(_MARGIN - canvas.horizontalScrollBar().value())
        top = max(2.0, (canvas.height() - _LINES * size) / 2)
        for term in self.arithmetic.terms:
            both = QRectF(x, top, self._width(term, size), 3.3 * size)
            numbers = both.adjusted(0, 1.6 * size, 0, 0)
            self._paint_term(painter, term, numbers)
            ink = theme.of_role(term.role) if term.role else theme.muted
            draw_maths(painter, both.adjusted(0, 0, 0, -1.9 * size), term.symbols, size, ink)
            x += both.width()
        x = left + sum(self._width(term, size) for term in self.arithmetic.terms[:1])
        for term in self.arithmetic.result:
            rect = QRectF(x, top + 3.6 * size, self._width(term, size), 1.6 * size)
            self._paint_term(painter, term, rect)
            x += rect.width()
        x, small = left, max(_SMALLEST, round(0.72 * size))
        for remark in self.arithmetic.remarks:
            rect = QRectF(x, top + (5.35 if self.arithmetic.result else 3.8) * size, 0, 1.2 * size)
            draw_maths(painter, rect, remark, small, theme.muted, LEFT)
            x += maths_width(remark, small) + small

    def _paint_term(self, painter: QPainter, term: Term, rect: QRectF) -> None:
        canvas = self.canvas
        if term.role:
            canvas.mark(painter, rect, term.role, term.target)
        elif term.target:
            canvas.shapes.append(Shape(rect, term.target))
        draw_maths(painter, rect, term.numbers, self._size, canvas.stage.theme.text)

    def _total_width(self, size: int) -> float:
        remarks = sum(maths_width(remark, size) + size for remark in self.arithmetic.remarks) * 0.75
        return max(sum(self._width(term, size) for term in self.arithmetic.terms), remarks)

    @staticmethod
    def _width(term: Term, size: int) -> float:
        padding = 1.0 if term.role else 0.6
        return max(maths_width(term.symbols, size), maths_width(term.numbers, size)) + padding * size
