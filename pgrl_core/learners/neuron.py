"""A single neuron as an actor. Three versions learn side by side from the same inputs; the first is on the tape."""

import math
from typing import Any, NamedTuple

import numpy as np

from pgrl_core.arrays import Floats, Ints
from pgrl_core.engine.build import Rule
from pgrl_core.engine.chance import normal, uniform
from pgrl_core.engine.events import LARGE_ERROR, OF_WATCHED_PAIR
from pgrl_core.engine.memory import DIVERGED, Registers, Run
from pgrl_core.learners.algorithm import Algorithm
from pgrl_core.learners.pseudocode import ACTOR_PSEUDOCODE
from pgrl_core.learners.reinforce import NO_VALUES, ascend
from pgrl_core.problems.actor import BERNOULLI, GAUSSIAN, POISSON, ActorTask, reward_for
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import Settings
from pgrl_core.settings.catalogue import ALPHA, BESIDE, LINK, RULE, SUBTRACTED

LANES = 3
LOG_LIKELIHOOD, NAIVE, BATCH = range(3)
LOGISTIC, PROBIT, DIRECT = range(3)
MEAN, ANSWER, REWARD, FACTOR = range(4)  # of each lane's latest trial; FACTOR is what multiplies (R − b) x
_LARGEST_POISSON_MEAN = 500.0


class NeuronMemory(NamedTuple):
    task: ActorTask
    chances: Floats  # of the inputs
    lanes: Ints  # the rule and the link of each
    trials: Floats


def mean_and_slope(task: ActorTask, link: int, eta: float) -> tuple[float, float]:
    """E[Y] at η = w·x, and its derivative. For a neuron these are ρ = g(η) and g′(η)."""
    if task.family == GAUSSIAN:
        return eta, 1.0
    if task.family == POISSON:
        return math.exp(min(eta, 50.0)), math.exp(min(eta, 50.0))
    if link == PROBIT:
        return math.erfc(-eta / math.sqrt(2)) / 2, math.exp(-min(eta * eta, 1e4) / 2) / math.sqrt(2 * math.pi)
    if link == DIRECT:  # ρ is the parameter itself, and starts at a half like the others
        return min(max(0.5 + eta, 0.0), 1.0), 1.0 if abs(eta) < 0.5 else 0.0
    tail = math.exp(-abs(eta))
    return 1 / (1 + tail) if eta >= 0 else tail / (1 + tail), tail / ((1 + tail) * (1 + tail))


def factor(task: ActorTask, rule: int, mean: float, slope: float, y: float) -> float:
    """∂ log p(Y) / ∂η; or, for the naive rule, (2Y − 1) g′."""
    if task.family != BERNOULLI:
        return (y - mean) / (task.sigma * task.sigma if task.family == GAUSSIAN else 1.0)
    if rule == NAIVE:
        return (2 * y - 1) * slope
    return slope / mean if y > 0 else -slope / (1 - mean)


def mean_reward_and_slope(task: ActorTask, state: int, mean: float, slope: float) -> tuple[float, float]:
    """E[R | x], and its derivative by η."""
    first, second = task.rewards[state, 0], task.rewards[state, 1]
    if task.family == BERNOULLI:
        return first + mean * (second - first), (second - first) * slope
    if task.family == POISSON:
        return -mean - (mean - first) * (mean - first), -(1 + 2 * (mean - first)) * slope
    return -task.sigma * task.sigma - (mean - first) * (mean - first), -2 * (mean - first)


def activation(task: ActorTask, weights: Floats, lane: int, state: int) -> float:
    eta, size = 0.0, task.inputs.shape[1]
    for feature in range(size):
        eta += weights[lane * size + feature] * task.inputs[state, feature]
    return eta


def draw_answer(task: ActorTask, reg: Registers, mean: float) -> float:
    if task.family == BERNOULLI:
        return 1.0 if uniform(reg) < mean else 0.0
    if task.family == GAUSSIAN:
        return mean + task.sigma * normal(reg)
    y, term, chance = 0.0, math.exp(-mean), uniform(reg)
    while chance >= term > 0:
        chance, y = chance - term, y + 1
        term *= mean / y
    return y


def choose(run: Run, reg: Registers, t: int) -> int:
    memory, state = run.extra, run.tape.states[t]
    task, trials = memory.task, memory.trials
    for lane in range(LANES):
        mean, slope = mean_and_slope(task, memory.lanes[lane, 1], activation(task, run.table, lane, state))
        trials[lane, MEAN] = mean
        trials[lane, ANSWER] = y = draw_answer(task, reg, mean)
        trials[lane, REWARD] = reward_for(task.family, task.rewards[state], y)
        trials[lane, FACTOR] = factor(task, memory.lanes[lane, 0], mean, slope, y)
    nearest = min(max(trials[0, ANSWER] - task.answers[0] + 0.5, 0.0), len(task.answers) - 1.0)
    return run.model.first_pair[state] + int(nearest)


