"""The exact figures that the views ask the analyst for. SciPy is imported on first use, after the window is up."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from pgrl_core.arrays import Floats
from pgrl_core.errors import UndefinedError
from pgrl_core.learners import ALGORITHMS
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import N, Settings
from pgrl_core.timeline.marks import Mark
from pgrl_core.timeline.moment import Moment

if TYPE_CHECKING:
    from pgrl_core.exact.values import Values

_LARGEST_N = 1_000  # that gets a point of its own beside the usual ones


@dataclass(frozen=True, eq=False)
class TargetErrors:
    pair: int
    ns: tuple[float, ...]
    bias: Floats
    variance: Floats


def table_of(mark: Mark) -> Floats:
    assert mark.table is not None
    return mark.table


@lru_cache(maxsize=8)
def best_values(problem: Problem, gamma: float, epsilon: float) -> Values:
    from pgrl_core.exact.optimal import solve

    return solve(problem, gamma, epsilon)


@lru_cache(maxsize=8)
def best_objective(problem: Problem, gamma: float) -> float:
    """The most that a softmax policy can approach."""
    from pgrl_core.exact.best_softmax import best_softmax_objective

    if problem.features.kind == "pair" and not problem.horizon:
        return best_values(problem, gamma, 0.0).start_value
    return best_softmax_objective(problem, gamma)


def policy_values(problem: Problem, moment: Moment, settings: Settings) -> Values:
    from pgrl_core.exact.chain import Chain
    from pgrl_core.exact.values import chain_values

    return chain_values(Chain(problem, moment.algorithm.policy(problem, moment.table, settings)), settings.gamma)


def policy_in_state(mark: Mark, state: int) -> Floats:
    problem, pairs = mark.problem, mark.problem.pairs_of(state)
    policy = ALGORITHMS[mark.settings.algorithm].policy(problem, table_of(mark), mark.settings)
    return policy[pairs.start : pairs.stop].copy()


def value_error(mark: Mark, explores: bool) -> float:
    """The root mean square of Q − q*, or of Q less the values of the best ε-greedy policy."""
    exact = best_values(mark.problem, mark.settings.gamma, mark.settings.epsilon if explores else 0.0)
    return math.sqrt(np.nanmean((table_of(mark) - exact.q_by_pair) ** 2))


def objective(mark: Mark) -> float:
    from pgrl_core.exact.gradient import GradientAnalysis

    return GradientAnalysis(mark.problem, table_of(mark), mark.settings.gamma).objective


def objective_gap(mark: Mark) -> float:
    return best_objective(mark.problem, mark.settings.gamma) - objective(mark)


def rivals_error(mark: Mark) -> float:
    assert mark.rival
    return (
        objective_gap(mark.rival)
        if ALGORITHMS[mark.settings.algorithm].learns_policy
        else value_error(mark.rival, False)
    )


def target_errors(problem: Problem, moment: Moment, settings: Settings, pair: int) -> TargetErrors:
    """For the target that this pair would get at the start of an episode, with Q as it stands."""
    from pgrl_core.exact.chain import Chain
    from pgrl_core.exact.targets import mixture, target_moments

    algorithm, q, gamma = moment.algorithm, moment.table, settings.gamma
    assert algorithm.bootstrap
    chain = Chain(problem, algorithm.policy(problem, q, settings))
    mean, spread = mixture(problem, algorithm.bootstrap.weights(problem, q, settings.epsilon), q)
    ns = sorted({*N.stops, settings.n if settings.n <= _LARGEST_N else 1})
    targets = target_moments(chain, gamma, pair, ns, (mean, spread if algorithm.looks_ahead else 0 * spread))
    truth = best_values(problem, gamma, 0.0).q_by_pair[pair] if algorithm.bootstrap.off_policy else targets.mean[-1]
    if math.isnan(truth):
        chain.require_defined(gamma, problem.successor[problem.outcomes_of(pair)])
        raise UndefinedError("undefined, because this pair may never reach an end")
    return TargetErrors(pair, targets.ns, targets.mean - truth, targets.variance)
