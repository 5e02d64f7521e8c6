"""Copies of a run's memory to replay from, spaced by the time that the replay takes."""

from bisect import bisect_left, bisect_right
from copy import copy

from pgrl_core.engine.machine import Keyframe

SPACING = 0.015  # seconds
BUDGET = 64_000_000  # bytes
_OVERHEAD = 800  # bytes of Python objects around one keyframe


class Keyframes:
    def __init__(self, first: Keyframe) -> None:
        self._frames = [first]
        self._nearby: Keyframe | None = None
        self.spacing = SPACING
        self.size = _size(first)

    def add(self, keyframe: Keyframe) -> None:
        """Over the budget, every other one goes and the spacing doubles."""
        self._frames.append(keyframe)
        self.size += _size(keyframe)
        if self.size > BUDGET:
            self._keep(self._frames[::2])
            self.spacing *= 2

    def keep_nearby(self, keyframe: Keyframe) -> None:
        """One extra, just before where the user is, so that stepping back is quick."""
        self._nearby = keyframe

    def at_or_before(self, tick: int) -> Keyframe:
        found = self._frames[bisect_right(self._frames, tick, key=lambda frame: frame.tick) - 1]
        return self._nearby if self._nearby and found.tick < self._nearby.tick <= tick else found

    def before_end_of(self, episode: int) -> Keyframe:
        return self._frames[bisect_left(self._frames, episode, key=lambda frame: frame.episodes) - 1]

    def up_to(self, tick: int) -> "Keyframes":
        kept = copy(self)
        kept._nearby = None
        kept._keep([frame for frame in self._frames if frame.tick <= tick])
        return kept

    def _keep(self, frames: list[Keyframe]) -> None:
        self._frames = frames
        self.size = sum(map(_size, frames))


def _size(keyframe: Keyframe) -> int:
    return _OVERHEAD + sum(map(len, keyframe.memory))
