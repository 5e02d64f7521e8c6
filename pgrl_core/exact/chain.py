"""The Markov chain that a fixed policy makes of a problem, and linear equations on it."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.sparse.linalg import SuperLU, splu

from pgrl_core.arrays import Bools, Floats, Ints
from pgrl_core.errors import UndefinedError
from pgrl_core.exact.interruption import checkpoint
from pgrl_core.problems.mdp import Problem

# A solution loses about one digit for each digit of the expected number of steps.
MAX_EXPECTED_STEPS = 1e10
MAX_STAGE_NUMBERS = 50_000_000
_MOST_STATES_INVERTED = 1_400

Quantities = Mapping[str, Floats]  # a row for each state


class Equation(NamedTuple):
    """x = source + discount × E[x′], with x = 0 at the end. The source may read earlier quantities."""

    name: str
    discount: float
    source: Callable[[Quantities], Floats]
    columns: tuple[int, ...] = ()  # the shape of x at one state


class Chain:
    def __init__(self, problem: Problem, policy: Floats) -> None:
        if not problem.known:
            raise UndefinedError("not known, because only some steps of the problem were given")
        self.problem = problem
        self.policy = policy
        self.chance = policy[problem.outcome_pair] * problem.probability  # of each outcome, given its state
        self.transitions = self.weighted_transitions(1.0)
        self._factors: dict[float, SuperLU[np.float64]] = {}
        self._inverses: dict[float, Floats] = {}

    def expect(self, per_outcome: Floats) -> Floats:
        """The mean over one step from each state."""
        return np.bincount(self.problem.outcome_state, self.chance * per_outcome, len(self.problem.states)).astype(
            float
        )

    def weighted_transitions(self, per_outcome: Floats | float) -> sparse.csr_array:
        """The matrix that takes x to E[per_outcome × x′]."""
        problem, count = self.problem, len(self.problem.states)
        first_outcome = problem.first_outcome[problem.first_pair]
        return sparse.csr_array(
            (self.chance * per_outcome, problem.successor, first_outcome), (count, count), copy=True
        )

    @cached_property
    def steps_to_end(self) -> Floats:
        """The fewest steps from each state to a terminal one."""
        return _distances(self._links.T, np.flatnonzero(self.problem.terminal))

    @cached_property
    def may_never_end(self) -> Bools:
        return np.isfinite(_distances(self._links.T, np.flatnonzero(np.isinf(self.steps_to_end))))

    def undefined_states(self, discount: float) -> Bools:
        """Where a sum with this discount has no value."""
        if discount < 1 or self.problem.horizon:
            return np.zeros(len(self.problem.states), bool)
        return self.may_never_end

    def require_defined(self, discount: float, starts: Ints | None = None) -> None:
        starts = np.flatnonzero(self.problem.start) if starts is None else starts
        if self.undefined_states(discount)[starts].any():
            distance = np.where(np.isinf(self.steps_to_end), _distances(self._links, starts), np.inf)
            raise UndefinedError(
                f"undefined, because state {self.problem.states[distance.argmin()]} never reaches an end"
            )

    def solve(self, equations: Sequence[Equation], steps_taken: int = 0) -> Quantities:
        """Each quantity at every state, after so many steps of the horizon. It is 0 at the undefined states."""
        known = {equation.name: np.zeros((len(self.problem.states), *equation.columns)) for equation in equations}
        if self.problem.horizon is None:
            for equation in equations:
                source = equation.source(known)
                source[self.undefined_states(equation.discount)] = 0
                known[equation.name] = self._solved(equation.discount, source)
            return known
        for _ in range(self.problem.horizon - steps_taken):
            checkpoint()
            later = known
            known = {equation.name: self.step(equation, later) for equation in equations}
            if all(np.array_equal(known[name], later[name]) for name in known):
                break
        return known

    def step(self, equation: Equation, later: Quantities) -> Floats:
        """The equation's right side."""
        return equation.source(later) + equation.discount * (self.transitions @ later[equation.name])

    def stages(self, equations: Sequence[Equation]) -> list[Quantities]:
        """Under a horizon: for each t, the quantities after step t."""
        count, horizon = len(self.problem.states), self.problem.horizon or 0
        found = [{equation.name: np.zeros((count, *equation.columns)) for equation in equations}]
        while len(found) < horizon:
            checkpoint()
            earlier = {equation.name: self.step(equation, found[-1]) for equation in equations}
            if all(np.array_equal(earlier[name], found[-1][name]) for name in earlier):
                break
            found.append(earlier)
            if len(found) * sum(each.size for each in earlier.values()) > MAX_STAGE_NUMBERS:
                raise UndefinedError("not computed, because the horizon is too long for a problem of this size")
        return [*[found[-1]] * (horizon - len(found)), *reversed(found)]

    def sum_forwards(self, discount: float, source: Floats) -> Floats:
        """x = source + discount × Pᵀx, for a problem without a horizon. From the start, that is Σ_k γᵏ Pr(S_k = s)."""
        return self._solved(discount, source, forwards=True)

    def _solved(self, discount: float, source: Floats, forwards: bool = False) -> Floats:
        """For many columns, a product with the dense inverse is several times faster than the sparse factors."""
        factors, count = self._factorised(discount), len(source)
        if source.ndim == 1 or count > _MOST_STATES_INVERTED or 4 * source.shape[1] < count:
            return factors.solve(source, trans="T" if forwards else "N")  # type: ignore[call-overload]
        if discount not in self._inverses:
            self._inverses[discount] = factors.solve(np.eye(count))
        inverse = self._inverses[discount].T if forwards else self._inverses[discount]
        used = source.any(axis=1)
        return inverse[:, used] @ source[used] if 2 * used.sum() < count else inverse @ source

    @cached_property
    def _links(self) -> sparse.csr_array:
        links = self.transitions.copy()
        links.eliminate_zeros()
        return links

    def _factorised(self, discount: float) -> "SuperLU[np.float64]":
        checkpoint()
        if discount not in self._factors:
            try:  # the diagonal dominates, so pivots stay on it; that keeps the factors thirty times smaller
                factors = splu(self._system(discount), "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True})
                steps = factors.solve(np.ones(len(self.problem.states)))
            except RuntimeError:  # singular to working precision
                steps = np.full(len(self.problem.states), np.inf)
            if (too_long := ~((steps > 0) & (steps < MAX_EXPECTED_STEPS))).any():
                name = self.problem.states[too_long.argmax()]
                raise UndefinedError(f"not computable, because state {name} almost never reaches an end")
            self._factors[discount] = factors
        return self._factors[discount]

    def _system(self, discount: float) -> sparse.csc_array:
        """I − discount × P. The diagonal sums the chances of leaving, where 1 − staying would cancel digits."""
        problem, count = self.problem, len(self.problem.states)
        fixed = problem.terminal | self.undefined_states(discount)
        leaves = (problem.outcome_state != problem.successor) & ~fixed[problem.outcome_state] & (self.chance > 0)
        diagonal = np.where(fixed, 1.0, 1 - discount + discount * self.expect(leaves.astype(float)))
        rows = np.concatenate([problem.outcome_state[leaves], np.arange(count)])
        columns = np.concatenate([problem.successor[leaves], np.arange(count)])
        entries = np.concatenate([-discount * self.chance[leaves], diagonal])
        return sparse.csc_array((entries, (rows, columns)), shape=(count, count))


def _distances(links: sparse.csr_array | sparse.csc_array, sources: Ints) -> Floats:
    if not len(sources):
        return np.full(links.shape[0], np.inf)
    return dijkstra(links, indices=sources, unweighted=True, min_only=True)
