"""The highest J that a softmax policy reaches with the problem's features."""

import numpy as np
from scipy.optimize import minimize

from pgrl_core.arrays import Floats
from pgrl_core.errors import UndefinedError
from pgrl_core.exact.gradient import GradientAnalysis
from pgrl_core.problems.mdp import Problem

_LARGEST_THETA = 30.0


def best_softmax_objective(problem: Problem, gamma: float) -> float:
    """Found by climbing ∇J from θ = 0, so with shared features it may be a local maximum."""
    best = GradientAnalysis(problem, np.zeros(len(problem.features.names)), gamma).objective
    scale = abs(best) or 1.0

    def loss(theta: Floats) -> tuple[float, Floats]:
        nonlocal best
        try:
            analysis = GradientAnalysis(problem, theta, gamma)
        except UndefinedError:
            return -best / scale + 1, np.zeros_like(theta)
        best = max(best, analysis.objective)
        return -analysis.objective / scale, -analysis.gradient() / scale

    start = np.zeros(len(problem.features.names))
    bounds = [(-_LARGEST_THETA, _LARGEST_THETA)] * len(start)
    minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-14, "gtol": 1e-12})
    return best
