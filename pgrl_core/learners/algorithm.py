"""What a learner declares about itself."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pgrl_core.arrays import Floats
from pgrl_core.engine.build import Rule
from pgrl_core.learners.pseudocode import POLICY_PSEUDOCODE, Line, value_pseudocode
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import COMMON, Parameter, Settings


@dataclass(frozen=True)
class Bootstrap:
    """The estimate that ends a value method's target."""

    formula: str  # with @ for its time index
    weights: Callable[[Problem, Floats, float], Floats]  # of each pair in its mean, from Q and ε
    off_policy: bool = False


@dataclass(frozen=True)
class Algorithm:
    title: str
    summary: str
    rule: Rule
    own_parameters: tuple[Parameter, ...]
    policy: Callable[[Problem, Floats, Settings], Floats]  # π(a|s) by pair, from the table
    bootstrap: Bootstrap | None = None  # None for a policy-gradient method
    objection: Callable[[Problem, Settings], tuple[str, str] | None] = lambda problem, settings: None  # (key, cause)
    memory: Callable[[Problem, Settings], Any] | None = None  # for `run.extra`; its `trials` go into keyframes
    copies: int = 1  # of θ in the table
    own_pseudocode: tuple[Line, ...] = ()

    @property
    def name(self) -> str:
        return self.rule.name

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.own_parameters + COMMON

    @property
    def learns_policy(self) -> bool:
        return self.bootstrap is None

    @property
    def is_softmax(self) -> bool:
        return self.learns_policy and self.memory is None

    @property
    def looks_ahead(self) -> bool:
        return bool(self.rule.parts["looks_ahead"])

    @cached_property
    def pseudocode(self) -> tuple[Line, ...]:
        return (
            value_pseudocode(self.bootstrap.formula, self.looks_ahead)
            if self.bootstrap
            else self.own_pseudocode or POLICY_PSEUDOCODE
        )

    def initial_table(self, problem: Problem, settings: Settings) -> Floats:
        given = problem.initial_theta if self.learns_policy else problem.initial_q
        if given is None or settings.initial != "problem":
            given = np.zeros(len(problem.features.names) if self.learns_policy else problem.pair_count)
        return np.tile(given, self.copies)

    def suits(self, problem: Problem) -> bool:
        return self.objection(problem, Settings(self.name)) is None
