"""Round ranges and tick labels for a chart's axis. Round ranges rarely change, which keeps the axis cached."""

import math
from typing import NamedTuple

import numpy as np

from pgrl_core.analysis.chart import Scale
from pgrl_core.arrays import Floats
from pgrl_core.numerals import show_number

_MOST_DECADES = 12


class Axis(NamedTuple):
    """In drawing units, which are logarithms on a log scale."""

    low: float
    high: float
    ticks: tuple[tuple[float, str], ...]


def to_drawing(values: Floats, scale: Scale) -> Floats:
    if scale == "log":
        return np.log10(np.where(values > 0, values, np.nan))
    if scale == "signed log":  # linear between −1 and 1
        return np.where(np.abs(values) > 1, np.sign(values) * (1 + np.log10(np.maximum(np.abs(values), 1))), values)
    return values


def from_drawing(position: float, scale: Scale) -> float:
    if scale == "signed log" and abs(position) > 1:
        return math.copysign(10 ** (abs(position) - 1), position)
    return 10**position if scale == "log" else position


def fit_axis(positions: Floats, scale: Scale, most_ticks: int, whole: bool = False) -> Axis:
    finite = positions[np.isfinite(positions)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 1.0)
    if scale == "linear":
        if high - low <= 1e-9 * abs(high):
            low, high = low - (abs(low) / 10 if low else 0), high + (abs(high) / 10 or 1)
        step = max(_round_step((high - low) / most_ticks), whole)
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        return Axis(first * step, last * step, tuple((i * step, _label(i * step)) for i in range(first, last + 1)))
    last = max(math.ceil(high), math.floor(low) + 1)
    first = max(math.floor(low), last - _MOST_DECADES) if scale == "log" else math.floor(low)
    every = math.ceil((last - first) / most_ticks)
    ticks = [float(tick) for tick in range(first, last + 1) if tick % every == 0]
    if 3 * (last - first) <= most_ticks and scale == "log":
        ticks += [tick + math.log10(digit) for tick in ticks[:-1] for digit in (2, 5)]
    return Axis(first, last, tuple((tick, _label(from_drawing(tick, scale))) for tick in sorted(ticks)))


def within(axis: Axis, low: float, high: float) -> Axis:
    return Axis(
        low,
        high,
        tuple(tick for tick in axis.ticks if low - 1e-9 * (high - low) <= tick[0] <= high + 1e-9 * (high - low)),
    )


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(max(least, 1e-300)))
    return next(digit * power for digit in (1, 2, 5, 10) if digit * power >= least)


def _label(value: float) -> str:
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if max(size, 9_999) <= abs(value) * (1 + 1e-9) < 1e12:
            return show_number(value / size, 6) + letter
    return show_number(value, 10)
