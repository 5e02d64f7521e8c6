"""Undo and redo, by keeping whole timelines."""

import math
from collections.abc import Callable
from typing import NamedTuple

from pgrl_core.timeline.marks import Mark
from pgrl_core.timeline.timeline import Timeline

_DEPTH, _BUDGET = 100, 200_000_000  # versions, bytes
_SAME_GESTURE = 1.0  # seconds between changes to one setting that are undone together


class Version(NamedTuple):
    timeline: Timeline
    ghost: tuple[Mark, ...] = ()  # of the run before the last restart


class Versions:
    def __init__(self, first: Version, clock: Callable[[], float]) -> None:
        self.present = first
        self.past: list[Version] = []
        self.future: list[Version] = []
        self._clock = clock
        self._gesture: tuple[tuple[str, ...], float] = ((), -math.inf)

    def replace(self, version: Version, gesture: tuple[str, ...] = ()) -> None:
        last_gesture, when = self._gesture
        self._gesture = gesture, self._clock()
        loses_future = self.present.timeline.tick < self.present.timeline.last_tick
        if loses_future or not (gesture and gesture == last_gesture and self._clock() - when < _SAME_GESTURE):
            self.past.append(self.present)
        self.future.clear()
        del self.past[:-_DEPTH]
        while len(self.past) > 1 and sum(each.timeline.keyframes.size for each in self.past) > _BUDGET:
            del self.past[0]
        self.present = version

    def undo(self) -> None:
        self._exchange(self.past, self.future)

    def redo(self) -> None:
        self._exchange(self.future, self.past)

    def _exchange(self, source: list[Version], destination: list[Version]) -> None:
        if source:
            self._gesture = (), -math.inf
            destination.append(self.present)
            self.present = source.pop()
