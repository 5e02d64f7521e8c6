"""An experiment's figures, as data."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from pgrl_core.analysis.chart import LONG_RUN
from pgrl_core.arrays import Floats
from pgrl_core.experiments.design import Experiment, name_setting, name_value
from pgrl_core.experiments.results import Outcome, Results
from pgrl_core.numerals import count_of
from pgrl_core.settings import Value
from pgrl_core.settings.catalogue import PARAMETERS

MOST_LINES = 24
_MOST_CURVES = 8  # of a sweep; past that, only each variant's best


class Line(NamedTuple):
    name: str
    x: Floats
    y: Floats
    low: Floats
    high: Floats
    cases: tuple[int, ...]  # of each point of a sweep; a learning curve has one


@dataclass(frozen=True, eq=False)
class Plot:
    x_label: str
    y_label: str
    lines: tuple[Line, ...]
    y_range: tuple[float, float]  # that is worth showing
    is_sweep: bool = False
    ticks: tuple[tuple[float, str], ...] = ()  # of x, unless round numbers will do
    logarithmic: bool = False  # x
    remark: str = ""


def kinds_of(experiment: Experiment) -> list[str]:
    """The figures that it has, the one to show first at the front."""
    sizes = [len(values) for values in experiment.sweep.values()]
    has_lines = bool(sizes) and len(experiment.cases) // sizes[0] <= MOST_LINES
    kinds = ["heatmap"] * (len(sizes) == 2) + ["sweep"] * has_lines + ["curves"]
    return sorted(kinds, key=lambda kind: kind != experiment.plan.plot)


def axis_name(key: str) -> str:
    return f"{PARAMETERS[key].label.lower()} {PARAMETERS[key].symbol}".strip()


def caption(results: Results) -> str:
    experiment = results.experiment
    counts = sorted({outcome.runs for outcome in results.outcomes})
    runs = f"{counts[0]:,} to " * (len(counts) > 1) + count_of(counts[-1], "run")
    facts = [experiment.problem.title] * bool(experiment.plan.title)
    if len(experiment.variants) == 1 and experiment.sweep:
        facts.append(experiment.variants[0].name)
    facts += [experiment.common_settings, f"{experiment.plan.statistic} of {runs}{' so far' * (not results.complete)}"]
    return " · ".join(filter(None, facts))


def settled_range(curves: Sequence[Floats]) -> tuple[float, float]:
    """Where the first tenth of the curves lies far from the rest, the part of the range that the rest needs."""
    whole, settled = np.concatenate(curves), np.concatenate([curve[len(curve) // 10 :] for curve in curves])
    whole, settled = whole[np.isfinite(whole)], settled[np.isfinite(settled)]
    if not len(settled) or not np.ptp(settled):
        return (whole.min(), whole.max()) if len(whole) else (0.0, 1.0)
    return max(whole.min(), settled.min() - np.ptp(settled)), min(whole.max(), settled.max() + np.ptp(settled))


def curves_plot(results: Results, selected: int | None = None) -> Plot:
    experiment, cases, remark = results.experiment, list(range(len(results.outcomes))), ""
    if experiment.sweep and len(cases) > _MOST_CURVES:
        best = (results.best(variant) for variant in range(len(experiment.variants)))
        cases = [results.outcomes.index(each) for each in best if each]
        remark = f"Of {len(results.outcomes):,} cases, each variant's best" if cases else ""
        if selected not in cases and (selected is not None or not cases):
            cases.append(selected or 0)
            remark += " and the selected one" * bool(remark)
    outcomes = {index: results.outcomes[index] for index in cases}
    lines = tuple(Line(each.name, each.episodes.astype(float), *each.curve[:3], (i,)) for i, each in outcomes.items())
    lengths = [each.case.episodes for each in outcomes.values()]
    width = int(outcomes[cases[0]].episodes[0])
    averaged = width > 1 and len(set(lengths)) == 1 and (experiment.measure.is_total or not experiment.measure.read)
    own_range = experiment.plan.range if kinds_of(experiment)[0] == "curves" else None
    return Plot(
        experiment.unit + f" (each point averages {width:,})" * averaged,
        experiment.measured,
        lines,
        own_range or settled_range([line.y for line in lines]),
        logarithmic=max(lengths) > max(LONG_RUN, 20 * min(lengths)),
        remark=remark and remark + ".",
    )


def sweep_plot(results: Results) -> Plot:
    """The score against the first swept setting, with a line for each variant and each value of the second."""
    experiment = results.experiment
    (key, values), *others = experiment.sweep.items()
    x, ticks = _positions(values)

    def line_of(index: int) -> tuple[int, int]:
        case = experiment.cases[index]
        return case.variant, others[0][1].index(case.swept[1]) if others else 0

    lines = []
    for (variant, second), group in groupby(sorted(range(len(experiment.cases)), key=line_of), line_of):
        cases = tuple(group)
        names = [experiment.variants[variant].name] * (len(experiment.variants) > 1 or not others)
        names += [name_setting(other, its_values[second]) for other, its_values in others]
        scores = np.array([_scores(results.outcomes[index]) for index in cases]).T
        lines.append(Line(", ".join(names), x, scores[0], scores[1], scores[2], cases))
    own_range = None if kinds_of(experiment)[0] == "curves" else experiment.plan.range
    y_range = own_range or _without_extremes(np.concatenate([line.y for line in lines]))
    return Plot(axis_name(key), experiment.scored, tuple(lines), y_range, True, ticks)


def _scores(outcome: Outcome) -> tuple[float, float, float]:
    return outcome.score, outcome.low, outcome.high


def _without_extremes(scores: Floats) -> tuple[float, float]:
    scores = scores[np.isfinite(scores)]
    if not len(scores):
        return 0.0, 1.0
    low, high = np.percentile(scores, 25, method="lower"), np.percentile(scores, 75, method="higher")
    near = scores[np.abs(scores - (low + high) / 2) <= 10 * (high - low)] if high > low else scores
    return near.min(), near.max()


def _positions(values: Sequence[Value]) -> tuple[Floats, tuple[tuple[float, str], ...]]:
    """On a linear axis, a logarithmic one, or just in order: whichever spreads them more evenly."""
    x = np.arange(len(values), dtype=float)
    if not any(isinstance(each, str) or np.isinf(each) for each in values):
        x = np.array(values, float)
        if x[0] <= 0 or _unevenness(x) <= 1.3 * _unevenness(np.log(x)):
            return x, ()
        x = np.log(x)
    return x, tuple(zip(x.tolist(), map(name_value, values), strict=True))


def _unevenness(positions: Floats) -> float:
    return float(np.diff(positions).max() / (positions[-1] - positions[0]))
