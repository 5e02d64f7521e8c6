"""The commands as functions. They take and give states and actions under the user's names."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pgrl_core.errors import InputError
from pgrl_core.files.problem_file import load_problem
from pgrl_core.learners import resolve_settings
from pgrl_core.learners.reinforce import ONE_NUMBER_ONLY
from pgrl_core.problems.assemble import SUM_TOLERANCE, per_feature, per_pair
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings.catalogue import BASELINE, EPISODES, EPSILON, ESTIMATOR, GAMMA, RUNS
from pgrl_core.timeline.bulk import Results, run_many

if TYPE_CHECKING:
    from pgrl_core.exact.values import Values

ProblemLike = Problem | str | os.PathLike[str]
Vector = dict[str, dict[str, float]] | dict[str, float]


@dataclass(frozen=True)
class Gradient:
    J: float
    gradient: Vector
    mean: Vector
    variance: float
    bias: float  # ‖mean − gradient‖


def run(
    problem: ProblemLike,
    algorithm: str | None = None,
    episodes: int = 500,
    runs: int = 1,
    keep_returns: bool = False,
    **settings: object,
) -> Results:
    """Learn, in independent runs on all cores. Settings left out are those that the problem suggests."""
    problem = _problem(problem)
    resolved = resolve_settings(problem, algorithm, settings)
    return run_many(problem, resolved, int(EPISODES.number(episodes)), int(RUNS.number(runs)), keep_returns)


def solve(problem: ProblemLike, epsilon: float = 0.0, gamma: float | None = None) -> Values:
    """The best policy and its values, or the best ε-greedy one."""
    from pgrl_core.exact import optimal

    problem = _problem(problem)
    return optimal.solve(problem, _gamma(problem, gamma), EPSILON.number(epsilon))


def evaluate(
    problem: ProblemLike, policy: Mapping[str, Mapping[str, float]] = {}, gamma: float | None = None
) -> Values:
    """v_π and q_π for {state: {action: probability}}. In a state that is left out, all actions are equally likely."""
    from pgrl_core.exact import values

    problem = _problem(problem)
    given = per_pair(problem, policy, "policy")
    named = np.isin(problem.states, [str(state) for state in policy])[problem.pair_state]
    chances = np.where(named, given, 1 / problem.action_counts[problem.pair_state])
    totals = problem.sum_by_state(chances)[problem.pair_state]
    if (bad := (chances < 0) | (np.abs(totals - 1) > SUM_TOLERANCE)).any():
        state = problem.states[problem.pair_state[bad.argmax()]]
        raise InputError(f"policy.{state}: the probabilities must be 0 or more and add up to 1")
    return values.evaluate(problem, chances / totals, _gamma(problem, gamma))


def gradient(
    problem: ProblemLike,
    theta: Mapping[str, object] = {},
    estimator: str = "reward-to-go",
    baseline: str | float = "none",
    gamma: float | None = None,
) -> Gradient:
    """J and ∇J at θ (0 where left out), and the exact mean and variance of one episode's estimate."""
    from pgrl_core.exact.baselines import EXACT_BASELINES, exact_baseline
    from pgrl_core.exact.gradient import GradientAnalysis

    problem = _problem(problem)
    name, subtracted = str(ESTIMATOR.read(estimator)), BASELINE.read(baseline)
    if subtracted in ("mean", "learned"):
        raise InputError(
            f"baseline: {subtracted} depends on a run's past. Give none, value, weighted, optimal or a number"
        )
    if name == "total-return" and subtracted in EXACT_BASELINES:
        raise InputError(f"baseline: {ONE_NUMBER_ONLY}")
    analysis = GradientAnalysis(problem, per_feature(problem, theta, "theta"), _gamma(problem, gamma))
    constant = 0.0 if isinstance(subtracted, str) else subtracted
    moments = analysis.moments(
        name, exact_baseline(analysis, str(subtracted), name) if subtracted in EXACT_BASELINES else constant
    )
    named = problem.named_features
    true = analysis.gradient()
    return Gradient(analysis.objective, named(true), named(moments.mean), moments.variance, moments.bias(true))


def _problem(given: ProblemLike) -> Problem:
    return given if isinstance(given, Problem) else load_problem(given)


def _gamma(problem: Problem, given: float | None) -> float:
    return problem.gamma if given is None else GAMMA.number(given)
