"""How long the lab's exact views take to follow a change of θ or γ. The window does this on another thread."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.support import Rows, best_seconds, write_maze
from pgrl_core import UndefinedError, built_in_problems, load_problem
from pgrl_core.engine.machine import Machine
from pgrl_core.lab import estimators, landscape, time_steps
from pgrl_core.learners import resolve_settings
from pgrl_core.problems.mdp import Problem
from pgrl_core.timeline.marks import make_mark


def _terrain(problem: Problem, mark: object) -> object:
    plane = landscape.plane_of(problem, int(problem.first_pair[problem.likeliest_start]))
    return landscape.terrain(plane, problem, landscape.slice_key(plane, mark.table), mark.settings.gamma)


_VIEWS: dict[str, Callable[..., object]] = {
    "estimators": partial(estimators.estimator_sheet, estimators=estimators.COMPARED),
    "cloud": partial(estimators.cloud_chart, sampled=False),
    "parabola": lambda problem, mark: estimators.parabola_chart(problem, mark, problem.likeliest_start, None),
    "landscape": _terrain,
    "causality": partial(time_steps.causality_sheet, sampled=False),
    "μ": partial(time_steps.weights_chart, sampled=False),
    "partial sums": time_steps.partial_sums_chart,
}


def measure(arguments: Namespace) -> Rows:
    with TemporaryDirectory() as folder:
        large = load_problem(write_maze(Path(folder), 34))
    problems = [load_problem(name) for name in built_in_problems()]
    for name, view in _VIEWS.items():
        slowest, which = max((_seconds(view, problem), problem.name) for problem in problems)
        yield (
            name,
            f"at most {slowest * 1e3:.0f} ms ({which}); {_seconds(view, large):.2f} s on {len(large.states):,} states",
        )


def _seconds(view: Callable[..., object], problem: Problem) -> float:
    machine = Machine(problem, resolve_settings(problem, "reinforce"))

    def afresh() -> None:
        with suppress(UndefinedError):
            view(problem, make_mark(machine, 0))

    return best_seconds(afresh, 2)
