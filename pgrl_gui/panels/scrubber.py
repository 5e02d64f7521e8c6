"""The timeline. It is not a QSlider, whose positions end at 2³¹."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from pgrl_core.timeline.session import Session
from pgrl_gui.drawing.shapes import box, draw_rounded
from pgrl_gui.drawing.text import colour
from pgrl_gui.stage import Stage

_INSET = 9
_MOST_EPISODE_LINES = 60


class Scrubber(QWidget):
    def __init__(self, stage: Stage) -> None:
        super().__init__()
        self.stage = stage
        self._wanted: int | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("Timeline")
        self.setToolTip("Drag to any past moment. Lines are the ends of episodes, and dots are your own changes.")

    def flush(self) -> None:
        """Ask for the newest place only once the worker has caught up, so that a drag builds no backlog."""
        if self._wanted is not None and self.stage.caught_up:
            self.stage.send(Session.seek, self._wanted)
            self._wanted = None

    def minimumSizeHint(self) -> QSize:
        return QSize(80, 28)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        share = (event.position().x() - _INSET) / (self.width() - 2 * _INSET)
        self._wanted = round(min(max(share, 0), 1) * self.stage.snapshot.last_tick)
        self.flush()

    def paintEvent(self, event: QPaintEvent) -> None:
        snapshot, theme, middle = self.stage.snapshot, self.stage.theme, self.height() / 2

        def x_of(tick: int) -> float:
            return _INSET + (self.width() - 2 * _INSET) * tick / max(snapshot.last_tick, 1)

        now = x_of(snapshot.moment.tick)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_rounded(painter, QRectF(_INSET, middle - 3, self.width() - 2 * _INSET, 6), 3, theme.line)
            draw_rounded(painter, QRectF(_INSET, middle - 3, now - _INSET, 6), 3, theme.accent)
            for mark in snapshot.marks[1:] if snapshot.last_episode <= _MOST_EPISODE_LINES else ():
                painter.fillRect(QRectF(round(x_of(mark.tick)), middle + 5, 1, 5), colour(theme.faint))
            for x in {round(x_of(tick)) for tick in snapshot.changed_at}:
                draw_rounded(painter, box(QPointF(x, middle - 9), 5, 5), 2.5, theme.muted)
            draw_rounded(painter, box(QPointF(now, middle), 14, 14), 7, theme.panel, theme.accent, 2)
