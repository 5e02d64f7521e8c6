"""J and ∇J at many θ at once, by solving one problem that holds a copy for each."""

from dataclasses import replace

import numpy as np

from pgrl_core.arrays import Floats, Ints
from pgrl_core.exact.gradient import GradientAnalysis
from pgrl_core.problems.mdp import Features, Problem


def objectives_and_gradients(problem: Problem, thetas: Floats, gamma: float) -> tuple[Floats, Floats]:
    """A row of `thetas` for each point."""
    count, features = len(thetas), problem.features

    def shifted(indices: Ints, size: int) -> Ints:
        return (indices + size * np.arange(count)[:, None]).ravel()

    def offsets(first: Ints) -> Ints:
        return np.append(shifted(first[:-1], first[-1]), count * first[-1])

    copies = replace(
        problem,
        states=problem.states * count,
        start=np.tile(problem.start, count),
        first_pair=offsets(problem.first_pair),
        pair_action=np.tile(problem.pair_action, count),
        first_outcome=offsets(problem.first_outcome),
        successor=shifted(problem.successor, len(problem.states)),
        probability=np.tile(problem.probability, count),
        reward=np.tile(problem.reward, count),
        noise=np.tile(problem.noise, count),
        features=Features(
            "own",
            features.names * count,
            offsets(features.first),
            shifted(features.index, len(features.names)),
            np.tile(features.value, count),
        ),
    )
    analysis = GradientAnalysis(copies, thetas.ravel(), gamma)
    values = np.nan_to_num(analysis.values.v_by_state).reshape(count, -1)
    return values @ problem.start, analysis.gradient().reshape(count, -1)
