"""What the shapes and colours mean."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from pgrl_core.timeline.arithmetic import Role
from pgrl_gui.drawing.shapes import EXPLORED_SIGN, box, draw_role, draw_rounded
from pgrl_gui.drawing.text import LEFT, draw_label, draw_text
from pgrl_gui.stage import Stage

_LINE = 18


class Legend(QWidget):
    def __init__(self, stage: Stage) -> None:
        super().__init__()
        self.stage = stage
        self._shown: object = None
        self.setFixedHeight(6 * _LINE)

    def refresh(self) -> None:
        if self._shown != (shown := (self.stage.theme.name, self.stage.moment.algorithm.learns_policy)):
            self._shown = shown
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, for_values = self.stage.theme, not self.stage.moment.algorithm.learns_policy
        roles = [role for role in Role if for_values or role is not Role.BOOTSTRAP]
        names = [*(role.value for role in roles), "the agent", *["an exploratory action"] * for_values]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for line, name in enumerate(names):
                sample = QPointF(16, (line + 0.5) * _LINE)
                if line < len(roles):
                    draw_role(painter, box(sample, 24, 12), roles[line], theme)
                elif line == len(roles):
                    draw_rounded(painter, box(sample, 12, 12), 6, theme.accent)
                else:
                    draw_label(painter, sample, EXPLORED_SIGN, 14, theme.explored)
                draw_text(painter, QRectF(38, line * _LINE, self.width() - 38, _LINE), name, 12, theme.muted, LEFT)
