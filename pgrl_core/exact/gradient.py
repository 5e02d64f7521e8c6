"""J, ∇J, and the exact mean and variance of one episode's estimate ĝ. The equations are in docs/mathematics.md."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from pgrl_core.arrays import Floats
from pgrl_core.exact.chain import Chain, Equation, Quantities
from pgrl_core.exact.values import chain_values, look_ahead, square_equation, value_equation
from pgrl_core.learners.softmax import softmax
from pgrl_core.problems.mdp import Problem

_BLOCK_NUMBERS = 500_000  # of a table of states by features


@dataclass(frozen=True, eq=False)
class Moments:
    mean: Floats  # by feature
    variance: float  # the total, E‖ĝ − Eĝ‖²

    def bias(self, gradient: Floats) -> float:
        """‖Eĝ − ∇J‖, and 0 if that is only rounding."""
        distance = float(np.linalg.norm(self.mean - gradient))
        return distance if distance > 1e-9 * (np.linalg.norm(gradient) + self.variance**0.5) else 0.0


class Factors(NamedTuple):
    """What an estimator applies for each step of waiting."""

    survival: float  # the chance that the episode goes on
    discount: float  # of rewards
    step_discount: float  # of eligibilities


class Eligibilities:
    """ψ of every outcome's pair, for some of the features. Sums over one step come out by state."""

    def __init__(self, chain: Chain, by_pair: sparse.csr_array) -> None:
        problem = chain.problem
        entries = by_pair[problem.outcome_pair].tocoo()
        self.columns = (by_pair.shape[1],)
        self._outcome, self._feature, self._value = entries.row, entries.col, entries.data
        self._outcomes = len(problem.successor)
        self._states = len(problem.states)
        self._successor = problem.successor[entries.row]
        self._slot = problem.outcome_state[entries.row] * by_pair.shape[1] + entries.col
        self._weighted = chain.chance[entries.row] * entries.data
        self.square = self._by_outcome(entries.data**2)  # ‖ψ‖²

    def expect(self, per_outcome: Floats) -> Floats:
        """E[ψ × per_outcome]"""
        sums = np.bincount(self._slot, self._weighted * per_outcome[self._outcome], self._states * self.columns[0])
        return sums.astype(float, copy=False).reshape(self._states, -1)

    def arriving(self, visits: Floats) -> Floats:
        """Σ_s visits(s) E[ψ; s′], by s′"""
        state, feature = np.divmod(self._slot, self.columns[0])
        sums = np.bincount(
            self._successor * self.columns[0] + feature, self._weighted * visits[state], self._states * self.columns[0]
        )
        return sums.astype(float, copy=False).reshape(self._states, -1)

    def dot_next(self, vectors: Floats) -> Floats:
        """ψ·x′ for each outcome"""
        return self._by_outcome(self._value * vectors[self._successor, self._feature])

    def _by_outcome(self, per_entry: Floats) -> Floats:
        return np.bincount(self._outcome, per_entry, self._outcomes).astype(float, copy=False)


