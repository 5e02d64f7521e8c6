"""What the shapes and colours mean."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from pgrl_core.notation.terms import Role
from pgrl_core.settings.catalogue import TRACE_DECAY
from pgrl_gui.drawing.shapes import EXPLORED_SIGN, box, draw_role, draw_rounded
from pgrl_gui.drawing.text import LEFT, draw_label, draw_text
from pgrl_gui.drawing.traces import draw_trace
from pgrl_gui.stage import Stage

_LINE = 18


class Legend(QWidget):
    def __init__(self, stage: Stage) -> None:
        super().__init__()
        self.stage = stage
        self._shown: object = None
        self.setFixedHeight(6 * _LINE)

    def refresh(self) -> None:
        if self._shown != (shown := (self.stage.theme.name, self.stage.moment.algorithm.name)):
            self._shown = shown
            self.update()

    def entries(self) -> list[tuple[Role | str, str]]:
        """Each sample, and what it means under this algorithm."""
        algorithm = self.stage.moment.algorithm
        by_state = self.stage.moment.state_values is not None
        if algorithm.plans:
            return [(Role.UPDATED, "the updated state"), (Role.BOOTSTRAP, "the states that it reads")]
        whole_episodes, traced = algorithm.learns_policy and algorithm.waits, TRACE_DECAY in algorithm.parameters
        unused = {Role.BOOTSTRAP: whole_episodes, Role.PENDING: traced}
        return [
            *(
                (role, role.value.replace("pair", "state") if by_state else role.value)
                for role in Role
                if not unused.get(role)
            ),
            *[("trace", "updated through its trace")] * traced,
            ("agent", "the agent"),
            *[("explored", "an exploratory action")] * (algorithm.learns == "Q"),
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self.stage.theme
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for line, (kind, name) in enumerate(self.entries()):
                sample = QPointF(16, (line + 0.5) * _LINE)
                if isinstance(kind, Role):
                    draw_role(painter, box(sample, 24, 12), kind, theme)
                elif kind == "trace":
                    draw_trace(painter, box(sample, 24, 12), 0.6, theme)
                elif kind == "agent":
                    draw_rounded(painter, box(sample, 12, 12), 6, theme.accent)
                else:
                    draw_label(painter, sample, EXPLORED_SIGN, 14, theme.explored)
                draw_text(painter, QRectF(38, line * _LINE, self.width() - 38, _LINE), name, 12, theme.muted, LEFT)
