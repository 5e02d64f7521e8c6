"""What a learner declares about itself."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from pgrl_core.arrays import Floats
from pgrl_core.engine.build import Rule
from pgrl_core.learners.pseudocode import POLICY_PSEUDOCODE, Line, value_pseudocode
from pgrl_core.notation.values import Notation
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import Settings
from pgrl_core.settings.catalogue import COMMON, TRACE_DECAY
from pgrl_core.settings.parameter import Parameter

Policy = Callable[[Problem, Floats, Settings], Floats]  # by pair, from the table


@dataclass(frozen=True)
class Bootstrap:
    """The estimate that ends a value method's target."""

    formula: str  # with @ for its time index
    weights: Policy  # of each pair in its mean
    off_policy: bool = False


@dataclass(frozen=True)
class Algorithm:
    title: str
    summary: str
    rule: Rule
    own_parameters: tuple[Parameter, ...]
    policy: Policy  # π(a|s)
    bootstrap: Bootstrap | None = None  # if its target is some rewards and then a mean of its estimates
    learns: Literal["Q", "V", "θ"] = "Q"  # what its table starts with: Q by pair, V by state or θ by feature
    group: str = ""  # its heading in the picker
    waits: bool = False  # whether it learns only once the episode is over
    plans: bool = False  # whether it sweeps the states of the known problem; its "episodes" are then sweeps
    like: str = ""  # whose suggested settings it takes, where the problem has none for it
    objection: Callable[[Problem, Settings], tuple[str, str] | None] = lambda problem, settings: None  # (key, cause)
    side: Callable[[Problem, Settings], Floats] | None = None  # what `run.learned_values` starts as
    memory: Callable[[Problem, Settings], Any] | None = None  # for `run.extra`; its `trials` go into keyframes
    copies: int = 1  # of Q or θ in the table
    own_pseudocode: tuple[Line, ...] = ()
    notation: Notation = Notation()  # noqa: RUF009

    @property
    def name(self) -> str:
        return self.rule.name

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.own_parameters + COMMON

    def parameters_in_use(self, settings: Settings) -> tuple[Parameter, ...]:
        """Less those that have no effect beside the others, as ε has none under softmax exploration."""
        return tuple(each for each in self.parameters if each.matters(settings))

    @property
    def learns_policy(self) -> bool:
        return self.learns == "θ"

    @property
    def is_softmax(self) -> bool:
        """Whether it is REINFORCE: a softmax that makes one estimate ĝ an episode, which the lab can analyse."""
        return self.learns_policy and self.waits and self.memory is None

    @property
    def predicts(self) -> bool:
        """Whether it evaluates a fixed policy, and does not look for the best."""
        return self.learns == "V" and not self.plans

    @property
    def target_is_n_step(self) -> bool:
        return self.bootstrap is not None and TRACE_DECAY not in self.own_parameters

    @property
    def aims_at_best(self) -> bool:
        """Whether its estimates head for q* or v*, however it acts."""
        return self.plans or (self.learns == "Q" and (self.bootstrap is None or self.bootstrap.off_policy))

    @property
    def looks_ahead(self) -> bool:
        return bool(self.rule.parts["looks_ahead"])

    @property
    def episode_name(self) -> str:
        return "sweep" if self.plans else "episode"

    @cached_property
    def pseudocode(self) -> tuple[Line, ...]:
        return self.own_pseudocode or (
            value_pseudocode(self.bootstrap.formula, self.looks_ahead) if self.bootstrap else POLICY_PSEUDOCODE
        )

    def estimates(self, problem: Problem, tables: Floats) -> Floats:
        """What it has learned, as `learns` says: Q by pair, V by state (0 if terminal), or θ by feature.

        `tables` is `Moment.table`, `Mark.table` or `Results.first_table`; or `Machine.tables`, for a row by run.
        The result is a view. `analysis.measures.exact_estimates` gives what Q or V should come to.
        """
        return tables[..., : self._size(problem)]

    def named_estimates(self, problem: Problem, table: Floats) -> dict[str, dict[str, float]] | dict[str, float]:
        if self.learns_policy:
            return problem.named_features(self.estimates(problem, table))
        return (problem.named_pairs if self.learns == "Q" else problem.named_states)(self.estimates(problem, table))

    def initial_table(self, problem: Problem, settings: Settings) -> Floats:
        """A planner's policy follows its V, and starts uniform."""
        given = {"Q": problem.initial_q, "V": None, "θ": problem.initial_theta}[self.learns]
        if self.learns == "V":
            given = initial_values(problem, settings)
        elif self.learns == "Q" and not isinstance(settings.initial, str):
            given = np.full(problem.pair_count, float(settings.initial))
        elif given is None or settings.initial == "zero":
            given = np.zeros(self._size(problem))
        return np.concatenate([*[given] * self.copies, *[uniform_policy(problem)] * self.plans])

    def suits(self, problem: Problem) -> bool:
        return self.objection(problem, Settings(self.name)) is None

    def _size(self, problem: Problem) -> int:
        return {"Q": problem.pair_count, "V": len(problem.states), "θ": len(problem.features.names)}[self.learns]


def initial_values(problem: Problem, settings: Settings) -> Floats:
    return np.where(problem.terminal, 0.0, 0.0 if isinstance(settings.initial, str) else settings.initial)


def uniform_policy(problem: Problem) -> Floats:
    return 1 / problem.action_counts[problem.pair_state]
