"""A chart as data, and the choice of the episodes that it shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pgrl_core.arrays import Floats
from pgrl_core.timeline.marks import MARKED_EPISODES, PER_DOUBLING, Mark

LONG_RUN = 5_000  # episodes; past this the axis is logarithmic, or the learning would hide in its first pixel

Scale = Literal["linear", "log", "signed log"]


@dataclass(frozen=True, eq=False)
class Series:
    name: str  # in the legend, unless empty
    x: Floats
    y: Floats  # NaN leaves a gap
    style: Literal["line", "dots", "reference", "ghost"] = "line"
    colour: int = 0
    figure: str = ""  # its value now

    @property
    def caption(self) -> str:
        return f"{self.name}: {self.figure}" if self.figure else self.name


@dataclass(frozen=True, eq=False)
class Chart:
    y_label: str
    series: tuple[Series, ...]
    x_label: str = "episode"
    x_scale: Scale = "linear"
    y_scale: Scale = "linear"
    y_limits: tuple[float, float] | None = None
    categories: tuple[str, ...] = ()  # the labels of x = 0, 1, …, if x is not the episode
    cursor: float | None = None
    note: str = ""  # why something is missing


def episode_scale(*runs: Sequence[Mark]) -> Scale:
    return "log" if max(marks[-1].episode for marks in runs if marks) > LONG_RUN else "linear"


def thin(marks: Sequence[Mark], most: int, scale: Scale) -> list[Mark]:
    """Evenly spread on the axis, and mostly the same ones as the run grows, so that their answers are used again."""
    episodes = MARKED_EPISODES[: len(marks)]
    last = int(episodes[-1])
    if scale == "linear":
        strides = np.full(len(marks), 1 << (max(last - 1, 0) // most).bit_length())
    else:
        kept_bits = min(PER_DOUBLING, max(1, most // max(last.bit_length(), 1))).bit_length()
        strides = 1 << np.maximum(np.frexp(episodes)[1].astype(np.int64) - kept_bits, 0)
    return [marks[index] for index in np.flatnonzero(episodes % strides == 0).tolist()]


def with_tables(marks: Sequence[Mark], most: int, scale: Scale) -> list[Mark]:
    chosen = thin(marks, most, scale)
    return [mark for mark in (chosen if chosen[-1] is marks[-1] else [*chosen, marks[-1]]) if mark.table is not None]
