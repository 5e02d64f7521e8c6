"""The variance of gradient estimators at one θ, exact and sampled. Sampling has its own generator."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from pgrl_core.analysis.measures import table_of
from pgrl_core.arrays import Floats
from pgrl_core.engine.machine import Machine
from pgrl_core.engine.memory import RUNNING
from pgrl_core.errors import UndefinedError
from pgrl_core.exact.interruption import checkpoint
from pgrl_core.learners.reinforce import SAMPLER
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import Settings, Value, show_value
from pgrl_core.timeline.marks import Mark
from pgrl_core.timeline.moment import Moment

if TYPE_CHECKING:
    from pgrl_core.exact.gradient import GradientAnalysis

FEW_EPISODES, MANY_EPISODES = 200, 4_000  # are sampled, as episodes are long or short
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


COMPARED = (Estimator("total-return", "none"), Estimator("reward-to-go", "none"), Estimator("reward-to-go", "value"))


def exact_variance(mark: Mark, estimator: Estimator) -> float:
    problem = mark.problem
    if len(problem.states) * len(problem.features.names) > MAX_EXACT_SIZE:
        raise UndefinedError(f"not computed, because states × features is over {MAX_EXACT_SIZE:,}")
    return _analysis(mark).moments(estimator.name, _baseline(mark, estimator)).variance


def variance_now(problem: Problem, moment: Moment, settings: Settings, estimator: Estimator) -> float:
    episodes, total = moment.finished_episodes, moment.return_total
    mark = Mark(problem, settings, episodes, moment.tick, total, moment.table, moment.learned_values)
    return exact_variance(mark, estimator)


def sampled_variance(mark: Mark, estimator: Estimator, episodes: int = FEW_EPISODES) -> float:
    """From fresh episodes of the learner's own code, with θ held fixed."""
    gamma = mark.settings.gamma
    fades = estimator.name in ("reward-to-go", "no-inverse-probability") and gamma**_LONGEST_EPISODE < _NEGLIGIBLE
    limit = math.ceil(math.log(_NEGLIGIBLE, max(gamma, _NEGLIGIBLE))) if fades else _LONGEST_EPISODE
    settings = replace(mark.settings, estimator=estimator.name, baseline="learned", batch=1, step_limit=limit)
    machine = Machine(mark.problem, settings, runs=range(mark.episode + 1, mark.episode + 2), rule=SAMPLER)
    machine.tables[0] = table_of(mark)
    machine.learned_values[0] = _baseline(mark, estimator)
    machine.reg.stop_episode = episodes
    while machine.reg.halt == RUNNING:
        checkpoint()
        machine.drive(_SLICE_TICKS)
        if machine.reg.tick > _MOST_TICKS or (machine.reg.cut_offs and not fades):
            raise UndefinedError("not sampled, because the episodes are too long")
        if episodes == machine.reg.episodes == FEW_EPISODES and machine.reg.tick < 100 * FEW_EPISODES:
            machine.reg.stop_episode = episodes = MANY_EPISODES
            machine.reg.halt = RUNNING
    total, squares = machine.work.gradient_sum[:-1], machine.work.gradient_sum[-1]
    return max(0.0, float(squares - total @ total / episodes) / (episodes - 1))


@lru_cache(maxsize=4)
def _analysis(mark: Mark) -> "GradientAnalysis":
    from pgrl_core.exact.gradient import GradientAnalysis

    return GradientAnalysis(mark.problem, table_of(mark), mark.settings.gamma)


def _baseline(mark: Mark, estimator: Estimator) -> Floats | float:
    """As the next episode's update would find it."""
    match estimator.baseline:
        case "value":
            return _analysis(mark).values.v_by_state
        case "learned":
            assert mark.learned_values is not None
            return mark.learned_values
        case "mean":
            return mark.return_total / max(mark.episode, 1)
        case "none":
            return 0.0
    return float(estimator.baseline)
