"""What the world view asks of a drawing of the problem."""

from typing import Protocol

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from pgrl_core.arrays import Floats
from pgrl_core.timeline.arithmetic import Target


class Map(Protocol):
    text_size: int
    line_width: float

    def paint_background(self, painter: QPainter) -> None:
        """All that never changes."""

    def paint_policy(self, painter: QPainter, policy: Floats) -> None: ...

    def paint_agent(self, painter: QPainter, state: int) -> None: ...

    def state_rect(self, state: int) -> QRectF: ...

    def pair_rect(self, pair: int) -> QRectF: ...

    def pair_label(self, pair: int) -> str: ...

    def step_path(self, outcome: int) -> QPainterPath: ...

    def reward_point(self, outcome: int) -> QPointF: ...

    def target_at(self, point: QPointF) -> Target | None: ...
