"""The single neuron: its three versions side by side, its answers, and why their deviation from the mean teaches it."""

import math
from collections.abc import Sequence

import numpy as np

from pgrl_core.analysis.chart import Chart, Series, Sheet, episode_scale, with_tables
from pgrl_core.analysis.measures import table_of
from pgrl_core.arrays import Floats
from pgrl_core.learners import neuron
from pgrl_core.learners.neuron import activation, lanes_of, mean_and_slope, mean_reward_and_slope, task_of
from pgrl_core.numerals import MINUS, show_number
from pgrl_core.problems.actor import BERNOULLI, GAUSSIAN, POISSON, ActorTask, reward_for
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import Settings
from pgrl_core.settings.catalogue import LINK, RULE
from pgrl_core.timeline.marks import Mark
from pgrl_core.timeline.moment import Moment, PolicyUpdate

_POINTS, _SAMPLES = 200, 150


def lane_names(task: ActorTask, settings: Settings) -> list[str]:
    lanes = lanes_of(task, settings)
    if task.family == BERNOULLI and settings.beside == "links":
        return [list(LINK.choices)[link].replace("direct", "ρ = θ") for _, link in lanes]
    return [
        list(RULE.choices)[rule] + " again" * ((rule, link) in lanes[:index])
        for index, (rule, link) in enumerate(lanes)
    ]


def response(problem: Problem, settings: Settings, weights: Floats, lane: int, state: int) -> tuple[float, float]:
    task = task_of(problem)
    return mean_and_slope(task, lanes_of(task, settings)[lane][1], activation(task, weights, lane, state))


def mean_reward(problem: Problem, settings: Settings, weights: Floats, lane: int) -> float:
    task = task_of(problem)
    each = (
        mean_reward_and_slope(task, s, *response(problem, settings, weights, lane, s))[0]
        for s in range(len(task.inputs))
    )
    return float(problem.start[:-1] @ np.fromiter(each, float))


def expected_step(problem: Problem, settings: Settings, weights: Floats, lane: int, rule: int | None = None) -> Floats:
    """E[Δw] / α of the lane's own rule, or of another. Only the naive rule's is not the gradient."""
    task, total = task_of(problem), np.zeros(task_of(problem).inputs.shape[1])
    for state, x in enumerate(task.inputs):
        mean, slope = response(problem, settings, weights, lane, state)
        amount = mean_reward_and_slope(task, state, mean, slope)[1]
        if (lanes_of(task, settings)[lane][0] if rule is None else rule) == neuron.NAIVE:
            silent, fired = task.rewards[state] - settings.subtracted
            amount = (mean * fired - (1 - mean) * silent) * slope
        total += problem.start[state] * amount * x
    return total


def update_sheet(moment: Moment) -> Sheet:
    problem, settings, task, update = moment.problem, moment.settings, task_of(moment.problem), moment.update
    fires, size, weights = task.family == BERNOULLI, task.inputs.shape[1], moment.table_before
    heads = ("", "w", "ρ" if fires else "E[Y]", "Y", "R", "factor e", "Δw", "exact E[Δw]", "α ∇⟨R⟩")
    rows = []
    for lane, name in enumerate(lane_names(task, settings)):
        part, batch = slice(lane * size, (lane + 1) * size), lanes_of(task, settings)[lane][0] == neuron.BATCH
        trial = ["?"] * 4 if moment.trials is None or not moment.t else [show_number(x) for x in moment.trials[lane]]
        change = _vector(update.step_size * update.gradient[part]) if isinstance(update, PolicyUpdate) else "?"
        exact = (
            _vector(settings.alpha * expected_step(problem, settings, weights, lane, rule))
            for rule in (None, neuron.BATCH)
        )
        rows.append((name, _vector(weights[part]), trial[0], *(["unused"] * 3 if batch else trial[1:]), change, *exact))
    factor = (
        f"(Y/ρ {MINUS} (1 {MINUS} Y)/(1 {MINUS} ρ)) g′, or for the naive rule (2Y {MINUS} 1) g′"
        if fires
        else f"Y {MINUS} E[Y]" + ", over σ²" * (task.family == GAUSSIAN)
    )
    shown = f"The input is {problem.states[moment.tape.states[0]]}. " * moment.begun
    return Sheet(
        heads, tuple(rows), f"{shown}Δw = α (R {MINUS} b) e x, where e is {factor}. The batch rule steps by α ∇⟨R⟩."
    )


