"""Values as colours: viridis, with outliers held at its ends so that they do not flatten the rest."""

from functools import cache

import numpy as np
from pyqtgraph import colormap
from PySide6.QtCore import QRectF
from PySide6.QtGui import QLinearGradient, QPainter

from pgrl_core.arrays import Floats
from pgrl_core.numerals import show_number
from pgrl_gui.drawing.text import LEFT, RIGHT, colour, draw_text

_LEVELS = 128
_MOST_VALUES = 8_000  # that the ends of the scale are judged from
_FENCE = 4.0  # median absolute deviations from the median


@cache
def _swatches() -> list[tuple[str, str]]:
    """Each colour, and the ink that contrasts more with it."""
    rgb = colormap.get("viridis").getLookupTable(nPts=_LEVELS, alpha=False)
    luminance = (rgb / 255) ** 2.2 @ [0.2126, 0.7152, 0.0722]
    return [
        (f"#{bytes(each).hex()}", "#000000" if y > 0.18 else "#ffffff") for each, y in zip(rgb, luminance, strict=True)
    ]


class ColourScale:
    def __init__(self, values: Floats) -> None:
        finite = values[np.isfinite(values)]
        values = finite[:: len(values) // _MOST_VALUES * 2 + 1]  # an odd stride meets every action of a grid
        distinct = np.unique(values)  # untouched zeros count once
        if len(distinct) < 2:
            middle = distinct[0] if len(distinct) else 0.0
            distinct = np.array([middle - max(1, abs(middle)), middle + max(1, abs(middle))])
        median = distinct[len(distinct) // 2]
        deviations = np.abs(distinct - median)
        inside = distinct[deviations <= _FENCE * np.median(deviations)] if len(distinct) > 8 else distinct
        self.low, self.high = float(inside[0]), float(inside[-1])
        self._beyond = finite.min(initial=self.low) < self.low, finite.max(initial=self.high) > self.high

    def swatches(self, values: Floats) -> list[tuple[str, str]]:
        shares = np.nan_to_num((np.clip(values, self.low, self.high) - self.low) / (self.high - self.low))
        swatches = _swatches()
        return [swatches[level] for level in (shares * (_LEVELS - 1)).astype(int).tolist()]

    def draw_bar(self, painter: QPainter, rect: QRectF, size: int, ink: str) -> None:
        label = min(5.5 * size, rect.width() / 3)
        bar = rect.adjusted(label + 6, rect.height() / 2 - 4, -label - 6, 4 - rect.height() / 2)
        gradient = QLinearGradient(bar.topLeft(), bar.topRight())
        for level in (*range(0, _LEVELS, 16), _LEVELS - 1):
            gradient.setColorAt(level / (_LEVELS - 1), colour(_swatches()[level][0]))
        painter.fillRect(bar, gradient)
        low, high = (
            "≤ " * int(self._beyond[0]) + show_number(self.low, 3),
            "≥ " * int(self._beyond[1]) + show_number(self.high, 3),
        )
        draw_text(painter, QRectF(rect.left(), rect.top(), label, rect.height()), low, size, ink, RIGHT)
        draw_text(painter, QRectF(rect.right() - label, rect.top(), label, rect.height()), high, size, ink, LEFT)
