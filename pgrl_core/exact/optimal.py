"""q*, and the values of the best ε-greedy policy."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from pgrl_core.arrays import Bools, Floats
from pgrl_core.errors import UndefinedError
from pgrl_core.exact.chain import Chain
from pgrl_core.exact.interruption import checkpoint
from pgrl_core.exact.values import Values, chain_values, look_ahead
from pgrl_core.learners.epsilon_greedy import epsilon_greedy
from pgrl_core.problems.mdp import Problem

TIE = 1e-11  # as a share of the largest |q|


def solve(problem: Problem, gamma: float, epsilon: float = 0.0) -> Values:
    """The policy shares its greedy probability among equally good actions."""
    q = _backward_induction(problem, gamma, epsilon) if problem.horizon else _policy_iteration(problem, gamma, epsilon)
    best = _among_the_best(problem, gamma, q)
    v = _state_values(problem, q, epsilon)
    if gamma == 1 and epsilon == 0 and not problem.horizon:
        _refuse_free_loops(problem, best, v)
    return Values(problem, epsilon_greedy(problem, best.astype(float), epsilon), q, v)


def _state_values(problem: Problem, q: Floats, epsilon: float) -> Floats:
    mean = problem.sum_by_state(q) / np.maximum(problem.action_counts, 1)
    return (1 - epsilon) * problem.max_by_state(q) + epsilon * mean


def _backward_induction(problem: Problem, gamma: float, epsilon: float) -> Floats:
    q = np.zeros(problem.pair_count)
    for _ in range(problem.horizon or 0):
        checkpoint()
        later, q = q, look_ahead(problem, gamma, _state_values(problem, q, epsilon))
        if np.array_equal(q, later):
            break
    return q


def _policy_iteration(problem: Problem, gamma: float, epsilon: float) -> Floats:
    anything = Chain(problem, 1 / problem.action_counts[problem.pair_state])
    anything.require_defined(gamma)
    undefined = anything.undefined_states(gamma)
    nearer = anything.steps_to_end[problem.successor] < anything.steps_to_end[problem.outcome_state]
    greedy = _best_pairs(problem, problem.mean_by_pair(nearer.astype(float)))  # a policy that ends wherever one can
    tried = set()
    while True:
        tried.add(hash(greedy.tobytes()))
        chain = Chain(problem, epsilon_greedy(problem, greedy.astype(float), epsilon))
        if (endless := chain.undefined_states(gamma) & ~undefined).any():
            raise _never_ending(problem, endless & np.isinf(chain.steps_to_end), "gains reward without limit")
        q = np.where(undefined[problem.pair_state], 0.0, chain_values(chain, gamma).q_by_pair)
        improvable = problem.sum_by_state((greedy & ~_among_the_best(problem, gamma, q)).astype(float)) > 0
        greedy = np.where(improvable[problem.pair_state], _best_pairs(problem, q), greedy)
        if hash(greedy.tobytes()) in tried:
            return np.where(undefined[problem.pair_state], np.nan, q)


def _best_pairs(problem: Problem, q: Floats) -> Bools:
    return q == problem.max_by_state(q)[problem.pair_state]


def _among_the_best(problem: Problem, gamma: float, q: Floats) -> Bools:
    """As `_best_pairs`, but allowing for rounding. Discounting makes far states' values small, and their errors too."""
    q = np.nan_to_num(q)
    size = problem.max_by_state(np.abs(q) + problem.mean_by_pair(np.abs(problem.reward)))
    return q >= (problem.max_by_state(q) - TIE * (size if gamma < 1 else size.max()))[problem.pair_state]


def _refuse_free_loops(problem: Problem, best: Bools, v: Floats) -> None:
    """At γ = 1, going round for ever at no cost beats an ending that costs something."""
    costly = v < -TIE * np.abs(problem.reward).max()
    count = len(problem.states)
    while costly.any() and best.any():
        used = best[problem.outcome_pair]
        links = (np.ones(used.sum()), (problem.outcome_state[used], problem.successor[used]))
        _, loop = connected_components(sparse.csr_array(links, shape=(count, count)), connection="strong")
        may_leave = problem.mean_by_pair((loop[problem.outcome_state] != loop[problem.successor]).astype(float)) > 0
        if (best & may_leave).any():
            best = best & ~may_leave
        elif (looping := costly & (problem.sum_by_state(best.astype(float)) > 0)).any():
            raise _never_ending(problem, looping, "avoids the cost of ending")
        else:
            return


def _never_ending(problem: Problem, states: Bools, reason: str) -> UndefinedError:
    name = problem.states[states.argmax()]
    return UndefinedError(f"undefined, because state {name} never reaches an end under the best policy, which {reason}")
