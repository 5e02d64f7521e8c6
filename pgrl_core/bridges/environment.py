"""Any problem as a Gymnasium environment."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from pgrl_core.arrays import Floats
from pgrl_core.bridges.library import gymnasium
from pgrl_core.errors import InputError
from pgrl_core.files.problem_file import load_problem
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import Settings
from pgrl_core.settings.catalogue import STEP_LIMIT

_NUMBER = re.compile(r"0|[1-9][0-9]{0,4}")


def to_gymnasium(problem: Any, step_limit: int | None = None) -> "ProblemEnv":
    """From a problem, a built-in name or a path. Episodes are truncated at the step limit."""
    loaded = problem if isinstance(problem, Problem) else load_problem(problem)
    usual = loaded.step_limit or Settings().step_limit
    limit = usual if step_limit is None else int(STEP_LIMIT.number(step_limit))
    env = ProblemEnv(loaded, limit)
    name = re.sub(r"[^A-Za-z0-9]+", "_", loaded.name)
    env.spec = gymnasium.envs.registration.EnvSpec(
        f"pgrl/{name}-v0", f"{__name__}:ProblemEnv", kwargs={"problem": loaded, "step_limit": limit}
    )
    return env


class ProblemEnv(gymnasium.Env[int, int]):
    """`states[observation]` and `actions[action]` are the names. Names that are all numbers stand for themselves."""

    def __init__(self, problem: Problem, step_limit: int) -> None:
        self.problem, self.gamma, self.step_limit = problem, problem.gamma, step_limit
        self._observations, self._actions = _numbers(problem.states), _numbers(problem.actions)
        self.states = dict(zip(self._observations, problem.states, strict=True))
        self.actions = dict(zip(self._actions, problem.actions, strict=True))
        self._action_count = max(self._actions) + 1
        self.observation_space = gymnasium.spaces.Discrete(max(self._observations) + 1)  # type: ignore[assignment]
        self.action_space = gymnasium.spaces.Discrete(self._action_count)  # type: ignore[assignment]
        self.initial_state_distrib = np.bincount(self._observations, problem.start)
        self._pairs = [
            {self._actions[problem.pair_action[pair]]: pair for pair in problem.pairs_of(state)}
            for state in range(len(problem.states))
        ]
        self._state: int | None = None
        self._t = 0

    @cached_property
    def P(self) -> dict[int, dict[int, list[tuple[float, int, float, bool]]]]:
        """The table of outcomes, as Gymnasium's own grids have it. It knows of neither noise nor the horizon."""
        problem = self.problem
        successors = np.array(self._observations)[problem.successor]
        columns = problem.probability, successors, problem.reward, problem.terminal[problem.successor]
        entries = list(zip(*(column.tolist() for column in columns), strict=True))
        actions = range(self._action_count)
        table = {state: {a: [(1.0, state, 0.0, True)] for a in actions} for state in range(max(self._observations) + 1)}
        for state in problem.live_states.tolist():
            table[self._observations[state]] = {
                action: [entries[each] for each in problem.outcomes_of(self._pair(state, action))] for action in actions
            }
        return table

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self._state, self._t = self._draw(self.problem.start), 0
        return self._observations[self._state], self._info(self._state)

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        problem = self.problem
        if self._state is None:
            raise gymnasium.error.ResetNeeded("Call reset() before step(), and again after an episode has terminated")
        if not self.action_space.contains(action):
            raise InputError(f"{action!r} is not an action. They are the numbers 0 to {self._action_count - 1}")
        outcomes = problem.outcomes_of(self._pair(self._state, int(action)))
        outcome = outcomes[self._draw(problem.probability[outcomes.start : outcomes.stop])]
        reward = float(problem.reward[outcome])
        if noise := float(problem.noise[outcome]):
            reward += noise * self.np_random.standard_normal()
        state, self._t = int(problem.successor[outcome]), self._t + 1
        terminated = bool(problem.terminal[state]) or self._t == problem.horizon
        self._state = None if terminated else state
        truncated = not terminated and self._t >= self.step_limit
        return self._observations[state], reward, terminated, truncated, self._info(state)

    def _pair(self, state: int, action: int) -> int:
        """An action that the state lacks does what its first does, which leaves the best value as it is."""
        return self._pairs[state].get(action, int(self.problem.first_pair[state]))

    def _draw(self, chances: Floats) -> int:
        totals = chances.cumsum()
        return int(totals.searchsorted(self.np_random.random() * totals[-1], "right"))

    def _info(self, state: int) -> dict[str, Any]:
        mask = np.zeros(self._action_count, np.int8)
        mask[list(self._pairs[state])] = 1
        return {"state": self.problem.states[state], "action_mask": mask}


def _numbers(names: Sequence[str]) -> list[int]:
    return list(map(int, names)) if all(map(_NUMBER.fullmatch, names)) else list(range(len(names)))
