"""The marks of other ways to learn Q."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from pgrl_core.arrays import Floats, Ints
from pgrl_core.checker.beyond.looks import FEWEST, Sample, Updates, commonest

_ROUND_GAMMAS = (1.0, 0.9999, 0.999, 0.995, *(np.arange(99, 0, -1) / 100).tolist())
_CLEAR = 1e-3  # the largest relative doubt in a number that is relied on


def has_traces(sample: Sample) -> bool:
    """A step's pair and earlier ones all move one way, each less by one ratio for every step since it was taken."""
    alike = [
        len({move > 0 for move in look.moves.values()}) == 1 and int(look.steps["pair"][-1]) in look.moves
        for look in sample
        if len(look.moves) > 1 and not look.ended
    ]
    if sum(alike) < max(FEWEST, 0.9 * len(alike)) or not _moves_only_taken_pairs(sample):
        return False
    ratios = [[*_trace_ratios(sample, replacing)] for replacing in (False, True)]
    return any(0 < (commonest(each) or 0) < 1.01 for each in ratios)


def _trace_ratios(sample: Sample, replacing: bool) -> Iterator[float]:
    """Between two pairs that were taken one after the other. The latest pair's may differ, as in true online TD(λ)."""
    for look in sample:
        pairs = look.steps["pair"]
        for earlier, later in pairwise(pairs[-3:].tolist()):
            since = pairs[-3:] if later != pairs[-1] else pairs[-2:]
            if all(p in look.moves and ((since if replacing else pairs) == p).sum() == 1 for p in (earlier, later)):
                yield look.moves[earlier] / look.moves[later]
                break


def replays(sample: Sample) -> bool:
    """Step after step, pairs move that were last taken in an earlier episode."""
    recalled = [
        len(look.moves) > 1 and not np.isin([*look.moves], look.steps["pair"]).all()
        for look in sample
        if look.episode and len(look.steps) > 1 and not look.ended
    ]
    return sum(recalled) >= max(FEWEST, 0.2 * len(recalled)) and _moves_only_taken_pairs(sample)


def lowers_alpha(sample: Sample) -> bool:
    """Each update goes some of the way to a sound target, and no cell's share of the way ever rises."""
    if sample.claims.alpha is not None or (updates := sample.updates) is None:
        return False
    for alpha, doubt, clear in _step_sizes(sample, updates):
        by_cell = np.argsort(updates.cell[clear], kind="stable")
        again = np.diff(updates.cell[clear][by_cell]) == 0
        rises = np.diff(alpha[by_cell]) > 2 * np.maximum(doubt[by_cell][1:], doubt[by_cell][:-1])
        varies = (np.abs(np.diff(alpha)) > 2 * (doubt[1:] + doubt[:-1])) & (np.diff(updates.episode[clear]) == 0)
        if again.sum() >= 4 * FEWEST and not (rises & again).any() and varies.any():
            return True
    return False


def expects_under_another_policy(sample: Sample) -> bool:
    """Expected SARSA with an ε that falls at every step, or under a softmax whose temperature never rises."""
    if sample.claims.epsilon is not None or (updates := sample.updates) is None:
        return False
    rows = updates.next_row
    best, mean = np.nanmax(rows, axis=1), np.nanmean(rows, axis=1)
    if not (flat := best == mean).any():
        return False
    for gamma in _gammas(sample):
        errors = updates.errors(gamma, best)
        alpha = float(np.median((updates.move / errors)[flat]))
        shortfall = (errors - updates.move / alpha) / gamma ** updates.rewards.shape[1]
        doubt = sample.rounding * (np.abs(updates.old) + np.abs(best) + np.abs(updates.rewards).sum(axis=1)) / alpha
        clear = (shortfall * _CLEAR > doubt) & ((best - mean - shortfall) * _CLEAR > doubt)
        if 0 < alpha <= 1 and clear.sum() >= 4 * FEWEST and (-doubt <= shortfall).all():
            epsilon = (shortfall / (best - mean))[clear]
            falls = (np.diff(epsilon) < 0) & (np.diff(updates.episode[clear]) == 0)
            temperature = _temperatures(rows[clear] - best[clear, None], -shortfall[clear])
            if (shortfall <= best - mean + doubt).all() and (
                (_never_rises(epsilon) and falls.mean() > 0.5 and epsilon[-1] < epsilon[0] * (1 - 1e-6))
                or _never_rises(temperature)
            ):
                return True
    return False


