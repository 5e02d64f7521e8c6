"""One-step actor-critic. The critic is TD(0) on `run.learned_values`, and its error moves REINFORCE's softmax."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from pgrl_core.arrays import Floats
from pgrl_core.engine.events import ACTED, GREEDY_CHANGED, LARGE_ERROR, OF_WATCHED_PAIR
from pgrl_core.engine.memory import DIVERGED, DIVERGENCE, Registers, Run
from pgrl_core.learners.algorithm import Algorithm, initial_values
from pgrl_core.learners.pseudocode import Line, Phase, one_step_pseudocode, target_lines
from pgrl_core.learners.sarsa import learn as learn_values
from pgrl_core.learners.softmax import add_eligibility, likeliest, preference, softmax
from pgrl_core.learners.softmax import choose as draw_from_policy
from pgrl_core.learners.td import TD
from pgrl_core.notation.terms import Text, equals, maths, number, operand, plain
from pgrl_core.notation.values import StateNotation, Variables
from pgrl_core.numerals import show_number
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import Settings
from pgrl_core.settings.catalogue import ALPHA, CRITIC_ALPHA, GAMMA

if TYPE_CHECKING:
    from pgrl_core.timeline.moment import Moment, ValueUpdate

_MOST_WORKED = 4  # features

# `run.learned_values` has V by state, and then θ as it was before each feature's latest update.


def choose(run: Run, reg: Registers, t: int) -> int:
    run.work.policy_known[run.tape.states[t]] = False  # θ moves at every step
    return draw_from_policy(run, reg, t)


def learn(run: Run, reg: Registers) -> None:
    """δ = R_{t+1} + γV(S_{t+1}) − V(S_t);  V(S_t) += β δ;  θ += α γᵗ δ ψ_t"""
    model, theta, memory, t = run.model, run.table, run.learned_values, reg.updated
    learn_values(Run(model, run.tape, run.work, run.watched, run.extra, memory, memory, run.episode_log), reg)
    reg.factor = reg.factor * reg.gamma if t > 0 else 1.0
    state, old_theta = run.tape.states[t], memory[len(run.watched.states) :]
    first, stop = model.first_feature[model.first_pair[state]], model.first_feature[model.first_pair[state + 1]]
    for entry in range(first, stop):
        old_theta[model.feature_index[entry]] = theta[model.feature_index[entry]]
    step = reg.alpha * reg.factor * (reg.target - reg.old)
    add_eligibility(theta, step, model, run.work.policy, state, run.tape.pairs[t])
    for entry in range(first, stop):
        feature = model.feature_index[entry]
        reg.changed |= theta[feature] != old_theta[feature]
        if not abs(theta[feature]) < DIVERGENCE:
            reg.halt = DIVERGED


def step_size(run: Run, reg: Registers, pair: int) -> float:
    return reg.critic_alpha


def update_events(run: Run, reg: Registers) -> int:
    """States that share features with the updated one change too."""
    model, state, before = run.model, run.tape.states[reg.tau], run.work.gradient_sum
    first, stop, states = model.first_pair[state], model.first_pair[state + 1], len(run.watched.states)
    for feature in range(len(run.table)):
        before[feature] = run.table[feature]
    for entry in range(model.first_feature[first], model.first_feature[stop]):
        before[model.feature_index[entry]] = run.learned_values[states + model.feature_index[entry]]
    found = LARGE_ERROR * bool(abs(reg.target - reg.old) > reg.error_size)
    for pair in range(len(run.watched.pairs)):
        if run.watched.pairs[pair]:
            moved = preference(model, before, pair) != preference(model, run.table, pair)
            found |= OF_WATCHED_PAIR * bool(moved or first <= pair < stop)
    for each in range(states if reg.watched & GREEDY_CHANGED else 0):
        found |= GREEDY_CHANGED * bool(likeliest(model, before, each) != likeliest(model, run.table, each))
    return found


def _blank_critic(problem: Problem, settings: Settings) -> Floats:
    return np.append(initial_values(problem, settings), np.zeros(len(problem.features.names)))


def _actors_step(moment: Moment, update: ValueUpdate) -> float:
    return moment.reg.alpha * moment.reg.factor * (update.target - update.old)


class _Notation(StateNotation):
    def state_values(self, moment: Moment) -> Floats:
        return moment.learned_values[: len(moment.problem.states)]

    def step_size(self, moment: Moment) -> tuple[str, float | None]:
        return "β", moment.settings.critic_alpha

    def details(self, moment: Moment, update: ValueUpdate) -> tuple[Text, ...]:
        reg, step, error = moment.reg, _actors_step(moment, update), update.target - update.old
        product = f"{number(reg.alpha)} × {number(reg.factor)} × {operand(error)}"
        same = equals(reg.alpha, reg.factor, error, step)
        lines = [
            maths(f"The actor:  θ ← θ + α γ^{{t}} δ ψ_{{t}},  with  α γ^{{t}} δ = {product} {same} {number(step)}")
        ]
        psi = moment.eligibility(update.tau)
        for feature in list(psi)[:_MOST_WORKED]:
            worked = _worked(moment.table_before[feature], step, psi[feature], moment.table[feature])
            lines.append(plain(f"{moment.cell_name(feature)} ← {worked}"))
        return *lines, *[plain(f"… and {len(psi) - _MOST_WORKED:,} more features")] * (len(psi) > _MOST_WORKED)

    def story(self, moment: Moment) -> str:
        if (update := moment.value_update) is None:
            return ""
        before, after = (show_number(each[update.pair], 3) for each in (moment.episode_policy, moment.policy))
        chance = f"stays at {after}" if before == after else f"goes from {before} to {after}"
        return f"{super().story(moment)} That action's chance {chance}."

    def before(self, moment: Moment, update: ValueUpdate, phase: Phase) -> tuple[Floats, Floats]:
        theta, memory, features = moment.table.copy(), moment.learned_values.copy(), [*moment.eligibility(update.tau)]
        theta[features] = memory[len(moment.problem.states) :][features]
        if phase < Phase.HALF_LEARNED:
            memory[update.cell] = update.old
        return theta, memory

    def cause(self, moment: Moment, update: ValueUpdate, pair: int) -> tuple[str, Text]:
        psi, by_feature = moment.eligibility(update.tau), np.zeros(len(moment.table))
        by_feature[list(psi)] = list(psi.values())
        old, slope, new = (moment.value_of(pair, each) for each in (moment.table_before, by_feature, moment.table))
        return f"t = {update.tau:,}", plain(_worked(old, _actors_step(moment, update), slope, new))

    def variables(self, moment: Moment, shown: Moment, done: Sequence[str]) -> Variables:
        *scalars, stored = super().variables(moment, shown, done)
        return [*scalars, ("δ", number(moment.reg.target - moment.reg.old if "error" in done else None)), stored]


def _worked(old: float, step: float, slope: float, new: float) -> str:
    return f"{number(old)} + {operand(step)} × {operand(slope)} {equals(old, step, slope, new)} {number(new)}"


ACTOR_CRITIC = Algorithm(
    title="Actor-critic",
    summary="After each step, makes its action likelier in proportion to the TD error of a learned V.",
    rule=TD.rule.swap("actor-critic", choose=choose, learn=learn, step_size=step_size, update_events=update_events),
    own_parameters=(ALPHA, GAMMA, CRITIC_ALPHA),
    policy=lambda problem, theta, _: softmax(problem, theta),
    learns="θ",
    group="Policy gradient",
    side=_blank_critic,
    own_pseudocode=one_step_pseudocode(
        *target_lines("V(S_{t+1})"),
        Line("error", 2, "δ ← G − V(S_{t})", ACTED, Phase.CHOSEN),
        Line("critic", 2, "V(S_{t}) += β δ", ACTED, Phase.HALF_LEARNED),
        Line("update", 2, "θ += α γ^{t} δ ψ_{t},  ψ_{t} = ∇ log π(A_{t}|S_{t})", ACTED, Phase.DONE),
        choice="draw A_{t} from π(·|S_{t})",
    ),
    notation=_Notation(),
)
