"""The ways in which observations can be read, likeliest first."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from pgrl_core.checker.claims import Claims
from pgrl_core.checker.evidence import Reading
from pgrl_core.checker.observations import Observations, episode_starts
from pgrl_core.errors import InputError
from pgrl_core.recorder.log import DONE


def readings(seen: Observations, claims: Claims) -> Iterator[Reading]:
    if seen.features and claims.of_policy is False:
        raise InputError(f"{seen.name}: this recording has θ and features, so it cannot be of a method that learns Q")
    stated = seen.holds_policy if claims.of_policy is None else claims.of_policy
    if stated is None:  # a softmax step moves every action of a state
        moved = seen.changes.cell[np.abs(seen.changes.value - seen.before[seen.changes.cell]) > seen.tolerance]
        stated = None if len(moved) >= 1.5 * len(np.unique(seen.pair_state[moved])) > 0 else False
    stops = np.append(episode_starts(seen.steps)[1:], len(seen.steps))
    gaps = np.diff(np.unique(np.searchsorted(stops, seen.changes.step)), prepend=-1)
    batches = [1]
    if not seen.typed and len(gaps) and gaps.max() > 1:
        batches = list(dict.fromkeys([1, int(np.gcd.reduce(gaps)), int(gaps.min()), int(gaps.max())]))
    in_live_state = np.isin(seen.steps.next_state[seen.steps.ending == DONE], seen.steps.state).any()
    values = seen.changes.value
    with np.errstate(over="ignore"):
        single = len(values) > 20 and bool((values.astype(np.float32) == values).all())
    for of_policy, batch, fills, late, may_cut in product(
        [False, True] if stated is None else [stated],
        batches,
        [True, False] if seen.grows else [True],
        [False, True] if seen.by_hand else [False],
        [False, True] if in_live_state else [False],
    ):
        yield Reading(of_policy, batch, fills, late, may_cut, single)