def learns_two_tables(sample: Sample) -> bool:
    """Double learning, seen as one of its tables, or as their sum or mean."""
    updates = sample.updates
    if updates is None or updates.rewards.shape[1] > 1:
        return False
    return _is_one_of_two(sample, updates) or any(
        _is_made_of_two(sample, gamma, share) for gamma in _gammas(sample) for share in (1.0, 0.5)
    )


def _moves_only_taken_pairs(sample: Sample) -> bool:
    pairs, changes = sample.evidence.script.steps["pair"], sample.changes
    first_taken = np.full(sample.problem.pair_count, len(pairs))
    np.minimum.at(first_taken, pairs, np.arange(len(pairs)))
    return bool((first_taken[changes["cell"]] < changes["step"]).all())


def _is_one_of_two(sample: Sample, updates: Updates) -> bool:
    """About half the steps move it, toward targets that are not made of it."""
    changes = sample.changes
    pairs = sample.evidence.script.steps["pair"][: changes["step"][-1]]
    first_moved = np.full(sample.problem.pair_count, len(pairs))
    np.minimum.at(first_moved, changes["cell"], changes["step"])
    due = np.flatnonzero(first_moved[pairs] <= np.arange(len(pairs)))
    if len(due) < 8 * FEWEST or abs(np.isin(due + 1, changes["step"]).mean() - 0.5) > 0.03 + 2 / np.sqrt(len(due)):
        return False
    return not any(np.ptp(alpha) <= _CLEAR * alpha.max() for alpha, _, _ in _step_sizes(sample, updates))


def _is_made_of_two(sample: Sample, gamma: float, share: float) -> bool:
    """Each cell is `share` of the sum of two numbers. One of them moves toward a target made of another such number."""
    halves = defaultdict[int, list[float]](list)
    alpha, parted = None, 0

    def halves_of(cell: int) -> list[float]:
        return halves[cell] or [float(sample.start[cell]) / (2 * share)] * 2

    for look in sample:
        step = look.steps[-1]
        own, move = halves_of(cell := int(step["pair"])), look.moves.get(cell, 0.0) / share
        onward = [each for pair in sample.problem.pairs_of(step["next_state"]) for each in halves_of(pair)]
        targets = step["reward"] + gamma * np.array([0.0] * look.ended + ([] if look.terminated else onward))
        alpha = alpha or move / (targets.max() - own[0])  # the two tables begin alike
        misses = np.abs(alpha * (targets[:, None] - own) - move).min(axis=0)
        if not (0 < alpha <= 1 and misses.min() <= sample.rounding * 8 * (np.abs(targets).max() + np.abs(own).max())):
            return False
        own[misses.argmin()] += move
        halves[cell], parted = own, parted + (sample.start[cell] / (2 * share) not in own)
    return parted >= FEWEST


def _step_sizes(sample: Sample, updates: Updates) -> Iterator[tuple[Floats, Floats, Ints]]:
    """For each sound target that every update goes some of the way to: α where it is clear, its doubt, and where."""
    bootstraps = updates.next_value, np.nanmax(updates.next_row, axis=1)
    for gamma in _gammas(sample):
        for bootstrap in bootstraps:
            errors = updates.errors(gamma, bootstrap)
            alpha, doubt = updates.move / errors, sample.rounding * (1 + np.abs(updates.old / errors))
            clear = np.flatnonzero(doubt < _CLEAR * np.abs(alpha))
            if len(clear) > len(alpha) / 2 and (alpha[clear] > 0).all() and (alpha[clear] <= 1 + _CLEAR).all():
                yield alpha[clear], doubt[clear], clear


def _temperatures(gaps: Floats, means: Floats) -> Floats:
    """At which the softmax of each row has that mean; by bisection of the logarithm."""
    logarithm = np.zeros(len(gaps))
    for stride in 16 / 2 ** np.arange(40):
        weights = np.exp(gaps / np.exp(logarithm)[:, None])
        logarithm += stride * np.sign(np.nansum(weights * gaps, axis=1) / np.nansum(weights, axis=1) - means)
    return np.exp(logarithm)


def _never_rises(values: Floats) -> bool:
    return bool((values <= np.minimum.accumulate(values) * (1 + 10 * _CLEAR)).all())


def _gammas(sample: Sample) -> tuple[float, ...]:
    return _ROUND_GAMMAS if sample.claims.gamma is None else (sample.claims.gamma,)


MARKS: dict[str, Callable[[Sample], bool]] = {
    "eligibility-traces": has_traces,
    "replay": replays,
    "double-learning": learns_two_tables,
    "alpha-by-step": lowers_alpha,
    "other-expectation": expects_under_another_policy,
}
