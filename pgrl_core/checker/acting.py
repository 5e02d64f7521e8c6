"""Holding a program's actions against its table as it stood."""

import math
from dataclasses import dataclass

import numpy as np

from pgrl_core.arrays import Bools, Floats, Ints
from pgrl_core.checker.evidence import Evidence

BEYOND_BELIEF = 1e-6
_MOST_ENTRIES = 400_000  # steps × actions that are looked at, evenly spread
_ENOUGH = 60  # steps with something to choose between, for a note
_BINS = 40


@dataclass(frozen=True, eq=False)
class Choices:
    """For each step that is looked at, with the table of one timing."""

    greedy: Bools
    best: Ints  # how many actions are
    first_best: Bools  # whether it took the first of those
    last_best: Bools


@dataclass(frozen=True, eq=False)
class Acting:
    beyond_belief: bool | None  # under the stated ε; None if that cannot be told
    notes: tuple[str, ...]
    steps: Floats  # the middle of each bin
    shares: Floats  # of actions that were not greedy
    share: float
    expected_share: float  # under the stated ε


def surprise(count: int, chances: Floats) -> float:
    """Hoeffding's bound on the chance of so many successes, or of a count further from the mean on that side."""
    total = len(chances)
    share, mean = count / total, float(chances.mean())
    if not 0 < mean < 1:
        return float(share == mean)
    parts = ((share, mean), (1 - share, 1 - mean))
    return math.exp(-total * sum(seen * math.log(seen / expected) for seen, expected in parts if seen))


def assess(evidence: Evidence, changes: np.ndarray, epsilon: float | None, unseen: float, judged: Bools) -> Acting:
    """`changes` say how the table went, and `judged` which episodes count."""
    problem, episodes = evidence.problem, evidence.episodes
    finite = np.isfinite(changes["value"])
    stop = evidence.step_count if finite.all() else int(changes["step"][finite.argmin()]) - 1
    steps = np.arange(0, stop, 1 + stop * int(problem.action_counts.max()) // _MOST_ENTRIES)
    episode = np.searchsorted(episodes["stop_step"], steps, "right")
    kept = judged[episode] & (problem.action_counts[evidence.script.steps["state"][steps]] > 1)
    steps, episode = steps[kept], episode[kept]
    if not len(steps):
        return Acting(None, (), np.zeros(0), np.zeros(0), math.nan, math.nan)
    actions = problem.action_counts[evidence.script.steps["state"][steps]]
    starts = episodes["first_step"][episode]
    whens = [steps, np.maximum(steps - 1, starts), starts][: 2 + evidence.seen.typed]
    timings = _choices(evidence, changes, unseen, steps, whens)
    likeliest = max(timings, key=lambda each: each.greedy.sum())
    telling = likeliest.best < actions
    beyond, expected = None, math.nan
    if epsilon is not None and telling.any():
        learning = (episodes["stop_change"] > episodes["first_change"])[episode] | evidence.seen.typed
        beyond = all(_beyond_belief(each, actions, epsilon, learning) for each in timings)
        expected = float((epsilon * (1 - likeliest.best / actions))[telling].mean())
        if not beyond and epsilon ** telling.sum() > BEYOND_BELIEF:
            beyond = None
    bins = [part for part in np.array_split(np.flatnonzero(telling), min(_BINS, telling.sum() // 20 + 1)) if len(part)]
    return Acting(
        beyond,
        _notes(likeliest, actions),
        np.array([steps[part].mean() for part in bins]),
        np.array([1 - likeliest.greedy[part].mean() for part in bins]),
        1 - float(likeliest.greedy[telling].mean()) if telling.any() else math.nan,
        expected,
    )


def _choices(evidence: Evidence, changes: np.ndarray, unseen: float, steps: Ints, whens: list[Ints]) -> list[Choices]:
    problem, taken = evidence.problem, evidence.script.steps[steps]
    counts = problem.action_counts[taken["state"]]
    starts, owner = np.cumsum(counts) - counts, np.repeat(np.arange(len(steps)), counts)
    cells = problem.first_pair[taken["state"]][owner] + np.arange(len(owner)) - starts[owner]
    span, order = evidence.step_count + 1, np.argsort(changes["cell"], kind="stable")
    keys = np.append(-1, changes["cell"][order] * span + changes["step"][order])
    values, before = np.append(0, changes["value"][order]), np.where(np.isnan(evidence.before), unseen, evidence.before)
    found = []
    for when in whens:
        latest = np.searchsorted(keys, cells * span + when[owner], "right") - 1
        q = np.where(keys[latest] // span == cells, values[latest], before[cells])
        largest = np.maximum.reduceat(q, starts)[owner]
        best = q >= largest - 1e-9 * np.abs(largest) * evidence.seen.typed
        first, last = (
            np.minimum.reduceat(np.where(best, cells, len(before)), starts),
            np.maximum.reduceat(cells * best, starts),
        )
        greedy = best[starts + taken["pair"] - problem.first_pair[taken["state"]]]
        found.append(
            Choices(greedy, np.add.reduceat(best.astype(int), starts), first == taken["pair"], last == taken["pair"])
        )
    return found


def _beyond_belief(choices: Choices, actions: Ints, epsilon: float, learning: Bools) -> bool:
    """Some explore only among the other actions, and some evaluate greedily in between; both are allowed for."""
    telling, worse = choices.best < actions, actions - choices.best

    def departs(which: Bools, chances: Floats, direction: int) -> bool:
        count = int((~choices.greedy[which]).sum())
        return (
            bool(which.any())
            and (count - chances[which].sum()) * direction > 0
            and surprise(count, chances[which]) < BEYOND_BELIEF
        )

    too_few = all(departs(which, epsilon * worse / actions, -1) for which in (telling, telling & learning))
    return too_few or departs(telling, epsilon * worse / (actions - 1), 1)


def _notes(choices: Choices, actions: Ints) -> tuple[str, ...]:
    notes, telling, tied = [], choices.best < actions, (choices.best > 1) & choices.greedy
    for same in (choices.first_best[tied], choices.last_best[tied]):
        if len(same) and same.mean() > 0.75 and surprise(int(same.sum()), 1 / choices.best[tied]) < 1e-4:
            notes.append("first-tie-wins")
    if telling.sum() >= _ENOUGH:
        greedy, by_chance = choices.greedy[telling], (choices.best / actions)[telling]
        if greedy.all():
            notes.append("never-explores")
        elif greedy.mean() <= by_chance.mean() or surprise(int(greedy.sum()), by_chance) > 0.01:
            notes.append("never-exploits")
    return tuple(notes)