class GradientAnalysis:
    """Exact answers at one θ. Raises UndefinedError where there is none."""

    def __init__(self, problem: Problem, theta: Floats, gamma: float) -> None:
        self.problem, self.gamma = problem, gamma
        self.chain = Chain(problem, softmax(problem, theta))
        self.chain.require_defined(gamma)
        self.values = chain_values(self.chain, gamma)

    @property
    def objective(self) -> float:
        return self.values.start_value

    def gradient(self) -> Floats:
        """∇J = Σ_t γᵗ Σ_s Pr(S_t = s) Σ_a ∇π(a|s) q_π(s,a). Without a horizon the sum over t is one solve."""
        problem, chain, weight = self.problem, self.chain, np.zeros(self.problem.pair_count)
        if problem.horizon is None:
            weight = chain.sum_forwards(self.gamma, problem.start)[problem.pair_state] * self._advantage(
                self.values.q_by_pair
            )
        present = problem.start
        for later in chain.stages([value_equation(chain, self.gamma)]) if problem.horizon else ():
            weight += present[problem.pair_state] * self._advantage(look_ahead(problem, self.gamma, later["v"]))
            present = self.gamma * (chain.transitions.T @ present)
        return _feature_matrix(problem).T @ (weight * chain.policy)

    def _advantage(self, q: Floats) -> Floats:
        q = np.nan_to_num(q)
        return q - self.problem.sum_by_state(self.chain.policy * q)[self.problem.pair_state]

    def moments(self, estimator: str, baseline: Floats | float = 0.0) -> Moments:
        """`baseline` is one number, or one for each state."""
        if estimator == "total-return":
            self.chain.require_defined(1.0)
            return self._moments(lambda psi: self._total_return(psi, float(baseline)))
        by_state = np.nan_to_num(np.broadcast_to(baseline, len(self.problem.states)))
        factors, plain_gradient = self.factors(estimator), estimator == "no-inverse-probability"
        self.chain.require_defined(factors.survival * factors.step_discount)
        return self._moments(lambda psi: self.reward_to_go(psi, by_state, factors), plain_gradient)

    def factors(self, estimator: str = "reward-to-go") -> Factors:
        if estimator == "random-stop":
            return Factors(self.gamma, 1.0, 1.0)
        return Factors(1.0, self.gamma, 1.0 if estimator == "no-step-discount" else self.gamma)

    def _moments(self, equations: Callable[[Eligibilities], list[Equation]], plain_gradient: bool = False) -> Moments:
        means, square = [], 0.0
        for psi in self.blocks(plain_gradient):
            known = self.chain.solve(equations(psi))
            means.append(self.problem.start @ known["h"])
            square += float(self.problem.start @ known["u"]) if "u" in known else 0.0
        mean = np.concatenate(means)
        return Moments(mean, max(0.0, square - float(mean @ mean)))

    def blocks(self, plain_gradient: bool = False) -> Iterator[Eligibilities]:
        """The variance is a sum over features, so a few at a time keep the memory small."""
        problem = self.problem
        x = _feature_matrix(problem)
        shape = len(problem.states), problem.pair_count
        average = sparse.csr_array(
            (self.chain.policy, np.arange(problem.pair_count), problem.first_pair), shape, copy=True
        )
        width = max(1, _BLOCK_NUMBERS // len(problem.states))
        for first in range(0, x.shape[1], width):
            block = x[:, first : first + width]
            psi = block - (average @ block)[problem.pair_state]
            yield Eligibilities(
                self.chain, sparse.csr_array(psi * self.chain.policy[:, None]) if plain_gradient else psi
            )

    def reward_to_go(self, psi: Eligibilities, baseline: Floats, factors: Factors) -> list[Equation]:
        """h = Eĝ, c = E[ĝG] and u = E‖ĝ‖², for the episode from each state on."""
        chain, problem = self.chain, self.problem
        survival, gamma, k = factors
        r, b, after = problem.reward, baseline[problem.outcome_state], problem.successor
        by_reward = chain.weighted_transitions(r)

        def h(known: Quantities) -> Floats:
            return psi.expect(r + self.gamma * known["v"][after] - b)

        def c(known: Quantities) -> Floats:
            to_go, square = self._return_moments(known, survival * gamma**2)
            return psi.expect(square - b * to_go) + survival * k * (by_reward @ known["h"])

        def u(known: Quantities) -> Floats:
            later = 2 * self.gamma * (r - b) * known["v"][after] + survival * gamma**2 * known["m"][after]
            cross = (r - b) * psi.dot_next(known["h"]) + gamma * psi.dot_next(known["c"])
            return chain.expect(psi.square * ((r - b) ** 2 + problem.noise**2 + later) + 2 * survival * k * cross)

        return [
            value_equation(chain, self.gamma),
            square_equation(chain, self.gamma)._replace(discount=survival * gamma**2),
            Equation("h", survival * k, h, psi.columns),
            Equation("c", survival * k * gamma, c, psi.columns),
            Equation("u", survival * k**2, u),
        ]

    def _total_return(self, psi: Eligibilities, b: float) -> list[Equation]:
        """With Z = Σψ: h = E[ZG], c = E[ZG²] and w_k = E[‖Z‖²Gᵏ], so that u = w₂ − 2b w₁ + b²w₀."""
        chain, gamma, problem = self.chain, self.gamma, self.problem
        r, r2, after = problem.reward, problem.mean_square_reward, problem.successor
        v, m, h, _, _ = self.reward_to_go(psi, np.zeros(len(problem.states)), self.factors())
        by_reward = chain.weighted_transitions(r)

        def c(known: Quantities) -> Floats:
            return psi.expect(self._return_moments(known, gamma**2)[1]) + 2 * gamma * (by_reward @ known["h"])

        def w1(known: Quantities) -> Floats:
            own = psi.square * self._return_moments(known, gamma**2)[0]
            return chain.expect(own + 2 * gamma * psi.dot_next(known["h"]) + r * known["w0"][after])

        def w2(known: Quantities) -> Floats:
            own = psi.square * self._return_moments(known, gamma**2)[1]
            cross = 2 * gamma * r * psi.dot_next(known["h"]) + gamma**2 * psi.dot_next(known["c"])
            return chain.expect(own + 2 * cross + r2 * known["w0"][after] + 2 * gamma * r * known["w1"][after])

        def u(known: Quantities) -> Floats:
            now = {each.name: chain.step(each, known) for each in squares}
            return now["w2"] - 2 * b * now["w1"] + b**2 * now["w0"]

        squares = [Equation("w0", 1.0, lambda _: chain.expect(psi.square)), Equation("w1", gamma, w1)]
        squares.append(Equation("w2", gamma**2, w2))
        return [v, m, h, Equation("c", gamma**2, c, psi.columns), *squares, Equation("u", 0.0, u)]

    def _return_moments(self, known: Quantities, square_discount: float) -> tuple[Floats, Floats]:
        """E[G] and E[G²], given each outcome."""
        problem, gamma = self.problem, self.gamma
        v, m = known["v"][problem.successor], known["m"][problem.successor]
        return (
            problem.reward + gamma * v,
            problem.mean_square_reward + 2 * gamma * problem.reward * v + square_discount * m,
        )


def _feature_matrix(problem: Problem) -> sparse.csr_array:
    features = problem.features
    return sparse.csr_array(
        (features.value, features.index, features.first), (problem.pair_count, len(features.names)), copy=True
    )
