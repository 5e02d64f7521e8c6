"""What was seen of one run of someone's learner, as it was read and before anything is assumed."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from pgrl_core.arrays import Floats, Ints
from pgrl_core.problems.mdp import Features


@dataclass(frozen=True, eq=False)
class Steps:
    state: Ints
    action: Ints
    reward: Floats
    next_state: Ints
    next_action: Ints  # at a cut-off, where it was given; else −1
    ending: Ints  # as the recorder writes it
    episode: Ints  # counted from 1, over all runs
    value_before: Floats  # of a recorded baseline; NaN if there is none
    value_after: Floats

    def __len__(self) -> int:
        return len(self.state)

    def between(self, first: int, stop: int) -> "Steps":
        return Steps(*(column[first:stop] for column in vars(self).values()))


@dataclass(frozen=True, eq=False)
class Changes:
    cell: Ints
    value: Floats
    step: Ints  # how many steps had been taken when it was seen

    def __len__(self) -> int:
        return len(self.cell)

    def where(self, which: np.ndarray | slice) -> "Changes":
        return Changes(self.cell[which], self.value[which], self.step[which])


@dataclass(frozen=True, eq=False)
class Observations:
    name: str
    states: tuple[str, ...]
    actions: tuple[str, ...]
    pair_state: Ints  # of each entry of the table, or of each row of the features
    pair_action: Ints
    before: Floats  # by cell; NaN for one that a dict did not hold yet
    steps: Steps
    changes: Changes
    features: Features | None = None  # with these, the cells are θ's entries and not the pairs
    holds_policy: bool | None = None  # None if it was not said
    typed: bool = False  # only some cells were seen, and only at the end
    tolerance: float = 0.0
    number_type: str = "float64"
    grows: bool = False
    by_hand: bool = False
    unfinished: bool = False  # the last episode's updates may not all have been seen
    unjudged: tuple[int, ...] = ()  # episodes that began before the table was known
    grid: tuple[int, int] | None = None

    def table_after(self, change_count: int) -> Floats:
        table = self.before.copy()
        table[self.changes.cell[:change_count]] = self.changes.value[:change_count]  # the last of each cell wins
        return table

    def part(self, first_step: int, stop_step: int) -> "Observations":
        """These steps. What was seen just after the last of them belongs to the next part, unless there is none."""
        last = stop_step == len(self.steps)
        own_start = first_step == 0 and self.by_hand  # a step that is reported late has its update before it
        first, stop = np.searchsorted(self.changes.step, [first_step + 1 - own_start, stop_step + last]).tolist()
        changes = self.changes.where(slice(first, stop))
        return replace(
            self,
            before=self.table_after(first),
            steps=self.steps.between(first_step, stop_step),
            changes=replace(changes, step=changes.step - first_step),
            unfinished=self.unfinished or not last,
        )


def episode_starts(steps: Steps) -> Ints:
    return np.flatnonzero(np.diff(steps.episode, prepend=-1))


def previous_values(before: Floats, changes: Changes) -> Floats:
    """What each change replaced."""
    order = np.argsort(changes.cell, kind="stable")
    cells, previous = changes.cell[order], np.empty(len(changes))
    previous[order] = np.where(np.diff(cells, prepend=-1) == 0, np.roll(changes.value[order], 1), before[cells])
    return previous


def split_into_runs(seen: Observations) -> list[Observations]:
    """Between two episodes, a table that goes back to its start, or is filled afresh, begins a new run."""
    changes, starts = seen.changes, episode_starts(seen.steps)[1:]
    first, stop = (np.searchsorted(changes.step, starts, side) for side in ("left", "right"))
    before = np.nan_to_num(seen.before)
    start_values = before[changes.cell]
    away = np.cumsum((changes.value != start_values).astype(int) - (previous_values(before, changes) != start_values))
    least = 2 if len(seen.before) > 2 else len(seen.before)
    back = (stop - first >= least) & (np.append(0, away)[stop] == 0) & (np.append(0, away)[first] > 0)
    sizes, cells = stop - first, len(seen.before)
    refilled = (sizes >= max(0.9 * cells, 4)) & (seen.features is None)
    stands_out = refilled.sum() <= 0.2 * len(starts) + 1 and sizes[~refilled].max(initial=0) < 0.7 * cells
    for index in np.flatnonzero(refilled).tolist():
        group = changes.where(slice(first[index], stop[index]))
        visited = seen.steps.state[starts[index - 1] if index else 0 : starts[index]]
        at_random = len(np.unique(group.value)) > len(seen.actions)  # one shared row has no more values than that
        elsewhere = not np.isin(seen.pair_state[group.cell], visited).all()
        refilled[index] = stands_out and elsewhere and (at_random or len(np.unique(group.value)) == 1)
    return [seen.part(*bounds) for bounds in pairwise([0, *starts[back | refilled].tolist(), len(seen.steps)])]
