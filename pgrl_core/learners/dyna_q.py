"""Dyna-Q: Q-learning, and after each real step n more updates on remembered ones. Each of those is a tick."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from pgrl_core.arrays import Floats
from pgrl_core.engine.driver import finish_episode, sum_returns
from pgrl_core.engine.driver import tick as real_tick
from pgrl_core.engine.events import ACTED, PLANNED, note
from pgrl_core.engine.memory import Registers, Run
from pgrl_core.learners.algorithm import Algorithm
from pgrl_core.learners.epsilon_greedy import any_of, behaviour, best_value
from pgrl_core.learners.pseudocode import Line, Phase, one_step_pseudocode, target_lines
from pgrl_core.learners.q_learning import Q_LEARNING
from pgrl_core.learners.sarsa import events_of, move
from pgrl_core.learners.sarsa import learn as learn_from_step
from pgrl_core.notation.terms import Arithmetic, Role, Target, Term, Text, maths, number, plain
from pgrl_core.notation.values import Cell, Notation, Variables
from pgrl_core.numerals import count_of, show_number
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import Settings
from pgrl_core.settings.catalogue import ACTING, ALPHA, GAMMA, PLANNING

if TYPE_CHECKING:
    from pgrl_core.timeline.moment import Moment, ValueUpdate

# The model is `run.learned_values`, in parts that each have room for every pair or state. The first three are what each
# pair last led to, with NaN for the reward of one not tried. The others list the states, and the pairs of each.
REWARD, SUCCESSOR, GOES_ON, STATES, TRIED_COUNT, TRIED = range(6)


def tick(run: Run, reg: Registers) -> None:
    if reg.owed == 0:
        real_tick(run, reg)
        return
    reg.tick += 1
    reg.acted, reg.learned_at = False, reg.tick
    note(reg, PLANNED)
    plan(run, reg)
    reg.owed -= 1
    if reg.owed == 0 and reg.t == reg.end:
        if not reg.summed:
            sum_returns(run, reg)
        reg.updated = reg.end
        finish_episode(run, reg)


def learn(run: Run, reg: Registers) -> None:
    learn_from_step(run, reg)
    remember(run, reg)
    reg.owed = reg.planning
    if reg.owed and reg.updated == reg.end:  # the episode is not finished until its planning is
        reg.updated -= 1


def remember(run: Run, reg: Registers) -> None:
    model, room = run.learned_values, len(run.learned_values) // 6
    state, pair = run.tape.states[reg.tau], reg.pair
    reg.replaced = model[REWARD * room + pair]
    if math.isnan(reg.replaced):
        tried = int(model[TRIED_COUNT * room + state])
        if tried == 0:
            model[STATES * room + reg.listed] = state
            reg.listed += 1
        model[TRIED * room + run.model.first_pair[state] + tried] = pair
        model[TRIED_COUNT * room + state] = tried + 1
    model[REWARD * room + pair] = run.tape.rewards[reg.t]
    model[SUCCESSOR * room + pair], model[GOES_ON * room + pair] = run.tape.states[reg.t], reg.bootstrapped
    reg.looked_at = np.int64(state)  # type: ignore[assignment]


def plan(run: Run, reg: Registers) -> None:
    """Q(S, A) += α (R + γ max_a Q(S′, a) − Q(S, A)), for any state seen and any action tried there."""
    model, room, first_pair = run.learned_values, len(run.learned_values) // 6, run.model.first_pair
    reg.looked_at = state = int(model[STATES * room + any_of(reg, 0, reg.listed)])
    place = any_of(reg, 0, int(model[TRIED_COUNT * room + state]))
    pair = int(model[TRIED * room + first_pair[state] + place])
    reg.rewards_part = target = model[REWARD * room + pair]
    reg.bootstrapped = model[GOES_ON * room + pair] > 0
    if reg.bootstrapped:
        after = int(model[SUCCESSOR * room + pair])
        reg.bootstrap = best_value(run.table, first_pair[after], first_pair[after + 1])
        target += reg.gamma * reg.bootstrap
    move(run, reg, pair, target, reg.gamma)


def update_events(run: Run, reg: Registers) -> int:
    return events_of(run, reg, reg.looked_at, reg.pair, reg.old)


def _blank_model(problem: Problem, settings: Settings) -> Floats:
    model = np.zeros((6, max(problem.pair_count, len(problem.states))))
    model[REWARD] = np.nan
    return model.ravel()


def _remembered(moment: Moment, part: int) -> Floats:
    return moment.learned_values.reshape(6, -1)[part, : moment.problem.pair_count]


class _Notation(Notation):
    def estimate(self, moment: Moment, t: int) -> str:
        return "max_{a} Q(S′, a)" if _is_imagined(moment) else super().estimate(moment, t)

    def bootstrap_state(self, moment: Moment, update: ValueUpdate) -> int:
        return int(_remembered(moment, SUCCESSOR)[update.pair])

    def arithmetic(self, moment: Moment, most_rewards: int) -> Arithmetic:
        if not _is_imagined(moment):
            return super().arithmetic(moment, most_rewards)
        if (update := moment.value_update) is None:
            reward, cell = Term(maths("R"), plain("?")), Cell("Q(S, A)", "?", None, None)
            return self.blend(moment, cell, [reward, self.estimate_term(moment, 1, 0)])
        cell = Cell("Q(S, A)", self.name(moment, update.pair), update.old, Target(moment.reg.looked_at, update.pair))
        reward = Term(maths("R"), plain(number(update.rewards_part)), Role.REWARD)
        return self.blend(moment, cell, [reward, *[self.estimate_term(moment, 1, 0)] * (update.bootstrap is not None)])

    def waiting(self, moment: Moment) -> Text:
        return plain("This update takes a step from the model.") if _is_imagined(moment) else super().waiting(moment)

    def ending(self, moment: Moment, update: ValueUpdate) -> list[Text]:
        if not moment.planned:
            return super().ending(moment, update)
        after = moment.problem.states[self.bootstrap_state(moment, update)]
        return [plain(f"In the model S′ is {after}{', where the episode ended' * (update.bootstrap is None)}.")]

    def story(self, moment: Moment) -> str:
        update, owed, learned = moment.value_update, moment.reg.owed, super().story(moment)
        if update is None:
            return ""
        to_come = f" {count_of(owed, 'planning update')} to come." * bool(owed)
        if not moment.planned:
            return learned + to_come
        pair, reward = moment.problem.pair_name(update.pair), show_number(update.rewards_part, signed=True)
        after = moment.problem.states[self.bootstrap_state(moment, update)]
        return f"Planning: ({pair}) last gave {reward} and led to {after}. {learned}{to_come}"

    def before(self, moment: Moment, update: ValueUpdate, phase: Phase) -> tuple[Floats, Floats]:
        table, model = super().before(moment, update, phase)
        if not moment.planned:
            model = model.copy()
            model[update.pair] = moment.reg.replaced
        return moment.table if phase is Phase.HALF_LEARNED else table, model

    def more_tables(self, moment: Moment) -> dict[str, Floats]:
        return {"the model's rewards": _remembered(moment, REWARD)}

    def cause(self, moment: Moment, update: ValueUpdate, pair: int) -> tuple[str, Text]:
        place, worked = super().cause(moment, update, pair)
        return "planning" if moment.planned else place, worked

    def variables(self, moment: Moment, shown: Moment, done: Sequence[str]) -> Variables:
        if (update := moment.value_update) is None or not moment.planned:
            return super().variables(moment, shown, done)
        problem, recalled = moment.problem, "recall" in done
        return [
            ("R", number(update.rewards_part if recalled else None)),
            ("S′", problem.states[self.bootstrap_state(moment, update)] if recalled else "?"),
            ("to come", f"{moment.reg.owed:,}"),
            ("S, A", problem.pair_name(update.pair) if "sample" in done else "?"),
        ]


def _is_imagined(moment: Moment) -> bool:
    """Of the update just made; else of the next."""
    return moment.planned or (not moment.events and moment.reg.owed > 0)


DYNA_Q = Algorithm(
    title="Dyna-Q",
    summary="Q-learning that remembers what each pair last led to, and learns from those steps again.",
    rule=Q_LEARNING.rule.swap("dyna-q", tick=tick, learn=learn, update_events=update_events),
    own_parameters=(ALPHA, GAMMA, *ACTING, PLANNING),
    policy=behaviour,
    bootstrap=Q_LEARNING.bootstrap,
    group="Planning",
    like="q-learning",
    side=_blank_model,
    own_pseudocode=one_step_pseudocode(
        *target_lines("max_{a} Q(S_{t+1}, a)"),
        Line("update", 2, "Q(S_{t}, A_{t}) += α [G − Q(S_{t}, A_{t})]", ACTED, Phase.HALF_LEARNED),
        Line("remember", 2, "Model(S_{t}, A_{t}) ← R_{t+1}, S_{t+1}", ACTED, Phase.DONE),
        Line("plan", 2, "n times:", PLANNED, Phase.CHOSEN),
        Line("sample", 3, "draw a seen S, and an A tried there", PLANNED, Phase.CHOSEN),
        Line("recall", 3, "R, S′ ← Model(S, A)", PLANNED, Phase.CHOSEN),
        Line("replay", 3, "Q(S, A) += α [R + γ max_{a} Q(S′, a) − Q(S, A)]", PLANNED, Phase.DONE),
    ),
    notation=_Notation(),
)
