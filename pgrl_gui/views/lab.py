"""The lab's views. Their contents come from `pgrl_core.lab`; this asks the analyst for them and takes the drags."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton, QSlider, QWidget

from pgrl_core.analysis.chart import Chart, Sheet
from pgrl_core.engine.compiler import compiled_if_ready
from pgrl_core.errors import UndefinedError
from pgrl_core.lab import actors, estimators, landscape, plain_baseline, time_steps
from pgrl_core.lab.point import Estimator, point_of
from pgrl_core.lab.presets import preset_chart
from pgrl_core.learners import ALGORITHMS
from pgrl_core.learners.reinforce import SAMPLER
from pgrl_core.settings.catalogue import BASELINE, ESTIMATOR
from pgrl_core.timeline.session import Session
from pgrl_gui.stage import Stage
from pgrl_gui.views.chart import ChartView
from pgrl_gui.views.sheet import SheetView
from pgrl_gui.views.weights_map import WeightsMap
from pgrl_gui.widgets import having

Drawn = TypeVar("Drawn", Chart, Sheet)
_FOR_REINFORCE, _FOR_NEURON = "This is for REINFORCE on a known problem.", "This is for the single neuron."


def _saying(kind: type[Drawn], text: str) -> Drawn:
    return Chart("", (), note=text) if kind is Chart else Sheet(remark=text)  # type: ignore[return-value]


def _at_theta(
    stage: Stage, kind: type[Drawn], function: Callable[..., Drawn], *arguments: Hashable, sampled: bool = False
) -> Drawn:
    """The exact part comes at once, and is replaced when the samples are in."""
    if not stage.has_softmax:
        return _saying(kind, _FOR_REINFORCE)
    question = stage.problem, point_of(stage.moment, stage.snapshot.settings), *arguments
    answer = stage.analyst.latest(function.__name__, function, *question, *[False] * sampled)
    if sampled and compiled_if_ready(SAMPLER) and (answer.current or stage.snapshot.running):
        full = stage.analyst.latest(f"{function.__name__} sampled", function, *question, True)
        answer = full if full.value and (full.current or stage.snapshot.running) else answer
    elif sampled and answer.value and not compiled_if_ready(SAMPLER):
        return replace(
            answer.value, remark=f"{answer.value.remark} Samples follow once their learner is compiled.".strip()
        )
    return answer.value or _saying(kind, f"This is {answer.reason}." if answer.reason else "")


def compare_button(stage: Stage) -> QWidget:
    made = having(QPushButton("Compare…    "), toolTip="Which estimators to compare at this θ. The run stays as it is.")
    made.setMenu(menu := QMenu(made))

    def toggle(estimator: Estimator) -> None:
        chosen = stage.lab.compared
        stage.lab = stage.lab._replace(
            compared=tuple(each for each in (*chosen, estimator) if (each == estimator) != (each in chosen))
        )

    def fill() -> None:
        menu.clear()
        for name in ESTIMATOR.choices:
            baselines = menu.addMenu(name)
            for estimator in (Estimator(name, baseline) for baseline in BASELINE.choices):
                action = baselines.addAction(f"baseline {estimator.baseline}", partial(toggle, estimator))
                having(action, checkable=True, checked=estimator in stage.lab.compared, enabled=estimator.allowed)

    menu.aboutToShow.connect(fill)
    return made


def _parabola(stage: Stage) -> ChartView:
    def make() -> Chart:
        state, b = stage.lab.dragged_baseline
        return _at_theta(
            stage, Chart, estimators.parabola_chart, stage.selected_state, b if state == stage.selected_state else None
        )

    def drag(x: float, y: float, again: bool) -> None:
        stage.lab = stage.lab._replace(dragged_baseline=(stage.selected_state, x))

    return ChartView(stage, lambda: "The baseline parabola", make, drag)


def _landscape(stage: Stage) -> ChartView:
    def plane() -> landscape.Plane:
        state = stage.selected_state
        return landscape.plane_of(
            stage.problem, stage.selected_pair if stage.has_selected_pair else int(stage.problem.first_pair[state])
        )

    def make() -> Chart:
        if not stage.has_softmax:
            return _saying(Chart, _FOR_REINFORCE)
        try:
            here, theta = plane(), stage.moment.table
        except UndefinedError as cause:
            return _saying(Chart, f"This is {cause}.")
        rest, gamma = landscape.slice_key(here, theta), stage.snapshot.settings.gamma
        chart, reason, _ = stage.analyst.latest("landscape", landscape.terrain, here, stage.problem, rest, gamma)
        if chart is None:
            return _saying(Chart, f"This is {reason}." * bool(reason))
        marks = [mark for mark in stage.snapshot.marks if mark.tick <= stage.moment.tick]
        return landscape.with_path(chart, here, marks, theta, stage.moment.modelled)

    def drag(x: float, y: float, again: bool) -> None:
        if stage.has_softmax and view.chart.series and (stage.caught_up or not again):
            stage.send(Session.move_theta, plane().theta_at(stage.moment.table, np.array([[x, y]]))[0], again)

    view = ChartView(stage, lambda: "The landscape of J", make, drag)
    return view


def _anatomy(stage: Stage) -> Sheet:
    if not stage.moment.algorithm.is_softmax:
        return Sheet(remark=_FOR_REINFORCE)
    return time_steps.anatomy_sheet(stage.moment, stage.hover.step if stage.hover else None)


def _of_neuron(stage: Stage, title: str, make: Callable[[], Chart]) -> ChartView:
    return ChartView(stage, lambda: title, lambda: make() if stage.has_neuron else _saying(Chart, _FOR_NEURON))


def neuron_course(stage: Stage, quantity: str) -> Chart:
    return actors.course_chart(stage.snapshot.marks, stage.moment.finished_episodes, quantity, stage.selected_state)


def _plain_cloud(stage: Stage) -> ChartView:
    def slid(hundredths: int) -> None:
        stage.lab = stage.lab._replace(dependence=hundredths / 100)

    view = ChartView(
        stage,
        lambda: f"x and y, with dependence {stage.lab.dependence:.2f}",
        lambda: plain_baseline.cloud_chart(stage.lab.dependence),
    )
    view.control = slider = having(
        QSlider(Qt.Orientation.Horizontal), maximum=200, minimumWidth=160, accessibleName="Dependence"
    )
    slider.setValue(round(100 * stage.lab.dependence))
    slider.valueChanged.connect(slid)
    return view


def _preset(stage: Stage) -> Chart:
    if (preset := stage.lab.preset) is None:
        return _saying(Chart, "Choose a preset in the Lab menu.")
    rules = [ALGORITHMS[preset.settings_of(variant).algorithm].rule for variant in preset.variants]
    stage.worker.prepare(rules)
    chart, reason, _ = (
        stage.analyst.latest("preset", preset_chart, preset)
        if all(map(compiled_if_ready, rules))
        else (None, "", False)
    )
    return chart or replace(_saying(Chart, reason), remark=f"{preset.effect} Running…")


LAB_VIEWS: dict[str, Callable[[Stage], ChartView | SheetView | WeightsMap]] = {
    "Estimators": lambda stage: SheetView(
        stage,
        "Estimators at this θ",
        lambda: _at_theta(stage, Sheet, estimators.estimator_sheet, stage.estimators),
        compare_button(stage),
    ),
    "Gradient cloud": lambda stage: ChartView(
        stage, lambda: "The gradient cloud", lambda: _at_theta(stage, Chart, estimators.cloud_chart, sampled=True)
    ),
    "Baseline parabola": _parabola,
    "Landscape": _landscape,
    "Update taken apart": lambda stage: SheetView(stage, "One update taken apart", lambda: _anatomy(stage)),
    "Causality": lambda stage: SheetView(
        stage, "Causality", lambda: _at_theta(stage, Sheet, time_steps.causality_sheet, sampled=True)
    ),
    "μ on the map": WeightsMap,
    "μ, sampled": lambda stage: ChartView(
        stage, lambda: "Two ways to sample μ", lambda: _at_theta(stage, Chart, time_steps.weights_chart, sampled=True)
    ),
    "Partial sums": lambda stage: ChartView(
        stage, lambda: "Partial sums of the theorem", lambda: _at_theta(stage, Chart, time_steps.partial_sums_chart)
    ),
    "Neuron's weights": lambda stage: _of_neuron(stage, "Weights", lambda: neuron_course(stage, "weights")),
    "Neuron's answers": lambda stage: _of_neuron(
        stage,
        "The answers to the selected input",
        lambda: actors.distribution_chart(stage.moment, stage.selected_state),
    ),
    "Reward and deviation": lambda stage: _of_neuron(
        stage, "Reward against deviation", lambda: actors.deviation_chart(stage.moment, stage.selected_state)
    ),
    "Cloud of x and y": _plain_cloud,
    "Moments of z": lambda stage: ChartView(
        stage, lambda: "Subtracting b", lambda: plain_baseline.moments_chart(stage.lab.dependence)
    ),
    "Preset": lambda stage: ChartView(
        stage, lambda: stage.lab.preset.title if stage.lab.preset else "Preset", lambda: _preset(stage)
    ),
}
