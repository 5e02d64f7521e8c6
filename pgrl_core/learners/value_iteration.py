"""Value iteration. Policy iteration is this loop with another `back_up` and another `begin_sweep`.

A tick backs up one state, and a sweep takes the place of an episode. The table is V by state, and then π by pair. Each
sweep ends with one trial episode by π, which gives its return and teaches nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from pgrl_core.arrays import Floats
from pgrl_core.engine import events
from pgrl_core.engine.build import Rule
from pgrl_core.engine.driver import finish_episode, start, take
from pgrl_core.engine.events import note
from pgrl_core.engine.memory import FOREVER, Registers, Run
from pgrl_core.learners.algorithm import Algorithm
from pgrl_core.learners.pseudocode import Line, Phase
from pgrl_core.learners.softmax import any_by_chance
from pgrl_core.learners.td import update_events as value_events
from pgrl_core.notation.terms import (
    Arithmetic,
    Role,
    Target,
    Term,
    Text,
    equals,
    listed,
    maths,
    number,
    operand,
    plain,
    sign,
)
from pgrl_core.notation.values import StateNotation, Variables
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import Settings
from pgrl_core.settings.catalogue import GAMMA, SWEEP, TOLERANCE

if TYPE_CHECKING:
    from pgrl_core.timeline.moment import Moment, ValueUpdate

TIE = 1e-12  # actions within this share of the best differ only by rounding
LOOK_AHEAD = "Σ_{s′, r} p(s′, r | s, a) [r + γ V(s′)]"
_TRIAL = 1  # the place on the tape that the trial episode uses
_MOST_WORKED = 40  # actions

# `run.learned_values` has q by pair, π by pair as it was before, and V by state as it was before this sweep.


def tick(run: Run, reg: Registers) -> None:
    reg.tick += 1
    begins = reg.updated == reg.end
    if begins:
        begin_sweep(reg)
        reg.end, reg.updated, reg.largest_change, reg.policy_changes = FOREVER, 0, 0.0, 0
        for each in range(len(run.watched.states)):
            run.learned_values[2 * len(run.watched.pairs) + each] = run.table[each]
    run.tape.states[0] = reg.pair = state = _next_state(run, 0 if begins else int(run.tape.states[0] + 1))
    look_ahead(run, reg, state)
    reg.learned_at, reg.old, reg.step_size, policy_changes = reg.tick, run.table[state], 1.0, reg.policy_changes
    run.table[state] = reg.target = reg.new = back_up(run, reg, state)
    reg.largest_change = max(reg.largest_change, abs(reg.new - reg.old))
    reg.changed = reg.new != reg.old or reg.policy_changes != policy_changes
    note(reg, events.PLANNED | events.BEGAN * int(begins) | (events.IMPROVED if reg.improving else events.EVALUATED))
    reg.updated += 1
    reg.steps += 1
    if _next_state(run, state + 1) == len(run.watched.states):
        reg.end = reg.updated
        if not reg.improving:
            reg.settled = reg.largest_change < reg.settled_below
        play_trial(run, reg)
        finish_episode(run, reg)


def begin_sweep(reg: Registers) -> None:
    pass


def look_ahead(run: Run, reg: Registers, state: int) -> None:
    """q(s, a) = Σ p(s′, r | s, a) [r + γV(s′)] for each action."""
    model, q, states, pairs = run.model, run.learned_values, len(run.watched.states), len(run.watched.pairs)
    v = q[2 * pairs :] if reg.synchronous else run.table[:states]
    reg.looked_at = np.int64(model.first_pair[state])  # type: ignore[assignment]
    for pair in range(np.int64(model.first_pair[state]), model.first_pair[state + 1]):
        q[pair], q[pairs + pair] = 0.0, run.table[states + pair]
        for outcome in range(model.first_outcome[pair], model.first_outcome[pair + 1]):
            q[pair] += model.probability[outcome] * (model.reward[outcome] + reg.gamma * v[model.successor[outcome]])
        if q[pair] > q[reg.looked_at]:
            reg.looked_at = pair


def back_up(run: Run, reg: Registers, state: int) -> float:
    """V(s) ← max_a q(s, a)"""
    make_greedy(run, reg, state)
    return run.learned_values[reg.looked_at]


def is_best(run: Run, reg: Registers, pair: int) -> bool:
    best = run.learned_values[reg.looked_at]
    return bool(run.learned_values[pair] >= best - TIE * abs(best))


def make_greedy(run: Run, reg: Registers, state: int) -> None:
    """The best actions share the probability."""
    first, stop = run.model.first_pair[state], run.model.first_pair[state + 1]
    policy, ties, changed = run.table[len(run.watched.states) :], 0, False
    for pair in range(first, stop):
        ties += is_best(run, reg, pair)
    for pair in range(first, stop):
        chance = is_best(run, reg, pair) / ties
        changed |= bool(chance != policy[pair])
        policy[pair] = chance
    reg.policy_changes += changed


def choose(run: Run, reg: Registers, t: int) -> int:
    state, policy = run.tape.states[t], run.table[len(run.watched.states) :]
    return any_by_chance(reg, policy, run.model.first_pair[state], run.model.first_pair[state + 1])


def play_trial(run: Run, reg: Registers) -> None:
    tape, first_pair = run.tape, run.model.first_pair
    state, steps, discount = start(run, reg), 0, 1.0
    reg.reward_sum, tape.returns[0] = 0.0, 0.0
    while first_pair[state] < first_pair[state + 1] and steps < reg.step_limit:
        tape.states[_TRIAL] = state
        tape.pairs[_TRIAL] = choose(run, reg, _TRIAL)
        state, reward = take(run, reg, _TRIAL)
        reg.reward_sum += reward
        tape.returns[0] += discount * reward
        steps, discount = steps + 1, discount * reg.gamma
    reg.cut_off = bool(first_pair[state] < first_pair[state + 1])


def _next_state(run: Run, state: int) -> int:
    """The first from this one on that is not terminal; past the last, their number."""
    first_pair, found = run.model.first_pair, np.int64(state)
    while found < len(run.watched.states) and first_pair[found] == first_pair[found + 1]:
        found += 1
    return int(found)


def update_events(run: Run, reg: Registers) -> int:
    found, states, pairs = value_events(run, reg), len(run.watched.states), len(run.watched.pairs)
    for pair in range(np.int64(run.model.first_pair[reg.pair]), run.model.first_pair[reg.pair + 1]):
        found |= events.GREEDY_CHANGED * bool(run.table[states + pair] != run.learned_values[pairs + pair])
    return found


def other_events(run: Run, reg: Registers) -> int:
    return events.IN_WATCHED_STATE * bool(run.watched.states[run.tape.states[0]])


@lru_cache(maxsize=8)
def _outlasts_horizon(problem: Problem) -> bool:
    """Whether an episode from some state can be stopped by the horizon."""
    going = ~problem.terminal
    for _ in range(problem.horizon or 0):
        before, going = going, np.zeros_like(going)
        going[problem.outcome_state[before[problem.successor]]] = True
        if np.array_equal(going, before):
            break
    return bool(problem.horizon and going.any())


def objection(problem: Problem, settings: Settings) -> tuple[str, str] | None:
    if _outlasts_horizon(problem):
        return "algorithm", (
            f"{settings.algorithm} keeps one value for each state, but under this problem's horizon a state's value "
            "depends on the time that is left. pgrl solve allows for that"
        )
    return None


class SweepNotation(StateNotation):
    def right_side(self, moment: Moment, update: ValueUpdate | None) -> Term:
        q = [number(moment.learned_values[pair]) for pair in self.pairs_read(moment, update)[:9]] if update else ["?"]
        return Term(maths(f"max_{{a}} {LOOK_AHEAD}"), plain(f"max({listed(q, ', ')})"))

    def pairs_read(self, moment: Moment, update: ValueUpdate) -> list[int]:
        return list(moment.problem.pairs_of(update.cell))

    def arithmetic(self, moment: Moment, most_rewards: int) -> Arithmetic:
        if (update := moment.value_update) is None:
            terms = Term(maths("V(s)"), plain("?"), Role.PENDING), sign("←"), self.right_side(moment, None)
            return Arithmetic(terms, remarks=(plain("Each step backs up one state, in the order of the table."),))
        target, q = Target(update.cell), moment.learned_values[self.pairs_read(moment, update)]
        terms_made = (
            Term(maths("V(s)"), plain(self.name(moment, update.pair)), Role.UPDATED, target),
            sign("←"),
            self.right_side(moment, update),
            Term((), plain(equals(update.new, *q, *moment.policy[self.pairs_read(moment, update)]))),
            Term((), plain(number(update.new)), Role.UPDATED, target),
        )
        change = (
            f"It was {number(update.old)}. The largest change in this sweep is Δ = {number(moment.reg.largest_change)}."
        )
        return Arithmetic(terms_made, remarks=(plain(change),), details=self.details(moment, update))

    def details(self, moment: Moment, update: ValueUpdate) -> tuple[Text, ...]:
        problem, gamma, lines = moment.problem, moment.settings.gamma, []
        v = moment.learned_values[2 * problem.pair_count :] if moment.reg.synchronous else moment.table_before
        for pair in (pairs := self.pairs_read(moment, update))[:_MOST_WORKED]:
            outcomes, q = problem.outcomes_of(pair)[:9], moment.learned_values[pair]
            read = [(problem.probability[each], problem.reward[each], v[problem.successor[each]]) for each in outcomes]
            products = [f"{number(p)} × [{number(r)} + {number(gamma)} × {operand(later)}]" for p, r, later in read]
            same = equals(q, gamma, *np.ravel(read))
            lines.append(plain(f"{problem.action_name(pair)}:  {listed(products, ' + ')} {same} {number(q)}"))
        return *lines, *[plain(f"… and {len(pairs) - len(lines):,} more actions")] * (len(pairs) > len(lines))

    def bootstrap_states(self, moment: Moment, update: ValueUpdate) -> list[int]:
        problem = moment.problem
        read = (
            int(problem.successor[each])
            for pair in self.pairs_read(moment, update)
            for each in problem.outcomes_of(pair)
        )
        return [state for state in dict.fromkeys(read) if not problem.terminal[state]]

    def story(self, moment: Moment) -> str:
        return f"{super().story(moment)} {self.outcome_of_sweep(moment) if moment.episode_done else ''}".strip()

    def outcome_of_sweep(self, moment: Moment) -> str:
        verdict = "below θ: V has settled" if moment.reg.settled else "not yet below θ"
        return f"That ends the sweep. Its largest change, {number(moment.reg.largest_change)}, is {verdict}."

    def before(self, moment: Moment, update: ValueUpdate, phase: Phase) -> tuple[Floats, Floats]:
        problem, (table, memory) = moment.problem, super().before(moment, update, phase)
        pairs = np.array(problem.pairs_of(update.cell))
        table[len(problem.states) + pairs] = memory[problem.pair_count + pairs]
        return table, memory

    def more_tables(self, moment: Moment) -> dict[str, Floats]:
        return {"q at each state's last backup": moment.learned_values[: moment.problem.pair_count]}

    def cause(self, moment: Moment, update: ValueUpdate, pair: int) -> tuple[str, Text]:
        return "", plain(f"{number(update.new)} ← ") + self.right_side(moment, update).numbers

    def variables(self, moment: Moment, shown: Moment, done: Sequence[str]) -> Variables:
        problem, state = moment.problem, int(moment.tape.states[0])
        q = [
            f"{problem.action_name(pair)} {number(moment.learned_values[pair])}" for pair in problem.pairs_of(state)[:9]
        ]
        return [
            ("s", problem.states[state]),
            ("Δ", number(moment.reg.largest_change if "change" in done else None)),
            ("q(s, ·)", listed(q, ",  ") if {"look", "look again"} & {*done} else "?"),
        ]


def _blank_memory(problem: Problem, settings: Settings) -> Floats:
    memory = np.zeros(2 * problem.pair_count + len(problem.states))
    memory[: problem.pair_count] = np.nan
    return memory


VALUE_ITERATION = Algorithm(
    title="Value iteration",
    summary="Knows the problem. Sets each state's V in turn to the best that one step ahead promises.",
    rule=Rule(
        "value-iteration",
        {
            "tick": tick,
            "choose": choose,
            "update_events": update_events,
            "other_events": other_events,
            "looks_ahead": False,
            "greedy": False,
        },
    ),
    own_parameters=(GAMMA, SWEEP, TOLERANCE),
    policy=lambda problem, table, _: table[len(problem.states) :],
    learns="V",
    group="Planning",
    plans=True,
    objection=objection,
    side=_blank_memory,
    own_pseudocode=(
        Line("episode", 0, "for each sweep:  Δ ← 0", events.BEGAN, Phase.STARTED),
        Line("loop", 1, "for each state s:", events.PLANNED, Phase.STARTED),
        Line("look", 2, f"q(s, a) ← {LOOK_AHEAD}", events.PLANNED, Phase.CHOSEN),
        Line("update", 2, "V(s) ← max_{a} q(s, a);  π(s) ← argmax_{a} q(s, a)", events.PLANNED, Phase.DONE),
        Line("change", 2, "Δ ← max(Δ, the size of the change in V(s))", events.PLANNED, Phase.DONE),
        Line("settled", 1, "if Δ < θ:  V has settled", events.FINISHED, Phase.DONE),
    ),
    notation=SweepNotation(),
)