def course_chart(marks: Sequence[Mark], cursor: int, quantity: str, state: int) -> Chart:
    """Of the mean answer to an input, of the mean reward, or of the weights."""
    scale, problem, settings = episode_scale(marks), marks[0].problem, marks[0].settings
    task, kept, series = task_of(problem), with_tables(marks, _POINTS, scale), []
    x, size = np.array([mark.episode for mark in kept], float), task.inputs.shape[1]
    for lane, name in enumerate(lane_names(task, settings)):
        if quantity == "weights":
            columns = np.array([table_of(mark) for mark in kept])[:, lane * size : (lane + 1) * size].T
            series += [
                Series(name * (place == 0), x, y, "path" if place else "line", lane)
                for place, y in enumerate(columns[:4])
            ]
        elif quantity == "reward":
            series.append(
                Series(
                    name,
                    x,
                    np.array([mean_reward(problem, settings, table_of(mark), lane) for mark in kept]),
                    colour=lane,
                )
            )
        else:
            series.append(
                Series(
                    name,
                    x,
                    np.array([response(problem, settings, table_of(mark), lane, state)[0] for mark in kept]),
                    colour=lane,
                )
            )
    fires = task.family == BERNOULLI and quantity == "answer"
    label = {"weights": "w₁" + ", and the others thin" * (size > 1), "reward": "exact ⟨R⟩"}.get(
        quantity, f"{'ρ' if fires else 'E[Y]'} for {problem.states[state]}"
    )
    return Chart(label, tuple(series), x_scale=scale, y_limits=(0, 1) if fires else None, cursor=cursor)


def distribution_chart(moment: Moment, state: int) -> Chart:
    task = task_of(moment.problem)
    mean, _ = response(moment.problem, moment.settings, moment.table, 0, state)
    if task.family == GAUSSIAN:
        y = np.linspace(min(task.answers[0], mean - 3 * task.sigma), max(task.answers[-1], mean + 3 * task.sigma), 121)
        series = Series(
            "density", y, np.exp(-(((y - mean) / task.sigma) ** 2) / 2) / (task.sigma * math.sqrt(2 * math.pi))
        )
    else:
        y = np.arange(3.0 if task.family == BERNOULLI else max(task.answers[-1], min(mean + 4 * mean**0.5, 200)) + 2)
        series = Series("probability", y[:-1], neuron.answer_chances(task, mean, y)[: len(y) - 1], "bars")
    limits = (series.x[0] - 0.5, series.x[-1] + 0.5)
    return Chart(
        "p(Y)",
        (series,),
        "Y",
        x_limits=limits,
        y_limits=(0, np.inf),
        cursor=mean,
        remark=f"The dotted line is E[Y] = {show_number(mean, 3)}.",
    )


def deviation_chart(moment: Moment, state: int) -> Chart:
    task, chance = task_of(moment.problem), np.random.default_rng(0)
    mean, slope = response(moment.problem, moment.settings, moment.table, 0, state)
    if task.family == GAUSSIAN:
        y, variance = chance.normal(mean, task.sigma, _SAMPLES), task.sigma**2
    else:
        counts = chance.poisson(min(mean, 1e6), _SAMPLES) if task.family == POISSON else chance.random(_SAMPLES) < mean
        y = np.asarray(counts, float)
        variance = mean * (1 - mean * (task.family == BERNOULLI))
    rewards = np.array([reward_for(task.family, task.rewards[state], each) for each in y])
    average, by_mean = mean_reward_and_slope(task, state, mean, 1.0)
    ends = np.array([min(y.min() - mean, -0.5), max(y.max() - mean, 0.5)])
    series = (
        Series(f"{_SAMPLES} answers", y - mean, rewards, "spots"),
        Series("exact regression", ends, average + by_mean * ends, colour=1),
    )
    way = "up" if by_mean * slope > 0 else "down" if by_mean * slope < 0 else "nowhere"
    remark = f"E[R (Y {MINUS} E[Y])] = {show_number(by_mean * variance, 3)}, so E[Y] is pushed {way}."
    return Chart("R", series, f"Y {MINUS} E[Y]", x_limits=(ends[0], ends[1]), remark=remark)


def _vector(values: Floats) -> str:
    return ", ".join(show_number(x, 3) for x in values[:4]) + ", …" * (len(values) > 4)