def take(run: Run, reg: Registers, t: int) -> tuple[int, float]:
    run.tape.outcomes[t] = outcome = run.model.first_outcome[run.tape.pairs[t]]
    return run.model.successor[outcome], run.extra.trials[0, REWARD]


def learn(run: Run, reg: Registers) -> None:
    """Online: Δw = α (R − b) × factor × x.  Batch: Δw = α Σ_x P(x) ∂E[R | x]/∂η x"""
    memory, change = run.extra, run.work.gradient
    task, size = memory.task, memory.task.inputs.shape[1]
    for lane in range(LANES):
        for feature in range(size):
            change[lane * size + feature] = 0.0
        for state in range(len(task.inputs)):
            amount = 0.0
            if memory.lanes[lane, 0] == BATCH:
                mean, slope = mean_and_slope(task, memory.lanes[lane, 1], activation(task, run.table, lane, state))
                amount = memory.chances[state] * mean_reward_and_slope(task, state, mean, slope)[1]
            elif state == run.tape.states[0]:
                amount = (memory.trials[lane, REWARD] - reg.subtracted) * memory.trials[lane, FACTOR]
            for feature in range(size):
                change[lane * size + feature] += amount * task.inputs[state, feature]
        if task.family == POISSON and memory.trials[lane, MEAN] > _LARGEST_POISSON_MEAN:
            reg.halt = DIVERGED
    reg.step_size, reg.updated = reg.alpha, reg.end
    ascend(run, reg)


def update_events(run: Run, reg: Registers) -> int:
    large = abs(run.tape.rewards[1] - reg.subtracted) > reg.error_size
    return OF_WATCHED_PAIR * bool(run.watched.pairs[run.tape.pairs[0]]) | LARGE_ERROR * large


def task_of(problem: Problem) -> ActorTask:
    assert problem.actor
    return problem.actor


def lanes_of(task: ActorTask, settings: Settings) -> list[tuple[int, int]]:
    """The chosen rule and link, then the other rules or links. Only a 0-or-1 answer has links or a naive rule."""
    rule, link = list(RULE.choices).index(settings.rule), list(LINK.choices).index(settings.link)
    if task.family != BERNOULLI:
        return (
            [(BATCH, link), *[(LOG_LIKELIHOOD, link)] * 2]
            if rule == BATCH
            else [(LOG_LIKELIHOOD, link), (BATCH, link), (LOG_LIKELIHOOD, link)]
        )
    if settings.beside == "rules":
        return [(each, link) for each in dict.fromkeys([rule, *range(LANES)])]
    return [(rule, each) for each in dict.fromkeys([link, *range(LANES)])]


def answer_chances(task: ActorTask, mean: float, answers: Floats) -> Floats:
    """Of each whole answer; the first and the last stand for all beyond them too."""
    if task.family == BERNOULLI:
        return np.array([1 - mean, mean])
    if task.family == GAUSSIAN:
        below = [math.erfc((mean - y - 0.5) / task.sigma / math.sqrt(2)) / 2 for y in answers[:-1]]
    else:
        below = np.cumsum(
            [math.exp(y * math.log(max(mean, 1e-300)) - mean - math.lgamma(y + 1)) for y in answers[:-1]]
        ).tolist()
    return np.diff([0, *np.minimum(below, 1), 1])


def _policy(problem: Problem, weights: Floats, settings: Settings) -> Floats:
    task = task_of(problem)
    link = lanes_of(task, settings)[0][1]
    means = [mean_and_slope(task, link, activation(task, weights, 0, state))[0] for state in range(len(task.inputs))]
    return np.concatenate([answer_chances(task, mean, task.answers) for mean in means])


def _memory(problem: Problem, settings: Settings) -> NeuronMemory:
    task = task_of(problem)
    return NeuronMemory(task, problem.start, np.array(lanes_of(task, settings), np.int64), np.zeros((LANES, 4)))


def _objection(problem: Problem, settings: Settings) -> tuple[str, str] | None:
    if problem.actor is None:
        return "algorithm", "neuron needs a one-step task with an [actor] table, such as single-neuron"
    if not isinstance(settings.initial, str):
        return "initial", NO_VALUES
    if problem.actor.family != BERNOULLI and settings.rule == "naive":
        return "rule", "the naive rule is only for a neuron that answers 0 or 1"
    return None


def _example() -> tuple[Any, ...]:
    from pgrl_core.engine.machine import Machine, example_arguments
    from pgrl_core.files.problem_file import load_problem

    return example_arguments(Machine(load_problem("single-neuron"), Settings("neuron")))


NEURON = Algorithm(
    title="Single neuron",
    summary="Three rules for one actor, side by side on the same inputs.",
    rule=Rule(
        "neuron",
        {"choose": choose, "take": take, "learn": learn, "update_events": update_events, "looks_ahead": False},
        _example,
    ),
    own_parameters=(ALPHA, RULE, LINK, BESIDE, SUBTRACTED),
    policy=_policy,
    learns="θ",
    group="Policy gradient",
    waits=True,
    objection=_objection,
    memory=_memory,
    copies=LANES,
    own_pseudocode=ACTOR_PSEUDOCODE,
)
