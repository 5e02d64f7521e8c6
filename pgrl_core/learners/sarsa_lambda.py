"""SARSA(λ). Watkins's Q(λ) is this rule with another `bootstrap` and another `survival`.

Only the pairs that have a trace are visited, from a list, so a step's cost does not grow with the problem.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from pgrl_core.arrays import Floats
from pgrl_core.engine.events import ACTED, GREEDY_CHANGED, LARGE_ERROR, OF_WATCHED_PAIR
from pgrl_core.engine.memory import DIVERGED, DIVERGENCE, Registers, Run
from pgrl_core.learners.algorithm import Algorithm
from pgrl_core.learners.epsilon_greedy import behaviour, best_value
from pgrl_core.learners.pseudocode import Line, Phase, one_step_pseudocode, target_lines
from pgrl_core.learners.sarsa import SARSA
from pgrl_core.learners.sarsa import learn as learn_own_pair
from pgrl_core.notation.terms import Text, equals, number, operand, plain
from pgrl_core.notation.values import Notation, Variables
from pgrl_core.numerals import count_of, show_number
from pgrl_core.settings.catalogue import ACTING, ALPHA, GAMMA, TRACE_DECAY, TRACES

if TYPE_CHECKING:
    from pgrl_core.timeline.moment import Moment, ValueUpdate

SMALLEST_TRACE = 1e-12  # one below this is dropped
TRACE, OLD_Q, STATE, LIST = range(4)  # the parts of `run.learned_values`; all but the list are by pair
_MOST_WORKED = 3


def learn(run: Run, reg: Registers) -> None:
    """z ← γλz;  z(S_t, A_t) ← 1, or += 1;  Q += α δ z, with δ = R_{t+1} + γ Q(S_{t+1}, A_{t+1}) − Q(S_t, A_t)"""
    q, memory, size, t = run.table, run.learned_values, len(run.table), reg.updated
    fade(run, reg, survival(run, reg, t) if t > 0 else 0.0)
    taken = run.tape.pairs[t]
    reg.replaced = memory[taken]
    if reg.replaced == 0:
        memory[LIST * size + reg.listed], memory[STATE * size + taken] = taken, run.tape.states[t]
        reg.listed += 1
    memory[taken] = reg.factor = 1.0 if reg.replacing else reg.replaced + 1
    learn_own_pair(run, reg)
    memory[OLD_Q * size + taken] = reg.old
    step, changed, largest = reg.step_size * (reg.target - reg.old), reg.changed, 0.0
    for place in range(reg.listed):
        pair = np.uint32(memory[LIST * size + place])
        if pair != taken:
            memory[OLD_Q * size + pair] = old = q[pair]
            q[pair] = new = old + step * memory[pair]
            changed, largest = changed | (new != old), max(largest, abs(new))
    reg.changed = changed
    if largest >= DIVERGENCE:
        reg.halt = DIVERGED


def survival(run: Run, reg: Registers, t: int) -> float:
    """What is left of the traces once A_t is taken."""
    return reg.gamma * reg.trace_decay


def fade(run: Run, reg: Registers, share: float) -> None:
    memory, first, kept = run.learned_values, LIST * len(run.table), 0
    for place in range(reg.listed):
        pair = np.uint32(memory[first + place])
        trace = memory[pair] * share
        if trace < SMALLEST_TRACE:
            memory[pair] = 0.0
        else:
            memory[pair], memory[first + kept] = trace, pair
            kept += 1
    reg.listed = kept


def blend(reg: Registers, old: float, target: float, discount: float) -> float:
    return old + reg.step_size * (target - old) * reg.factor


def update_events(run: Run, reg: Registers) -> int:
    memory, size = run.learned_values, len(run.table)
    found = LARGE_ERROR * bool(abs(reg.target - reg.old) > reg.error_size)
    for place in range(reg.listed):
        pair = int(memory[LIST * size + place])
        found |= OF_WATCHED_PAIR * bool(run.watched.pairs[pair])
        found |= GREEDY_CHANGED * _best_changed(run, int(memory[STATE * size + pair]))
    return found


def _best_changed(run: Run, state: int) -> bool:
    first, stop = run.model.first_pair[state], run.model.first_pair[state + 1]
    best_before, best, changed = -math.inf, best_value(run.table, first, stop), False
    for pair in range(first, stop):
        best_before = max(best_before, _before(run, pair))
    for pair in range(first, stop):
        changed |= bool((_before(run, pair) == best_before) != (run.table[pair] == best))
    return changed


def _before(run: Run, pair: int) -> float:
    memory = run.learned_values
    return memory[OLD_Q * len(run.table) + np.int64(pair)] if memory[pair] > 0 else run.table[pair]


class TraceNotation(Notation):
    blends = False

    def factor(self, moment: Moment) -> tuple[str, float | None]:
        return "z", moment.reg.factor if moment.update else None

    def also_updated(self, moment: Moment) -> dict[int, float]:
        update = moment.value_update
        return {pair: z for pair, z in _traces(moment).items() if pair != update.pair} if update else {}

    def details(self, moment: Moment, update: ValueUpdate) -> tuple[Text, ...]:
        """Always as many lines, so that the text keeps its size from step to step."""
        others, step = list(moment.also_updated), update.step_size * (update.target - update.old)
        head = f"α δ {equals(step)} {number(step)} also moves {count_of(len(others), 'more pair')}, each by α δ z:"
        lines = [
            head if others else self.why_alone(moment, update),
            *(f"{self.name(moment, pair)} ← {self._worked(moment, update, pair)}" for pair in others[:_MOST_WORKED]),
        ]
        lines[-1] += "    and so on" * (len(others) > _MOST_WORKED)
        return tuple(plain(line) for line in [*lines, *[""] * _MOST_WORKED][: _MOST_WORKED + 1])

    def why_alone(self, moment: Moment, update: ValueUpdate) -> str:
        return "No other pair has a trace."

    def story(self, moment: Moment) -> str:
        others = len(moment.also_updated) * (moment.reg.target != moment.reg.old)
        return super().story(moment) + f" Traces move {count_of(others, 'more pair')}." * bool(others)

    def before(self, moment: Moment, update: ValueUpdate, phase: Phase) -> tuple[Floats, Floats]:
        memory = moment.learned_values.copy()
        traces, old_q = memory.reshape(4, -1)[[TRACE, OLD_Q]]
        if phase < Phase.HALF_LEARNED:
            memory[update.pair] = moment.reg.replaced
        return np.where(traces > 0, old_q, moment.table), memory

    def more_tables(self, moment: Moment) -> dict[str, Floats]:
        return {"eligibility traces z": moment.learned_values[: moment.problem.pair_count]}

    def cause(self, moment: Moment, update: ValueUpdate, pair: int) -> tuple[str, Text]:
        if pair == update.pair:
            return super().cause(moment, update, pair)
        return f"τ = {update.tau:,}", plain(f"by its trace, {self._worked(moment, update, pair)}")

    def variables(self, moment: Moment, shown: Moment, done: Sequence[str]) -> Variables:
        traces = [f"({moment.problem.pair_name(pair)}) {show_number(z, 3)}" for pair, z in _traces(shown).items()]
        error = moment.reg.target - moment.reg.old if "error" in done else None
        return [*super().variables(moment, shown, done)[:-1], ("δ", number(error)), ("z", "  ".join(traces[:8]) or "0")]

    @staticmethod
    def _worked(moment: Moment, update: ValueUpdate, pair: int) -> str:
        step = update.step_size * (update.target - update.old)
        old, trace, new = moment.table_before[pair], moment.learned_values[pair], moment.table[pair]
        return f"{number(old)} + {operand(step)} × {number(trace)} {equals(old, step, trace, new)} {number(new)}"


def _traces(moment: Moment) -> dict[int, float]:
    """The largest first."""
    traces = moment.learned_values[: moment.problem.pair_count]
    pairs = np.flatnonzero(traces)
    return {pair: float(traces[pair]) for pair in pairs[np.argsort(-traces[pairs], kind="stable")].tolist()}


TRACE_LINES = (
    Line("error", 2, "δ ← G − Q(S_{t}, A_{t})", ACTED, Phase.CHOSEN),
    Line("trace", 2, "z(S_{t}, A_{t}) ← 1;  if accumulating, += 1", ACTED, Phase.HALF_LEARNED),
    Line("update", 2, "for all s, a:  Q(s, a) += α δ z(s, a)", ACTED, Phase.DONE),
)

SARSA_LAMBDA = Algorithm(
    title="SARSA(λ)",
    summary="Each TD error moves every pair that was taken lately, by its fading eligibility trace.",
    rule=SARSA.rule.swap("sarsa-lambda", learn=learn, blend=blend, update_events=update_events),
    own_parameters=(ALPHA, GAMMA, *ACTING, TRACE_DECAY, TRACES),
    policy=behaviour,
    bootstrap=SARSA.bootstrap,
    group="Eligibility traces",
    like="q-learning",
    side=lambda problem, settings: np.zeros(4 * problem.pair_count),
    own_pseudocode=one_step_pseudocode(
        *target_lines("Q(S_{t+1}, A_{t+1})"), *TRACE_LINES, looks_ahead=True, start=";  z ← 0", each="  z ← γλ z"
    ),
    notation=TraceNotation(),
)
