"""Policy iteration, from the uniform policy: sweeps that evaluate it, then one that improves it, and so on."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from pgrl_core.engine import events
from pgrl_core.engine.memory import Registers, Run
from pgrl_core.learners.pseudocode import Line, Phase
from pgrl_core.learners.value_iteration import LOOK_AHEAD, VALUE_ITERATION, SweepNotation, is_best, make_greedy
from pgrl_core.notation.terms import Arithmetic, Role, Target, Term, Text, listed, maths, number, operand, plain, sign
from pgrl_core.numerals import count_of
from pgrl_core.settings.catalogue import EVALUATION_SWEEPS

if TYPE_CHECKING:
    from pgrl_core.timeline.moment import Moment, ValueUpdate


def begin_sweep(reg: Registers) -> None:
    reg.improving = bool(reg.evaluated > 0 and (reg.settled or reg.evaluated >= reg.evaluation_sweeps))
    reg.evaluated = 0 if reg.improving else reg.evaluated + 1


def back_up(run: Run, reg: Registers, state: int) -> float:
    """V(s) ← Σ_a π(a|s) q(s, a); or π(s) ← argmax_a q(s, a). A greedy π is kept, so that ties cannot make it cycle."""
    policy, mean, greedy = run.table[len(run.watched.states) :], 0.0, True
    for pair in range(run.model.first_pair[state], run.model.first_pair[state + 1]):
        if policy[pair] > 0:
            mean += policy[pair] * run.learned_values[pair]
            greedy &= is_best(run, reg, pair)
    if not reg.improving:
        return mean
    if not greedy:
        make_greedy(run, reg, state)
    reg.step_size = 0.0
    return run.table[state]


def _actions(moment: Moment, update: ValueUpdate) -> str:
    problem = moment.problem
    return listed([problem.action_name(pair) for pair in problem.pairs_of(update.cell) if moment.policy[pair]], " or ")


class _Notation(SweepNotation):
    def pairs_read(self, moment: Moment, update: ValueUpdate) -> list[int]:
        return [pair for pair in super().pairs_read(moment, update) if moment.reg.improving or moment.policy[pair]]

    def right_side(self, moment: Moment, update: ValueUpdate | None) -> Term:
        pairs, q = self.pairs_read(moment, update)[:9] if update else [], moment.learned_values
        products = [f"{number(moment.policy[pair])} × {operand(q[pair])}" for pair in pairs]
        return Term(maths(f"Σ_{{a}} π(a|s) {LOOK_AHEAD}"), plain(listed(products, " + ") or "?"))

    def arithmetic(self, moment: Moment, most_rewards: int) -> Arithmetic:
        if not moment.reg.improving:
            return super().arithmetic(moment, most_rewards)
        best = maths(f"argmax_{{a}} {LOOK_AHEAD}")
        if (update := moment.value_update) is None:
            terms = Term(maths("π(s)"), plain("?"), Role.PENDING), sign("←"), Term(best, plain("?"))
            return Arithmetic(terms, remarks=(plain("This sweep improves the policy, and leaves V as it is."),))
        q = [number(moment.learned_values[pair]) for pair in self.pairs_read(moment, update)[:9]]
        terms_made = (
            Term(maths("π(s)"), plain(f"π({moment.problem.states[update.cell]})"), Role.UPDATED, Target(update.cell)),
            sign("←"),
            Term(best, plain(f"argmax({listed(q, ', ')})")),
            Term((), plain("=")),
            Term((), plain(_actions(moment, update)), Role.UPDATED, Target(update.cell)),
        )
        remark = (
            "The policy changes here." if moment.reg.changed else "The policy was greedy here already, and is kept."
        )
        return Arithmetic(terms_made, remarks=(plain(remark),), details=self.details(moment, update))

    def story(self, moment: Moment) -> str:
        if (update := moment.value_update) is None:
            return ""
        if not moment.reg.improving:
            return f"Evaluating: {super().story(moment)}"
        state, verb = moment.problem.states[update.cell], "becomes" if moment.reg.changed else "stays"
        ending = f" {self.outcome_of_sweep(moment)}" * moment.episode_done
        return f"Improving: the policy in {state} {verb} {_actions(moment, update)}.{ending}"

    def outcome_of_sweep(self, moment: Moment) -> str:
        reg = moment.reg
        if not reg.improving:
            improves = reg.settled or reg.evaluated >= reg.evaluation_sweeps
            return super().outcome_of_sweep(moment) + " The policy is improved next." * improves
        if reg.policy_changes:
            return f"This sweep changed it in {count_of(reg.policy_changes, 'state')}, so it is evaluated again."
        return "It is stable, " + (
            "and V has settled: the search is over." if reg.settled else "but V has not settled."
        )

    def cause(self, moment: Moment, update: ValueUpdate, pair: int) -> tuple[str, Text]:
        if moment.reg.improving:
            return "", plain(f"V is kept, and the policy is {_actions(moment, update)}")
        return super().cause(moment, update, pair)


POLICY_ITERATION = replace(
    VALUE_ITERATION,
    title="Policy iteration",
    summary="Knows the problem. Works out its policy's V, makes the policy greedy for that, and repeats.",
    rule=VALUE_ITERATION.rule.swap("policy-iteration", begin_sweep=begin_sweep, back_up=back_up),
    own_parameters=(*VALUE_ITERATION.own_parameters, EVALUATION_SWEEPS),
    own_pseudocode=(
        Line("evaluate", 0, "evaluate, until Δ < θ or for m sweeps:", events.EVALUATED, Phase.STARTED),
        Line("loop", 1, "for each state s:", events.EVALUATED, Phase.STARTED),
        Line("look", 2, f"q(s, a) ← {LOOK_AHEAD}", events.EVALUATED, Phase.CHOSEN),
        Line("update", 2, "V(s) ← Σ_{a} π(a|s) q(s, a)", events.EVALUATED, Phase.DONE),
        Line("change", 2, "Δ ← the largest change in this sweep", events.EVALUATED, Phase.DONE),
        Line("improve", 0, "improve, and then evaluate again:", events.IMPROVED, Phase.STARTED),
        Line("loop again", 1, "for each state s:", events.IMPROVED, Phase.STARTED),
        Line("look again", 2, f"q(s, a) ← {LOOK_AHEAD}", events.IMPROVED, Phase.CHOSEN),
        Line("greedy", 2, "unless π(s) is greedy: π(s) ← argmax_{a} q(s, a)", events.IMPROVED, Phase.DONE),
    ),
    notation=_Notation(),
)
