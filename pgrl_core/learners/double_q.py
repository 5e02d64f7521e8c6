"""Double Q-learning. The table holds the mean of Q₁ and Q₂, which the agent acts on, and then each of them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pgrl_core.arrays import Floats
from pgrl_core.engine.chance import uniform
from pgrl_core.engine.events import LEARNED
from pgrl_core.engine.memory import Registers, Run
from pgrl_core.learners.algorithm import Algorithm
from pgrl_core.learners.epsilon_greedy import any_best, behaviour
from pgrl_core.learners.pseudocode import Line, Phase, one_step_pseudocode, target_lines
from pgrl_core.learners.sarsa import SARSA, events_of
from pgrl_core.learners.sarsa import learn as learn_one_table
from pgrl_core.notation.terms import Text, equals, listed, maths, number, operand, plain
from pgrl_core.notation.values import Notation
from pgrl_core.settings.catalogue import ACTING, ALPHA, GAMMA

if TYPE_CHECKING:
    from pgrl_core.timeline.moment import Moment, ValueUpdate


def learn(run: Run, reg: Registers) -> None:
    """Q_i(S, A) += α (R + γ Q_j(S′, argmax_a Q_i(S′, a)) − Q_i(S, A)), where a coin says which table is Q_i."""
    q, size = run.table, len(run.table) // 3
    reg.coin = 1 if uniform(reg) < 0.5 else 2
    learn_one_table(run, reg)
    pair = run.tape.pairs[reg.tau]
    reg.replaced = q[pair]
    q[pair] = (q[pair + size] + q[pair + 2 * size]) / 2


def bootstrap(run: Run, reg: Registers, t: int) -> float:
    state, size = run.tape.states[t], len(run.table) // 3
    first, stop = run.model.first_pair[state], run.model.first_pair[state + 1]
    reg.looked_at = any_best(reg, run.table, first + reg.coin * size, stop + reg.coin * size) - reg.coin * size
    return run.table[reg.looked_at + (3 - reg.coin) * size]


def slot(run: Run, reg: Registers, tau: int, last: int) -> int:
    return run.tape.pairs[tau] + reg.coin * (len(run.table) // 3)


def update_events(run: Run, reg: Registers) -> int:
    pair = run.tape.pairs[reg.tau]
    return events_of(run, reg, run.tape.states[reg.tau], pair, reg.replaced)


class _Notation(Notation):
    blends = False

    def symbol(self, moment: Moment, t: int) -> str:
        return f"Q_{{{moment.reg.coin if moment.update else 'i'}}}(S_{{{t}}}, A_{{{t}}})"

    def name(self, moment: Moment, pair: int) -> str:
        return f"Q{'₁₂'[moment.reg.coin - 1] if moment.update else 'ᵢ'}({moment.problem.pair_name(pair)})"

    def value_now(self, moment: Moment, pair: int) -> float | None:
        return None  # the coin has not been tossed

    def estimate(self, moment: Moment, t: int) -> str:
        return f"Q_{{{3 - moment.reg.coin if moment.update else 'j'}}}(S_{{{t}}}, a*)"

    def bootstrap_weights(self, moment: Moment, update: ValueUpdate) -> dict[int, float]:
        return {moment.reg.looked_at: 1.0}

    def estimate_worked(self, moment: Moment, update: ValueUpdate) -> list[Text]:
        problem, coin = moment.problem, moment.reg.coin
        own = moment.table_before.reshape(3, -1)[coin]
        values = listed(
            [number(own[pair]) for pair in problem.pairs_of(self.bootstrap_state(moment, update))[:9]], ", "
        )
        picks = maths(f"a* = argmax_{{a}} Q_{{{coin}}}(S_{{{update.last}}}, a) = argmax({values}) = ")
        return [picks + plain(problem.action_name(moment.reg.looked_at))]

    def details(self, moment: Moment, update: ValueUpdate) -> tuple[Text, ...]:
        mean, first, second = moment.table.reshape(3, -1)[:, update.pair].tolist()
        worked = f"({number(first)} + {operand(second)}) / 2 {equals(mean, first, second)} {number(mean)}"
        return (maths(f"The coin chose Q_{{{moment.reg.coin}}}. The agent acts on the mean of the two: {worked}"),)

    def before(self, moment: Moment, update: ValueUpdate, phase: Phase) -> tuple[Floats, Floats]:
        table, learned = super().before(moment, update, phase)
        table[update.pair] = moment.reg.replaced
        return table, learned

    def more_tables(self, moment: Moment) -> dict[str, Floats]:
        _, first, second = moment.table.reshape(3, -1)
        return {"Q₁": first, "Q₂": second}

    def cause(self, moment: Moment, update: ValueUpdate, pair: int) -> tuple[str, Text]:
        place, worked = super().cause(moment, update, pair)
        return place, maths(f"mean {number(moment.table[pair])}, as Q_{{{moment.reg.coin}}} = ") + worked


DOUBLE_Q = Algorithm(
    title="Double Q-learning",
    summary="One table picks the best next action and the other values it, so lucky errors are not passed on.",
    rule=SARSA.rule.swap(
        "double-q", learn=learn, bootstrap=bootstrap, slot=slot, update_events=update_events, looks_ahead=False
    ),
    own_parameters=(ALPHA, GAMMA, *ACTING),
    policy=behaviour,
    group="Control",
    like="q-learning",
    copies=3,
    own_pseudocode=one_step_pseudocode(
        Line("coin", 2, "toss a coin:  i, j ← 1, 2  or  2, 1", LEARNED, Phase.CHOSEN),
        *target_lines("Q_{j}(S_{t+1}, a*)", best="a* ← argmax_{a} Q_{i}(S_{t+1}, a)"),
        Line("update", 2, "Q_{i}(S_{t}, A_{t}) += α [G − Q_{i}(S_{t}, A_{t})]", LEARNED, Phase.DONE),
        choice="choose A_{t} ε-greedily on (Q_{1} + Q_{2}) / 2",
    ),
    notation=_Notation(),
)
