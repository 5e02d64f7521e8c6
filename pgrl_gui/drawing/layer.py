"""Drawing that is cached for the screen, yet stays sharp on a magnified slide and stays vector in SVG and PDF."""

import math
from collections.abc import Callable, Iterable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPaintEngine, QPainter, QPixmap

_KEPT = 2  # magnifications: a projector's, and its preview's


def is_vector(painter: QPainter) -> bool:
    return painter.paintEngine().type() != QPaintEngine.Type.Raster


def magnification(painter: QPainter) -> float:
    """Device pixels for each of the widget's, whatever transform the widget itself has set."""
    return round(painter.deviceTransform().m11() / (painter.worldTransform().m11() or 1), 4) or 1.0


class Layer:
    def __init__(self, width: float, height: float, paint: Callable[[QPainter], None]) -> None:
        self._size, self.paint = (width, height), paint
        self._pixmaps: dict[float, QPixmap] = {}

    def draw(self, painter: QPainter, x: float = 0, y: float = 0) -> None:
        draw_many(painter, [(self, x, y)])

    def pixmap(self, ratio: float) -> QPixmap:
        if ratio not in self._pixmaps:
            if len(self._pixmaps) == _KEPT:
                self._pixmaps.clear()
            self._pixmaps[ratio] = pixmap = QPixmap(*(max(1, math.ceil(side * ratio)) for side in self._size))
            pixmap.setDevicePixelRatio(ratio)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self.paint(painter)
        return self._pixmaps[ratio]


def draw_many(painter: QPainter, placed: Iterable[tuple[Layer, float, float]]) -> None:
    """Asking the painter about its device costs more than drawing a small layer, so this asks once."""
    vector, ratio = is_vector(painter), magnification(painter)
    for layer, x, y in placed:
        if vector:
            painter.save()
            painter.translate(x, y)
            layer.paint(painter)
            painter.restore()
        else:
            painter.drawPixmap(QPointF(x, y), layer.pixmap(ratio))
