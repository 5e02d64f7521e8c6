"""Setting up the driver's memory for a problem, and calling the driver on it."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from pgrl_core.arrays import Floats
from pgrl_core.engine.build import Drive, Rule, build
from pgrl_core.engine.chance import generators
from pgrl_core.engine.compiler import compiled_if_ready
from pgrl_core.engine.memory import FOREVER, REGISTERS, Model, Registers, Tape, Workspace
from pgrl_core.learners import ALGORITHMS
from pgrl_core.learners.baselines import BASELINES, CONSTANT
from pgrl_core.learners.reinforce import ESTIMATORS
from pgrl_core.problems.assemble import Transition, assemble
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import Settings


class Keyframe(NamedTuple):
    tick: int
    episodes: int
    settings: Settings
    memory: tuple[bytes, ...]


class Machine:
    """The memory of one or more runs of a learner. They take turns on one tape."""

    def __init__(
        self,
        problem: Problem,
        settings: Settings,
        runs: range = range(1),
        logged_episodes: int = 0,
        rule: Rule | None = None,
    ) -> None:
        algorithm = ALGORITHMS[settings.algorithm]
        self.problem = problem
        self.rule = rule or algorithm.rule
        self.model = _model(problem)
        self.tape = _blank_tape(min(settings.step_limit, problem.horizon or FOREVER) + 1)
        self.work = _workspace(problem, algorithm.learns_policy)
        self.tables: Floats = np.tile(algorithm.initial_table(problem, settings), (len(runs), 1))
        self.learned_values: Floats = np.zeros((len(runs), len(self.work.exact_values)))
        self.episode_logs: Floats = np.full((len(runs), logged_episodes, 2), np.nan)
        self.registers = np.zeros(len(runs), REGISTERS)
        self.registers["generator"] = generators(settings.seed, runs)
        self.registers["horizon"] = problem.horizon or FOREVER
        self._records = self.registers.view(np.recarray)
        self.reg: Registers = self._records[0]  # of the first run
        self.apply(settings)

    def apply(self, settings: Settings) -> None:
        """Use these settings from the next tick on."""
        self.settings = settings
        registers = self.registers
        for name in ("alpha", "gamma", "epsilon", "baseline_alpha", "step_limit"):
            registers[name] = getattr(settings, name)
        registers["n"] = FOREVER if ALGORITHMS[settings.algorithm].learns_policy else min(settings.n, FOREVER)
        registers["estimator"] = ESTIMATORS[settings.estimator]
        named = isinstance(settings.baseline, str)
        registers["baseline"] = BASELINES[str(settings.baseline)] if named else CONSTANT
        registers["baseline_constant"] = 0 if named else settings.baseline
        registers["summed"] = False
        if settings.baseline == "value" and not self.work.equations.size:
            states = len(self.problem.states)
            self.work = self.work._replace(equations=np.zeros((states, states + 2)))

    def drive(self, ticks: int) -> None:
        """Compiled if that is ready, else as plain Python. Both give the same bits."""
        if fast := compiled_if_ready(self.rule):
            fast(*self.arrays(), self.registers, ticks)
        else:
            with np.errstate(all="ignore"):  # the generator overflows on purpose
                _uncompiled(self.rule)(*self.arrays(), self._records, ticks)

    def arrays(self) -> tuple[Any, ...]:
        return self.model, self.tape, self.work, self.tables, self.learned_values, self.episode_logs

    def save(self) -> Keyframe:
        length = self.reg.t + 1
        arrays = [*self._whole_arrays(), *(column[:length] for column in self.tape)]
        return Keyframe(int(self.reg.tick), int(self.reg.episodes), self.settings, tuple(a.tobytes() for a in arrays))

    def restore(self, keyframe: Keyframe) -> None:
        self.apply(keyframe.settings)
        for array, saved in zip([*self._whole_arrays(), *self.tape], keyframe.memory, strict=True):
            array.reshape(-1).view(np.uint8)[: len(saved)] = np.frombuffer(saved, np.uint8)

    def _whole_arrays(self) -> list[np.ndarray]:
        work = self.work
        policy_work = [work.policy, work.policy_known, work.gradient, work.old_theta]
        return [self.registers, self.tables, self.learned_values, *policy_work]


def example_arguments() -> tuple[Any, ...]:
    """Arguments of the driver, to compile it for their types."""
    problem, _ = assemble("example", 1.0, 1, [Transition("s", "a", "s")], {"s": 1.0}, [])
    machine = Machine(problem, Settings())
    return *machine.arrays(), machine.registers, 0


@cache
def _uncompiled(rule: Rule) -> Drive:
    return build(rule)


@lru_cache(maxsize=4)
def _model(problem: Problem) -> Model:
    cumulative = problem.probability.copy()
    for pair in np.flatnonzero(np.diff(problem.first_outcome) > 1):
        outcomes = cumulative[problem.first_outcome[pair] : problem.first_outcome[pair + 1]]
        outcomes.cumsum(out=outcomes)
    start_states = np.flatnonzero(problem.start)
    return Model(
        first_pair=problem.first_pair.astype(np.uint32),
        first_outcome=problem.first_outcome.astype(np.uint32),
        successor=problem.successor.astype(np.uint32),
        probability=problem.probability,
        cumulative=cumulative,
        reward=problem.reward,
        noise=problem.noise,
        start_states=start_states.astype(np.uint32),
        start_cumulative=problem.start[start_states].cumsum(),
        first_feature=problem.features.first.astype(np.uint32),
        feature_index=problem.features.index.astype(np.uint32),
        feature_value=problem.features.value,
    )


def _blank_tape(length: int) -> Tape:
    states, pairs, outcomes = np.zeros((3, length), np.uint32)
    return Tape(states, pairs, np.zeros(length, bool), outcomes, *np.zeros((5, length)))


def _workspace(problem: Problem, needed: bool) -> Workspace:
    sizes = problem.pair_count, len(problem.states), len(problem.features.names)
    pairs, states, features = sizes if needed else (0, 0, 0)
    return Workspace(
        policy=np.zeros(pairs),
        policy_known=np.zeros(states, bool),
        gradient=np.zeros(features),
        old_theta=np.zeros(features),
        gradient_sum=np.zeros(features + 1),
        exact_values=np.zeros(states),
        equations=np.zeros((0, 0)),
    )
