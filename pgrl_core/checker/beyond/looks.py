"""The start of a recording, as the looks at the table that found it changed."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pgrl_core.arrays import Floats, Ints
from pgrl_core.checker.claims import Claims
from pgrl_core.checker.evidence import Evidence
from pgrl_core.checker.parts.memory import TERMINAL
from pgrl_core.checker.timing import Timing

FEWEST = 5  # observations that make a mark
_MOST_LOOKS, _MOST_CHANGES = 1_000, 100_000


class Look(NamedTuple):
    steps: np.ndarray  # of the episode so far
    taken: int  # steps, in all
    episode: int
    ended: bool
    terminated: bool
    table: Floats  # as it was before; good only until the next look
    moves: dict[int, float]  # by cell


class Updates(NamedTuple):
    """One for each look."""

    cell: Ints
    episode: Ints
    old: Floats
    move: Floats
    rewards: Floats  # n for each
    next_row: Floats  # Q where it bootstraps; NaN for an action that is not there
    next_value: Floats  # of the action then taken

    def errors(self, gamma: float, bootstrap: Floats) -> Floats:
        n = self.rewards.shape[1]
        return self.rewards @ gamma ** np.arange(n) + gamma**n * bootstrap - self.old


class Sample:
    def __init__(self, evidence: Evidence, timing: Timing, claims: Claims) -> None:
        self._n = max(timing.lag or 0, 0) + 1
        self.evidence, self.claims, self.problem = evidence, claims, evidence.problem
        self.start = np.nan_to_num(evidence.before, nan=evidence.unseen)
        self.rounding = 8 * evidence.script.precision  # of a number in the table, relative
        bounds: Ints = np.flatnonzero(np.diff(evidence.changes["step"], prepend=-1, append=-1))[: _MOST_LOOKS + 1]
        self._bounds = bounds[: max(2, int(np.searchsorted(bounds, _MOST_CHANGES)))].tolist()
        self.changes = evidence.changes[: max(self._bounds, default=0)]

    def __iter__(self) -> Iterator[Look]:
        episodes, table = self.evidence.episodes, self.start.copy()
        for first, stop in pairwise(self._bounds):
            changes = self.changes[first:stop]
            taken = int(changes["step"][0])
            episode = episodes[index := int(np.searchsorted(episodes["stop_step"], taken))]
            steps = self.evidence.script.steps[episode["first_step"] : taken]
            ended = bool(taken == episode["stop_step"])
            latest = dict(changes[["cell", "value"]].tolist())
            if moves := {cell: value - float(table[cell]) for cell, value in latest.items() if value != table[cell]}:
                yield Look(steps, taken, index, ended, ended and episode["ending"] == TERMINAL, table, moves)
            table[changes["cell"]] = changes["value"]

    @cached_property
    def updates(self) -> Updates | None:
        """None unless each look shows just the pair that is due."""
        n, problem, found = self._n, self.problem, []
        for look in self:
            if look.ended and not (n == 1 and look.terminated):
                continue
            if len(look.steps) < n or [*look.moves] != [cell := int(look.steps["pair"][-n])]:
                return None
            row, next_value = np.full(len(problem.actions), 0.0 if look.ended else np.nan), 0.0
            if not look.ended:
                pairs = problem.pairs_of(look.steps["next_state"][-1])
                row[: len(pairs)] = look.table[pairs]
                next_value = look.table[self.evidence.script.steps["pair"][look.taken]]
            rewards = look.steps["reward"][-n:]
            found.append((cell, look.episode, look.table[cell], look.moves[cell], rewards, row, next_value))
        return Updates._make(map(np.array, zip(*found, strict=True))) if found else None


def commonest(values: list[float]) -> float | None:
    """The value that nearly all of them have, if there is one."""
    if len(values) < FEWEST:
        return None
    middle = float(np.median(values))
    return middle if np.isclose(values, middle, rtol=1e-2, atol=0).mean() >= 0.8 else None
