"""Finding the numbers that a trial leaves free, by Gauss and Newton's method on many small problems at once."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import product

import numpy as np

from pgrl_core.arrays import Bools, Floats, Ints
from pgrl_core.checker.bench import Bench, passed
from pgrl_core.checker.evidence import Evidence
from pgrl_core.checker.hypotheses import FREE
from pgrl_core.checker.parts import memory

_ROUNDS, _RETRIES = 24, 3
_NUDGE = 1e-7
_MOST_RESIDUALS = 400_000  # at a time
_FEW_STEPS, _GRID_TICKS = 25, 10_000_000
_USUAL = {
    "alpha": (0.01, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1),
    "gamma": (1, 0.99, 0.98, 0.95, 0.9, 0.8, 0.7, 0.5),
    "epsilon": (0.05, 0.1, 0.2, 0.4),
    "baseline_alpha": (0.01, 0.1, 0.5),
}
_UNBOUNDED = (-np.inf, np.inf)
_BOUNDS = {"alpha": (1e-9, 1), "gamma": (0, 1), "epsilon": (0, 1), "baseline_alpha": (0, 1), "visit_power": (0.1, 1)}

# From the parameters of some problems, and which those are, to their residuals and the problem that each belongs to.
Residuals = Callable[[Floats, Ints], tuple[Floats, Ints]]


def bounds_of(name: str, of_policy: bool) -> tuple[float, float]:
    return (1e-14, np.inf) if of_policy and name == "alpha" else _BOUNDS.get(name, _UNBOUNDED)


def least_squares(residuals: Residuals, start: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """The best parameters of each problem, and how strongly its residuals depend on each."""
    count, width = start.shape
    best, least, strength = start.copy(), np.full(count, np.inf), np.zeros(start.shape)
    point, active, misses = start.copy(), np.arange(count), np.zeros(count, int)
    with np.errstate(all="ignore"):
        for _ in range(_ROUNDS):
            here = point[active]
            errors, owner = residuals(here, active)
            cost = np.bincount(owner, errors * errors, len(active))
            better, stalled = cost < least[active], cost > 0.98 * least[active]
            best[active[better]], least[active[better]] = here[better], cost[better]
            misses[active] += stalled | ~np.isfinite(cost)
            nudge = _NUDGE * np.maximum(np.abs(here), 1e-3) * np.where(here + _NUDGE >= high[active], -1, 1)
            slopes = [
                (residuals(here + nudge * unit, active)[0] - errors) / nudge[owner, i]
                for i, unit in enumerate(np.eye(width))
            ]
            normal = np.array([[np.bincount(owner, one * other, len(active)) for one in slopes] for other in slopes]).T
            pull = np.array([np.bincount(owner, slope * errors, len(active)) for slope in slopes]).T
            size = np.sqrt(np.einsum("gii->gi", normal))
            strength[active[better]] = size[better]
            size = np.where(size > 1e-7 * size.max(axis=1, keepdims=True), size, np.inf)  # or it is only noise
            size[((here <= low[active]) & (pull > 0)) | ((here >= high[active]) & (pull < 0))] = np.inf
            scaled = np.nan_to_num(normal / size[:, :, None] / size[:, None, :], posinf=0, neginf=0) + 1e-9 * np.eye(
                width
            )
            step = -np.linalg.solve(scaled, np.nan_to_num(pull / size, posinf=0, neginf=0)[..., None])[..., 0] / size
            onward = np.clip(here + np.nan_to_num(step), low[active], high[active])
            point[active] = np.where(better[:, None], onward, (here + best[active]) / 2)
            moving = (np.abs(point[active] - best[active]) > 1e-13 * np.abs(best[active]) + 1e-16).any(axis=1)
            settled = better & (-(pull * step).sum(axis=1) < 1e-3 * cost)  # at the least error that there is
            active = active[moving & ~settled & (misses[active] < 4)]
            if not len(active):
                break
    return best, strength


def fit(bench: Bench, trials: np.ndarray, sample: Evidence) -> tuple[np.ndarray, Bools]:
    """The trials with their best numbers, round ones where those will do, and whether each then passes the sample."""
    trials, size = trials.copy(), max(1, _MOST_RESIDUALS // sample.slots)
    for free in np.unique(trials["free"]).tolist():
        rows = np.flatnonzero(trials["free"] == free)
        for first in range(0, len(rows) if free else 0, size):
            some = rows[first : first + size]
            trials[some] = _fitted(bench, trials[some], sample, [name for name, bit in FREE.items() if free & bit])
    outcomes = bench.run(trials, sample, thorough=True)
    fits = passed(outcomes)
    close = fits | (outcomes["error"] < sample.slots * (2 * sample.script.tolerance) ** 2)
    rough = np.flatnonzero(close & (trials["free"] != 0))
    for digits in (1, 2, 3):
        rounded = with_round_numbers(trials[rough], digits, FREE)
        works = passed(bench.run(rounded, sample))
        trials[rough[works]], fits[rough[works]] = rounded[works], True
        rough = rough[~works]
    return trials, fits


def fit_persistently(bench: Bench, trials: np.ndarray, sample: Evidence) -> tuple[np.ndarray, Bools]:
    """A trial that fails gets a second start, from the best of the values that people use.

    That escapes false roots, and is all there is for integer tables and unseen draws, which have no slope.
    """
    fitted, fits = fit(bench, trials, sample)
    usual = {name: values for name, values in _USUAL.items() if not (sample.reading.of_policy and name == "alpha")}
    for free in np.unique(trials["free"][~fits]).tolist() if len(sample.script.steps) > _FEW_STEPS else ():
        names = [name for name in usual if free & FREE[name]]
        points = list(product(*(usual[name] for name in names)))
        lost = np.flatnonzero(~fits & (trials["free"] == free))[
            : _GRID_TICKS // (len(points) * max(sample.step_count, 250))
        ]
        if names and len(lost):
            grid = np.repeat(fitted[lost] if sample.reading.of_policy else trials[lost], len(points))
            for name, values in zip(names, zip(*points, strict=True), strict=True):
                grid[name] = np.tile(values, len(lost))
            outcomes = bench.run(grid, sample, thorough=True)
            score = (
                passed(outcomes) * 1e9
                + outcomes["matched"]
                + 1 / (2 + np.log1p(np.nan_to_num(outcomes["error"], nan=1e300)))
            )
            best = np.arange(len(lost)) * len(points) + score.reshape(len(lost), -1).argmax(axis=1)
            fitted[lost], fits[lost] = grid[best], passed(outcomes[best])
            if len(lost := lost[~fits[lost]]):
                fitted[lost], fits[lost] = fit(bench, fitted[lost], sample)
    return fitted, fits


def with_round_numbers(trials: np.ndarray, digits: int, names: Iterable[str]) -> np.ndarray:
    rounded = trials.copy()
    for name in names:
        free, values = trials["free"] & FREE[name] != 0, trials[name].tolist()
        tiny = 1e-14 if name == "alpha" else 1e-11
        rounded[name] = np.where(free, [float(f"{x:.{digits}g}") if abs(x) > tiny else 0.0 for x in values], values)
    return rounded


def fit_by_episode(
    bench: Bench, trial: np.ndarray, evidence: Evidence, names: Sequence[str]
) -> tuple[Evidence, Floats]:
    """The evidence with these numbers fitted for each stretch, and how strongly each stretch depends on them."""
    evidence = evidence.with_script(episodes=evidence.episodes.copy())
    count = len(evidence.stretches)
    stretch_of_slot = np.repeat(np.arange(count), evidence.change_counts + 1)
    stretch_of_episode = np.cumsum(evidence.episodes["batch"] > 0) - 1
    values = np.tile([trial[name][0] for name in names], (count, 1))

    def put() -> None:
        for name, column in zip(names, values.T, strict=True):
            evidence.episodes[name] = column[stretch_of_episode]

    def residuals(some: Ints, points: Floats, active: Ints) -> tuple[Floats, Ints]:
        values[some[active]], place = points, np.full(count, -1)
        place[some[active]] = np.arange(len(active))
        put()
        owner = place[stretch_of_slot]
        return bench.residuals(trial, evidence)[1][0][owner >= 0], owner[owner >= 0]

    low, high = np.array([bounds_of(name, evidence.reading.of_policy) for name in names]).T
    strength, doubtful = np.zeros(values.shape), np.arange(count)
    for _ in range(_RETRIES):  # an episode can have two roots, so one that fails starts again from the one before
        some, sides = doubtful, (np.tile(side, (len(doubtful), 1)) for side in (low, high))
        values[some], strength[some] = least_squares(partial(residuals, some), values[some], *sides)
        put()
        bench.run(trial, evidence, thorough=True)
        right = evidence.episodes["trusted"][evidence.stretches] | (evidence.change_counts == 0)
        firm = right & (evidence.change_counts > 0) & (strength.min(axis=1) > 1e-4 * np.median(strength.min(axis=1)))
        earlier = np.maximum.accumulate(np.where(firm, np.arange(count), firm.argmax()))
        if right.all() or not firm.any() or len(doubtful := np.flatnonzero(~right)) >= min(len(some), count / 2):
            break
        values[doubtful] = values[earlier[doubtful]]
    put()
    return evidence, strength


def _fitted(bench: Bench, trials: np.ndarray, sample: Evidence, names: list[str]) -> np.ndarray:
    def residuals(points: Floats, active: Ints) -> tuple[Floats, Ints]:
        some = trials[active]
        for name, column in zip(names, points.T, strict=True):
            some[name] = column
        return bench.residuals(some, sample)[1].ravel(), np.repeat(np.arange(len(active)), sample.slots)

    sides = np.array([bounds_of(name, sample.reading.of_policy) for name in names]).T
    low, high = (np.tile(side, (len(trials), 1)) for side in sides)
    if "baseline_constant" in names:
        scales = np.isin(trials["centring"], (memory.OWN_STANDARD, memory.BATCH_STANDARD))
        low[scales, names.index("baseline_constant")], high[scales, names.index("baseline_constant")] = 0, 1e-2
    if sample.reading.of_policy and "alpha" in names:  # θ's steps are of any size, so start with that right
        still = trials[:1].copy()
        still["alpha"] = 0
        seen = bench.residuals(still, sample)[1]
        with np.errstate(all="ignore"):
            ratio = np.linalg.norm(seen) / np.linalg.norm(bench.residuals(trials, sample)[1] - seen, axis=1)
        trials["alpha"] *= np.where(np.isfinite(ratio) & (ratio > 0), ratio, 1)
    best, _ = least_squares(residuals, np.column_stack([trials[name] for name in names]), low, high)
    for name, column in zip(names, best.T, strict=True):
        trials[name] = column
    return trials
