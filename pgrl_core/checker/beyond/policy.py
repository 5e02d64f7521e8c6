"""The marks of other ways to learn a policy."""

from collections.abc import Callable, Iterator
from itertools import islice, pairwise

import numpy as np

from pgrl_core.checker.beyond.looks import FEWEST, Look, Sample, commonest
from pgrl_core.learners.softmax import softmax

_LOOKS = 100  # for a mark that needs the policy at each
_ADAM_REACH = 3.2  # no step of Adam is longer than so many of its first


def has_critic(sample: Sample) -> bool:
    """θ moves as the episode goes, along the latest step's ψ."""
    along = [_is_along_psi(sample, look) for look in islice(sample, _LOOKS) if not look.ended]
    return len(along) >= FEWEST and sum(along) > 0.9 * len(along)


def has_optimiser(sample: Sample) -> bool:
    return _starts_like_adam(sample) or _coasts(sample)


def has_temperature(sample: Sample) -> bool:
    """Two actions that were passed over lose in proportion to their chances, which shows the softmax's temperature."""
    temperature = commonest(
        [
            (look.table[one] - look.table[other]) / np.log(look.moves[one] / look.moves[other])
            for look, one, other in _passed_over(sample)
        ]
    )
    return temperature is not None and temperature > 0 and abs(temperature - 1) > 0.02


def has_entropy_bonus(sample: Sample) -> bool:
    """Beyond that, the likelier of the two loses more: by a steady weight for each visit, summed or averaged."""
    summed, averaged = [], []
    for look, one, other in _passed_over(sample):
        policy, visits = softmax(sample.problem, look.table), look.steps["state"] == sample.problem.pair_state[one]
        surplus = look.moves[one] / policy[one] - look.moves[other] / policy[other]
        if abs(surplus) > 10 * sample.rounding * np.abs(look.table).max() / min(policy[one], policy[other]):
            summed.append(surplus / (look.table[other] - look.table[one]) / visits.sum())
            averaged.append(summed[-1] * len(visits))
    return any((commonest(weights) or 0) > 0 for weights in (summed, averaged))


def _passed_over(sample: Sample) -> Iterator[tuple[Look, int, int]]:
    """Two pairs of a visited state that moved though neither was taken, and whose preferences differed."""
    for look in islice(sample, _LOOKS if sample.problem.features.kind == "pair" else 0):
        for state in np.unique(look.steps["state"])[:20]:
            pairs = [p for p in sample.problem.pairs_of(state) if p in look.moves and p not in look.steps["pair"]]
            if len(pairs) > 1 and abs(look.table[pairs[0]] - look.table[pairs[1]]) > 1e3 * sample.rounding:
                yield look, pairs[0], pairs[1]


def _is_along_psi(sample: Sample, look: Look) -> bool:
    problem, step = sample.problem, look.steps[-1]
    weights = np.where(problem.pair_state == step["state"], -softmax(problem, look.table), 0)
    weights[step["pair"]] += 1
    features, move = problem.features, np.zeros(len(look.table))
    psi = np.bincount(features.index, features.value * weights[features.entry_pair], len(move))
    move[[*look.moves]] = [*look.moves.values()]
    return bool(abs(move @ psi) > 0.999 * np.linalg.norm(move) * np.linalg.norm(psi))


def _starts_like_adam(sample: Sample) -> bool:
    """Adam and RMSprop first move every weight equally far: their rate, less a trifle for the ε in the divisor."""
    first, *later = (np.abs([*look.moves.values()]) for look in sample)
    size, first = float(first.max()), first[first > first.max() / 2]  # the rest had only rounding for a gradient
    if len(later) < FEWEST or np.median(first) < 0.999 * size or max(map(np.max, later)) > _ADAM_REACH * size:
        return False
    return any(
        (0 if sample.rounding > 1e-8 else 1e-13) <= abs(rate / float(f"{rate:.2g}") - 1) < 1e-3
        for rate in (size, size / 10**0.5)
    )


def _coasts(sample: Sample) -> bool:
    """With momentum, a state that was not visited goes on as it was going, by a steady share."""
    problem, shares = sample.problem, []
    for last, look in pairwise(sample) if problem.features.kind == "pair" else ():
        visited = {*sample.evidence.script.steps["state"][last.taken : look.taken].tolist()}
        idle = [cell for cell in look.moves.keys() & last.moves.keys() if problem.pair_state[cell] not in visited]
        shares += [look.moves[cell] / last.moves[cell] for cell in idle[:4]]
    return 0 < (commonest(shares) or 0) < 1


MARKS: dict[str, Callable[[Sample], bool]] = {
    "actor-critic": has_critic,
    "optimiser": has_optimiser,
    "entropy-bonus": has_entropy_bonus,
    "softmax-temperature": has_temperature,
}
