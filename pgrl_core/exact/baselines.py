"""The baselines that are worked out from the problem: value, weighted and optimal."""

import numpy as np

from pgrl_core.arrays import Floats
from pgrl_core.errors import UndefinedError
from pgrl_core.exact.chain import Quantities
from pgrl_core.exact.gradient import Eligibilities, Factors, GradientAnalysis

EXACT_BASELINES = ("value", "weighted", "optimal")
_MOST_STATES_ONE_BY_ONE = 300


def exact_baseline(analysis: GradientAnalysis, name: str, estimator: str = "reward-to-go") -> Floats:
    """By state. Where the baseline makes no difference, as with one action, it is v_π."""
    v = analysis.values.v_by_state
    if name == "value":
        return v
    if name == "weighted":
        above, below = _weighted(analysis)
    elif estimator == "no-inverse-probability":
        above, below = _optimal_one_by_one(analysis, estimator)
    else:
        above, below = _optimal(analysis, analysis.factors(estimator))
    return np.divide(above, below, out=v.copy(), where=below > 1e-280)


def _weighted(analysis: GradientAnalysis) -> tuple[Floats, Floats]:
    """E[‖ψ‖² G | s] and E[‖ψ‖² | s]"""
    q = np.nan_to_num(analysis.values.q_by_pair)[analysis.problem.outcome_pair]
    square = sum((psi.square for psi in analysis.blocks()), np.zeros(len(q)))
    return analysis.chain.expect(square * q), analysis.chain.expect(square)


def _optimal(analysis: GradientAnalysis, factors: Factors) -> tuple[Floats, Floats]:
    """E[ĝ₀·Z_s] and E‖Z_s‖². A step in s meets its own term of ĝ₀, the later ones, and the earlier ones."""
    chain, problem, (survival, gamma, k) = analysis.chain, analysis.problem, factors
    chain.require_defined(survival * k)
    above, below = np.zeros((2, len(problem.states)))

    def add(psi: Eligibilities, later: Quantities, visits: Floats, earlier: Floats) -> None:
        to_go = problem.reward + analysis.gamma * later["v"][problem.successor]
        above[:] += visits * chain.expect(psi.square * to_go + survival * k * psi.dot_next(later["h"]))
        above[:] += (earlier * psi.expect(to_go)).sum(axis=1)
        below[:] += visits * chain.expect(psi.square)

    for psi in analysis.blocks():
        v, _, h, *_ = analysis.reward_to_go(psi, np.zeros(len(problem.states)), factors)
        if problem.horizon is None:
            visits = chain.sum_forwards(survival * k**2, problem.start)
            earlier = chain.sum_forwards(survival * k * gamma, survival * k * gamma * psi.arriving(visits))
            add(psi, chain.solve([v, h]), visits, earlier)
            continue
        visits, earlier = problem.start, np.zeros((len(problem.states), *psi.columns))
        for later in chain.stages([v, h]):
            add(psi, later, visits, earlier)
            earlier = survival * k * gamma * (chain.transitions.T @ earlier + psi.arriving(visits))
            visits = survival * k**2 * (chain.transitions.T @ visits)
    return above, below


def _optimal_one_by_one(analysis: GradientAnalysis, estimator: str) -> tuple[Floats, Floats]:
    """∇π does not average to 0, so nothing cancels; but E‖ĝ‖² is a parabola in each b(s), and three points give it."""
    count = len(analysis.problem.states)
    if count > _MOST_STATES_ONE_BY_ONE:
        raise UndefinedError(f"not computed for {estimator} on more than {_MOST_STATES_ONE_BY_ONE} states")

    def square(baseline: Floats) -> float:
        moments = analysis.moments(estimator, baseline)
        return moments.variance + float(moments.mean @ moments.mean)

    size, middle = 1 + np.nanmax(np.abs(analysis.values.v_by_state)), square(np.zeros(count))
    up, down = (np.array([square(sign * size * unit) for unit in np.eye(count)]) for sign in (1, -1))
    below = (up + down - 2 * middle) / (2 * size**2)
    return (down - up) / (4 * size), np.where(below * size**2 > 1e-9 * middle, below, 0)
