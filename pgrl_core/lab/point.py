"""One θ of a run, and the exact answers and fresh samples there. Sampling has its own generator."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pgrl_core.analysis.measures import table_of
from pgrl_core.arrays import Floats
from pgrl_core.engine.machine import Machine
from pgrl_core.engine.memory import RUNNING
from pgrl_core.errors import InputError, UndefinedError
from pgrl_core.exact.interruption import checkpoint
from pgrl_core.learners.baselines import STATE_DEPENDENT
from pgrl_core.learners.reinforce import ONE_NUMBER_ONLY, SAMPLER
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import Settings, Value
from pgrl_core.settings.catalogue import BASELINE, ESTIMATOR
from pgrl_core.settings.parameter import show_value
from pgrl_core.timeline.marks import Mark
from pgrl_core.timeline.moment import Moment

if TYPE_CHECKING:
    from pgrl_core.exact.gradient import GradientAnalysis, Moments

MAX_EXACT_SIZE = 20_000_000  # states × features
_LONGEST_EPISODE, _MOST_TICKS, _SLICE_TICKS = 500_000, 30_000_000, 50_000
_NEGLIGIBLE = 1e-9  # a discount below which the rest of an episode does not matter


class Estimator(NamedTuple):
    name: str
    baseline: Value

    @property
    def label(self) -> str:
        name = self.name.replace("total-return", "total return")
        return name if self.baseline == "none" else f"{name} − {show_value(self.baseline).replace('value', 'v(s)')}"

    @property
    def allowed(self) -> bool:
        return self.name != "total-return" or self.baseline not in STATE_DEPENDENT

    @classmethod
    def of(cls, settings: Settings) -> "Estimator":
        return cls(settings.estimator, settings.baseline)


def read_estimator(typed: str) -> Estimator:
    """Such as "total-return", or "reward-to-go with value"."""
    name, _, baseline = typed.casefold().partition(" with ")
    estimator = Estimator(str(ESTIMATOR.read(name)), BASELINE.read(baseline or "none"))
    if not estimator.allowed:
        raise InputError(f"{typed}: {ONE_NUMBER_ONLY}")
    return estimator


def write_estimator(estimator: Estimator) -> str:
    return estimator.name + f" with {show_value(estimator.baseline)}" * (estimator.baseline != "none")


def point_of(moment: Moment, settings: Settings) -> Mark:
    """The same object for as long as θ and the settings are the same, so that answers are used again."""
    tables = moment.table.tobytes(), moment.learned_values.tobytes() if settings.baseline == "learned" else b""
    return _point(moment.problem, settings, moment.finished_episodes, moment.return_total, *tables)


@lru_cache(maxsize=4)
def _point(problem: Problem, settings: Settings, episodes: int, total: float, theta: bytes, learned: bytes) -> Mark:
    return Mark(
        problem, settings, episodes, 0, total, np.frombuffer(theta), np.frombuffer(learned) if learned else None
    )


@lru_cache(maxsize=4)
def analysis_at(mark: Mark) -> "GradientAnalysis":
    from pgrl_core.exact.gradient import GradientAnalysis

    return GradientAnalysis(mark.problem, table_of(mark), mark.settings.gamma)


@lru_cache(maxsize=32)
def baseline_at(mark: Mark, estimator: Estimator) -> Floats | float:
    """As the next episode's update would find it."""
    from pgrl_core.exact.baselines import EXACT_BASELINES, exact_baseline

    if estimator.baseline in EXACT_BASELINES:
        _require_small(mark.problem)
        return exact_baseline(analysis_at(mark), str(estimator.baseline), estimator.name)
    if estimator.baseline == "learned":
        if mark.settings.baseline != "learned" or mark.learned_values is None:
            raise UndefinedError("known only while the run learns that baseline")
        return mark.learned_values
    if estimator.baseline == "mean":
        return mark.return_total / max(mark.episode, 1)
    return 0.0 if estimator.baseline == "none" else float(estimator.baseline)


@lru_cache(maxsize=32)
def moments_at(mark: Mark, estimator: Estimator) -> "Moments":
    _require_small(mark.problem)
    return analysis_at(mark).moments(estimator.name, baseline_at(mark, estimator))


def direction_at(mark: Mark) -> tuple[Floats, str]:
    """A unit vector to project on, and its name: ∇J's; or where that vanishes, the first feature's."""
    gradient = analysis_at(mark).gradient()
    if (size := float(np.linalg.norm(gradient))) > 1e-12 * np.abs(mark.problem.reward).max():
        return gradient / size, "∇J"
    return np.eye(1, len(gradient))[0], f"θ[{mark.problem.features.names[0]}]"


def sample(mark: Mark, estimator: Estimator, episodes: int = 1, limit: int | None = None) -> Iterator[Machine]:
    """The learner's own machine with θ held fixed, after each so many fresh episodes. `limit` cuts them short."""
    gamma = mark.settings.gamma
    if estimator.name in ("reward-to-go", "no-inverse-probability") and gamma**_LONGEST_EPISODE < _NEGLIGIBLE:
        limit = limit or math.ceil(math.log(_NEGLIGIBLE, max(gamma, _NEGLIGIBLE)))
    settings = replace(
        mark.settings, estimator=estimator.name, baseline="learned", batch=1, step_limit=limit or _LONGEST_EPISODE
    )
    machine = Machine(mark.problem, settings, runs=range(mark.episode + 1, mark.episode + 2), rule=SAMPLER)
    machine.tables[0], machine.learned_values[0] = table_of(mark), np.nan_to_num(baseline_at(mark, estimator))
    reg = machine.registers[0]
    while True:
        reg["stop_episode"], reg["halt"] = reg["episodes"] + episodes, RUNNING
        while reg["halt"] == RUNNING:
            checkpoint()
            machine.drive(_SLICE_TICKS)
            if reg["tick"] > _MOST_TICKS or (reg["cut_offs"] and not limit):
                raise UndefinedError("not sampled, because the episodes are too long")
        yield machine


def _require_small(problem: Problem) -> None:
    if len(problem.states) * len(problem.features.names) > MAX_EXACT_SIZE:
        raise UndefinedError(f"not computed, because states × features is over {MAX_EXACT_SIZE:,}")
