"""The exact figures that the views ask the analyst for. SciPy is imported on first use, after the window is up."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from pgrl_core.arrays import Floats
from pgrl_core.errors import UndefinedError
from pgrl_core.learners import ALGORITHMS
from pgrl_core.learners.algorithm import uniform_policy
from pgrl_core.learners.epsilon_greedy import after_episodes
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import Settings
from pgrl_core.settings.catalogue import N
from pgrl_core.timeline.marks import Mark
from pgrl_core.timeline.moment import Moment

if TYPE_CHECKING:
    from pgrl_core.exact.values import Values

_ROUNDING = 1e-14  # of the largest value; an undiscounted one below this has cancelled to 0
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

    settings = _in_force(moment, settings)
    return chain_values(Chain(problem, moment.algorithm.policy(problem, moment.table, settings)), settings.gamma)


def _in_force(moment: Moment, settings: Settings) -> Settings:
    return after_episodes(settings, moment.finished_episodes - moment.episode_done)


def policy_in_state(mark: Mark, state: int) -> Floats:
    problem, pairs = mark.problem, mark.problem.pairs_of(state)
    policy = ALGORITHMS[mark.settings.algorithm].policy(problem, table_of(mark), mark.settings)
    return policy[pairs.start : pairs.stop].copy()


@lru_cache(maxsize=8)
def random_policy_values(problem: Problem, gamma: float) -> Values:
    from pgrl_core.exact.values import evaluate

    values = evaluate(problem, uniform_policy(problem), gamma)
    v = values.v_by_state
    return (
        replace(values, v_by_state=np.where(np.abs(v) < _ROUNDING * np.nanmax(np.abs(v)), 0.0, v))
        if gamma == 1
        else values
    )


def exact_estimates(problem: Problem, settings: Settings, explores: bool = False) -> Floats:
    """What `Algorithm.estimates` should come to: q*, v* for a planner, or v_π for prediction.

    With `explores`, the values of the best ε-greedy policy, at the ε that a decay ends at.
    """
    algorithm = ALGORITHMS[settings.algorithm]
    if algorithm.learns_policy:
        raise UndefinedError(f"undefined, because {algorithm.title} learns a policy, not values")
    if algorithm.predicts:
        return random_policy_values(problem, settings.gamma).v_by_state
    best = best_values(problem, settings.gamma, settings.final_epsilon if explores else 0.0)
    return best.q_by_pair if algorithm.learns == "Q" else best.v_by_state


def rms_error(problem: Problem, settings: Settings, tables: Floats, explores: bool = False) -> Floats:
    """Of each table against `exact_estimates`, over all pairs, or over the states that are not terminal."""
    algorithm = ALGORITHMS[settings.algorithm]
    errors = algorithm.estimates(problem, tables) - exact_estimates(problem, settings, explores)
    return _rms(errors[..., problem.live_states] if algorithm.learns == "V" else errors)


def value_error(mark: Mark, explores: bool) -> float:
    return float(rms_error(mark.problem, mark.settings, table_of(mark), explores))


def error_against(mark: Mark, epsilon: float) -> float:
    """Of Q against the best ε-greedy policy's."""
    return float(rms_error(mark.problem, replace(mark.settings, epsilon=epsilon), table_of(mark), True))


def own_values(mark: Mark) -> Values:
    """Of the policy as it stood."""
    from pgrl_core.exact.values import evaluate

    policy = ALGORITHMS[mark.settings.algorithm].policy(mark.problem, table_of(mark), mark.settings)
    return evaluate(mark.problem, policy, mark.settings.gamma)


def best_estimate(mark: Mark, state: int) -> float:
    """The state's V, or its largest Q."""
    algorithm, problem = ALGORITHMS[mark.settings.algorithm], mark.problem
    estimates = algorithm.estimates(problem, table_of(mark))
    return float(estimates[state] if algorithm.learns == "V" else estimates[problem.pairs_of(state)].max())


def policy_return(mark: Mark) -> float:
    return own_values(mark).start_value


def own_error(mark: Mark) -> float:
    """Of Q, or of a critic's V, against the exact values of the learner's own policy."""
    problem, algorithm, exact = mark.problem, ALGORITHMS[mark.settings.algorithm], own_values(mark)
    if algorithm.learns == "Q":
        return float(_rms(algorithm.estimates(problem, table_of(mark)) - exact.q_by_pair))
    assert mark.learned_values is not None
    return float(_rms(mark.learned_values[problem.live_states] - exact.v_by_state[problem.live_states]))


def _rms(errors: Floats) -> Floats:
    """A value that is undefined is left out."""
    return np.sqrt(np.nanmean(errors**2, axis=-1))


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
    """For the target that this pair would get at the start of an episode, with Q as it stands.

    For V it is the target of the pair's state, whose action is still to be drawn.
    """
    from pgrl_core.exact.chain import Chain
    from pgrl_core.exact.targets import mixture, target_moments

    algorithm, q, gamma, settings = moment.algorithm, moment.estimates, settings.gamma, _in_force(moment, settings)
    assert algorithm.bootstrap
    chain = Chain(problem, algorithm.policy(problem, q, settings))
    by_pair = q[problem.pair_state] if algorithm.learns == "V" else q
    mean, spread = mixture(problem, algorithm.bootstrap.weights(problem, q, settings), by_pair)
    ns = sorted({*N.stops, settings.n if settings.n <= _LARGEST_N else 1})
    pairs = problem.pairs_of(problem.pair_state[pair]) if algorithm.learns == "V" else range(pair, pair + 1)
    targets = target_moments(chain, gamma, pairs, ns, (mean, spread if algorithm.looks_ahead else 0 * spread))
    truth = best_values(problem, gamma, 0.0).q_by_pair[pair] if algorithm.bootstrap.off_policy else targets.mean[-1]
    if math.isnan(truth):
        chain.require_defined(gamma, problem.successor[np.isin(problem.outcome_pair, pairs)])
        raise UndefinedError("undefined, because this pair may never reach an end")
    return TargetErrors(pair, targets.ns, targets.mean - truth, targets.variance)
