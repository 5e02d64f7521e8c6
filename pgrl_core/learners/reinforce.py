"""REINFORCE with a softmax policy: play an episode with θ fixed, form one estimate ĝ, and set θ += αĝ."""

import math

from pgrl_core.arrays import Floats
from pgrl_core.engine.build import Rule
from pgrl_core.engine.chance import uniform
from pgrl_core.engine.events import GREEDY_CHANGED, LARGE_ERROR, OF_WATCHED_PAIR
from pgrl_core.engine.memory import DIVERGED, DIVERGENCE, NO_BASELINE, Registers, Run
from pgrl_core.learners.algorithm import Algorithm
from pgrl_core.learners.baselines import STATE_DEPENDENT, fill_baselines, learn_baseline
from pgrl_core.learners.exact_baseline import MAX_STATES
from pgrl_core.learners.softmax import add_eligibility, choose, likeliest, softmax
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import Settings
from pgrl_core.settings.catalogue import (
    ALPHA,
    BASELINE,
    BASELINE_ALPHA,
    BATCH,
    ESTIMATOR,
    GAMMA,
    SCHEDULE,
    SCHEDULE_SCALE,
)

REWARD_TO_GO, TOTAL_RETURN, RANDOM_STOP, NO_STEP_DISCOUNT, NO_INVERSE_PROBABILITY = range(5)
ESTIMATORS = {name: number for number, name in enumerate(ESTIMATOR.choices)}
SCHEDULES = {name: number for number, name in enumerate(SCHEDULE.choices)}
NO_VALUES = "a number is a starting value for Q or V, and this method has neither. Give problem or zero"
ONE_NUMBER_ONLY = (
    "total-return has one weight for the whole episode, so its baseline must be one number for all states "
    "(none, mean or a constant)"
)


def learn(run: Run, reg: Registers) -> None:
    fill_baselines(run, reg)
    if reg.halt != NO_BASELINE:
        estimate_gradient(run, reg)
        reg.step_size, reg.changed = step_size(reg), False
        if reg.batched >= reg.batch:
            ascend(run, reg)
            reg.batched, reg.batches = 0, reg.batches + 1
        learn_baseline(run, reg)
        reg.updated = reg.end
    for t in range(reg.end):
        run.work.policy_known[run.tape.states[t]] = False


def estimate_gradient(run: Run, reg: Registers) -> None:
    """Add this episode's ĝ = Σ_t w_t ψ_t to those of its batch."""
    tape, gradient = run.tape, run.work.gradient
    if reg.batched == 0:
        for feature in range(len(gradient)):
            gradient[feature] = 0.0
    reg.batched += 1
    discount = 1.0
    for t in range(reg.end):
        tape.weights[t] = weight(run, reg, t, discount)
        add_step(gradient, tape.weights[t], run, reg, t)
        discount *= reg.gamma


def weight(run: Run, reg: Registers, t: int, discount: float) -> float:
    """w_t. Under random-stop the driver has γ = 1, and stops by chance in its place."""
    if reg.estimator == TOTAL_RETURN:
        return to_go(run, reg, 0) - run.tape.baselines[t]
    advantage = to_go(run, reg, t) - run.tape.baselines[t]
    if reg.estimator == NO_STEP_DISCOUNT:
        return advantage
    if reg.estimator == NO_INVERSE_PROBABILITY:  # ∇π = πψ
        return discount * advantage * run.work.policy[run.tape.pairs[t]]
    return discount * advantage


def to_go(run: Run, reg: Registers, t: int) -> float:
    return run.tape.returns[t]


def add_step(total: Floats, amount: float, run: Run, reg: Registers, t: int) -> None:
    add_eligibility(total, amount, run.model, run.work.policy, run.tape.states[t], run.tape.pairs[t])


def stops_by_chance(reg: Registers) -> bool:
    return reg.survival < 1 and uniform(reg) >= reg.survival


def step_size(reg: Registers) -> float:
    """α_k, over the number of episodes whose estimates are averaged."""
    age = 1 + reg.batches / reg.schedule_scale
    alpha = reg.alpha if reg.schedule == 0 else reg.alpha / age if reg.schedule == 1 else reg.alpha / math.sqrt(age)
    return alpha / max(reg.batch, reg.batched)


def ascend(run: Run, reg: Registers) -> None:
    """θ += αĝ"""
    theta, alpha = run.table, reg.step_size
    changed, bounded = False, True
    for feature in range(len(theta)):
        run.work.old_theta[feature] = old = theta[feature]
        theta[feature] = new = old + alpha * run.work.gradient[feature]
        changed |= new != old
        bounded &= abs(new) < DIVERGENCE
    reg.changed = changed
    if not bounded:
        reg.halt = DIVERGED


def update_events(run: Run, reg: Registers) -> int:
    found, tape = 0, run.tape
    for t in range(reg.end):
        found |= OF_WATCHED_PAIR * bool(run.watched.pairs[tape.pairs[t]])
        found |= LARGE_ERROR * bool(abs(tape.returns[t] - tape.baselines[t]) > reg.error_size)
    for state in range(len(run.watched.states) if reg.changed and reg.watched & GREEDY_CHANGED else 0):
        if likeliest(run.model, run.work.old_theta, state) != likeliest(run.model, run.table, state):
            found |= GREEDY_CHANGED
    return found


def objection(problem: Problem, settings: Settings) -> tuple[str, str] | None:
    if not isinstance(settings.initial, str):
        return "initial", NO_VALUES
    if settings.estimator == "total-return" and settings.baseline in STATE_DEPENDENT:
        return "baseline", ONE_NUMBER_ONLY
    if settings.baseline == "value" and len(problem.states) > MAX_STATES:
        return "baseline", f"value solves the problem after every episode, so it is limited to {MAX_STATES:,} states"
    return None


REINFORCE = Algorithm(
    title="REINFORCE",
    summary="After each episode, makes its actions likelier in proportion to their returns.",
    rule=Rule(
        "reinforce",
        {
            "choose": choose,
            "learn": learn,
            "stops_by_chance": stops_by_chance,
            "update_events": update_events,
            "looks_ahead": False,
        },
    ),
    own_parameters=(ALPHA, GAMMA, ESTIMATOR, BASELINE, BASELINE_ALPHA, BATCH, SCHEDULE, SCHEDULE_SCALE),
    policy=lambda problem, theta, _: softmax(problem, theta),
    learns="θ",
    waits=True,
    objection=objection,
)


def tally(run: Run, reg: Registers) -> None:
    """In place of `ascend`: leave θ alone, and add up ĝ and, in the last place, ‖ĝ‖²."""
    gradient, sums = run.work.gradient, run.work.gradient_sum
    for feature in range(len(gradient)):
        sums[feature] += gradient[feature]
        sums[len(gradient)] += gradient[feature] * gradient[feature]


def keep_baseline(run: Run, reg: Registers) -> None:
    pass


SAMPLER = REINFORCE.rule.swap("reinforce-sampler", ascend=tally, learn_baseline=keep_baseline)
