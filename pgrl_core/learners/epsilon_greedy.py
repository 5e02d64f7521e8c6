"""ε-greedy acting: one draw for the loop, and the probabilities of all pairs for analysis."""

import numpy as np

from pgrl_core.arrays import Floats
from pgrl_core.engine.chance import uniform
from pgrl_core.engine.memory import Registers, Run
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import Settings


def best_value(q: Floats, first: int, stop: int) -> float:
    best = q[first]
    for pair in range(first + 1, stop):
        best = max(best, q[pair])
    return best


def choose(run: Run, reg: Registers, t: int) -> int:
    """With probability ε any of the state's actions, otherwise any of its best."""
    q, state = run.table, run.tape.states[t]
    first, stop = run.model.first_pair[state], run.model.first_pair[state + 1]
    if uniform(reg) < reg.epsilon:
        chosen = first + int(uniform(reg) * (stop - first))
        run.tape.explored[t] = q[chosen] < best_value(q, first, stop)
        return chosen
    run.tape.explored[t] = False
    chosen, best, ties = first, q[first], 1
    for pair in range(first + 1, stop):
        if q[pair] > best:
            chosen, best, ties = pair, q[pair], 1
        elif q[pair] == best:
            ties += 1
            if uniform(reg) * ties < 1:
                chosen = pair
    return chosen


def epsilon_greedy(problem: Problem, q: Floats, epsilon: float) -> Floats:
    state = problem.pair_state
    best = (q == problem.max_by_state(q)[state]).astype(np.float64)
    return epsilon / problem.action_counts[state] + (1 - epsilon) * best / problem.sum_by_state(best)[state]


def behaviour(problem: Problem, q: Floats, settings: Settings) -> Floats:
    return epsilon_greedy(problem, q, settings.epsilon)
