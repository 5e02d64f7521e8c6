"""v_π and q_π. Under a horizon they are the values with the whole horizon ahead."""

from dataclasses import dataclass

import numpy as np

from pgrl_core.arrays import Floats
from pgrl_core.exact.chain import Chain, Equation
from pgrl_core.problems.mdp import Problem


@dataclass(frozen=True, eq=False)
class Values:
    """A policy and what it is worth. NaN marks a state from which γ = 1 sums without end."""

    problem: Problem
    policy_by_pair: Floats
    q_by_pair: Floats
    v_by_state: Floats

    @property
    def start_value(self) -> float:
        starts = np.flatnonzero(self.problem.start)
        return float(self.problem.start[starts] @ self.v_by_state[starts])

    @property
    def v(self) -> dict[str, float]:
        return self.problem.named_states(self.v_by_state)

    @property
    def q(self) -> dict[str, dict[str, float]]:
        return self.problem.named_pairs(self.q_by_pair)

    @property
    def policy(self) -> dict[str, dict[str, float]]:
        return self.problem.named_pairs(self.policy_by_pair)


def value_equation(chain: Chain, gamma: float) -> Equation:
    """v = E[r + γv′]"""
    return Equation("v", gamma, lambda _: chain.expect(chain.problem.reward))


def square_equation(chain: Chain, gamma: float) -> Equation:
    """The mean square of the return: m = E[r² + 2γr v′ + γ²m′]"""
    problem = chain.problem
    r, r2 = problem.reward, problem.mean_square_reward
    return Equation("m", gamma**2, lambda known: chain.expect(r2 + 2 * gamma * r * known["v"][problem.successor]))


def look_ahead(problem: Problem, gamma: float, later: Floats) -> Floats:
    """q(s,a) = E[r + γv′]"""
    return problem.mean_by_pair(problem.reward + gamma * later[problem.successor])


def chain_values(chain: Chain, gamma: float) -> Values:
    later = chain.solve([value_equation(chain, gamma)], steps_taken=1)["v"]
    q = look_ahead(chain.problem, gamma, np.where(chain.undefined_states(gamma), np.nan, later))
    v = chain.problem.sum_by_state(np.where(chain.policy > 0, chain.policy * q, 0))
    return Values(chain.problem, chain.policy, q, v)


def evaluate(problem: Problem, policy: Floats, gamma: float) -> Values:
    """Raises UndefinedError if the value of the start is undefined."""
    chain = Chain(problem, policy)
    chain.require_defined(gamma)
    return chain_values(chain, gamma)
