"""Set-ups that show an effect: a problem, a few variants of the settings, and many runs of each."""

import tomllib
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from pgrl_core.analysis.chart import Chart, Series
from pgrl_core.arrays import Floats
from pgrl_core.files.problem_edits import from_table, table_of
from pgrl_core.files.problem_file import load_problem
from pgrl_core.learners import resolve_settings
from pgrl_core.numerals import show_number
from pgrl_core.problems.mdp import Problem
from pgrl_core.resources import asset_path
from pgrl_core.settings import Settings
from pgrl_core.timeline.bulk import run_many

_POINTS = 100


@dataclass(frozen=True, eq=False)
class Preset:
    name: str
    title: str
    effect: str
    problem: str
    episodes: int
    runs: int
    settings: dict[str, Any]
    variants: dict[str, dict[str, Any]]
    changes: dict[str, Any] = field(default_factory=dict)
    median: bool = False

    @cached_property
    def task(self) -> Problem:
        problem = load_problem(self.problem)
        return (
            replace(from_table(problem, table_of(problem) | self.changes), source=self.name)
            if self.changes
            else problem
        )

    def settings_of(self, variant: str) -> Settings:
        options = self.settings | self.variants[variant]
        return resolve_settings(self.task, options.pop("algorithm"), options)

    def curve(self, variant: str) -> Floats:
        """G₀ by episode, over all the runs."""
        results = run_many(self.task, self.settings_of(variant), self.episodes, self.runs, keep_returns=self.median)
        return results.mean_discounted_return if results.returns is None else np.median(results.returns, axis=0)


@cache
def presets() -> dict[str, Preset]:
    listed = tomllib.loads(asset_path("presets.toml").read_text(encoding="utf-8"))["presets"]
    return {each["name"]: Preset(**each) for each in listed}


def preset_chart(preset: Preset) -> Chart:
    series, width = [], preset.episodes // _POINTS
    for colour, variant in enumerate(preset.variants):
        curve = preset.curve(variant)
        late = show_number(curve[-preset.episodes // 5 :].mean(), 3)
        series.append(
            Series(
                variant,
                np.arange(1.0, _POINTS + 1) * width,
                curve.reshape(_POINTS, -1).mean(axis=1),
                "dots",
                colour,
                f"{late} in the last fifth",
            )
        )
    settled = np.concatenate([each.y[_POINTS // 10 :] for each in series])
    lowest = max(min(each.y.min() for each in series), settled.min() - np.ptp(settled))
    shown = tuple(replace(each, y=np.where(each.y >= lowest, each.y, np.nan)) for each in series)
    return Chart(
        f"{'median' if preset.median else 'mean'} return of {preset.runs} runs", shown, "episodes", remark=preset.effect
    )
