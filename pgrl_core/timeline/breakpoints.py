"""Where the user wants a run to stop."""

from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from typing import Any

from pgrl_core.engine import events
from pgrl_core.engine.events import Watch
from pgrl_core.learners.algorithm import Algorithm
from pgrl_core.settings.parameter import Parameter

CONDITIONS = {
    "episode-end": ("an episode's end", events.FINISHED),
    "exploration": ("an exploratory action", events.EXPLORED),
    "greedy-change": ("a change of greedy action", events.GREEDY_CHANGED),
    "large-error": ("a TD error above", events.LARGE_ERROR),
}
ERROR_SIZE = Parameter("error_size", "TD error", "The size above which to stop.", limits=(0, 10**100))


@dataclass(frozen=True)
class Breakpoints:
    conditions: frozenset[str] = frozenset()
    lines: frozenset[str] = frozenset()
    states: frozenset[int] = frozenset()
    pairs: frozenset[int] = frozenset()
    error_size: float = 1.0

    def __bool__(self) -> bool:
        return bool(self.conditions or self.lines or self.states or self.pairs)

    def toggled(self, kind: str, which: object) -> "Breakpoints":
        changed: dict[str, Any] = {kind: getattr(self, kind) ^ {which}}
        return replace(self, **changed)

    def watch(self, algorithm: Algorithm) -> Watch:
        wanted = {CONDITIONS[name][1] for name in self.conditions}
        wanted |= {line.event for line in algorithm.pseudocode if line.key in self.lines}
        wanted |= {events.IN_WATCHED_STATE * bool(self.states), events.OF_WATCHED_PAIR * bool(self.pairs)}
        return Watch(reduce(or_, wanted), self.states, self.pairs, self.error_size)
