"""The legend above a chart, where it covers no data, and the note on what is missing."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from pgrl_core.analysis.chart import Chart, Series
from pgrl_gui.drawing.shapes import box, draw_rounded, pen
from pgrl_gui.drawing.text import LEFT, colour, draw_paragraph, draw_text, font, text_width
from pgrl_gui.stage import Stage
from pgrl_gui.theme import Theme

_MARGIN, _SAMPLE = 10, 22


def ink_of(series: Series, theme: Theme) -> str:
    return theme.tint(theme.faint, 0.6) if series.style == "ghost" else theme.of_series(series.colour)


class ChartKey(QWidget):
    def __init__(self, stage: Stage) -> None:
        super().__init__()
        self.stage = stage
        self.entries: list[tuple[QRectF, str, str, str]] = []  # place, text, style and ink
        self.note = ""
        self._note_top = 0
        self._look: object = None
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def show_chart(self, chart: Chart) -> None:
        size, room = self.stage.size(11), self.width() - 2 * _MARGIN
        line, x, y = round(1.45 * size), 0.0, 0
        entries: list[tuple[QRectF, str, str, str]] = []
        named = [(each.caption, each.style, ink_of(each, self.stage.theme)) for each in chart.series if each.name]
        if any(not each.name for each in chart.series):
            named.append(("sampled; lines are exact", "dots", self.stage.theme.muted))
        for text, style, ink in named:
            steady = text.partition(": ")[0] + ": 8.888e88" * (": " in text)  # so that a live figure moves nothing
            width = min(room, _SAMPLE + max(text_width(steady, size), text_width(text, size)) + 10)
            if x + width > room + 10 and x:
                x, y = 0.0, y + line
            entries.append((QRectF(_MARGIN + x, y, width, line), text, style, ink))
            x += width
        look = self.stage.theme.name, size
        if (entries, chart.note, look) != (self.entries, self.note, self._look):
            self.entries, self.note, self._look, self._note_top = entries, chart.note, look, y + line
            self.update()
        wrapped = QFontMetrics(font(size)).boundingRect(0, 0, room, 0, Qt.TextFlag.TextWordWrap, chart.note)
        self.setFixedHeight(self._note_top + wrapped.height() * bool(chart.note))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, size = self.stage.theme, self.stage.size(11)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour(theme.panel))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for rect, text, style, ink in self.entries:
                middle = QPointF(rect.x() + 8, rect.center().y())
                if style in ("dots", "ghost"):
                    draw_rounded(painter, box(middle, 6, 6), 3, ink)
                else:
                    painter.setPen(pen(ink, 2, Qt.PenStyle.DotLine if style == "reference" else Qt.PenStyle.SolidLine))
                    painter.drawLine(middle - QPointF(7, 0), middle + QPointF(8, 0))
                draw_text(painter, rect.adjusted(_SAMPLE, 0, 0, 0), text, size, theme.text, LEFT)
            below = QRectF(self.rect()).adjusted(_MARGIN, self._note_top, -_MARGIN, 0)
            draw_paragraph(painter, below, self.note, size, theme.warning)
