"""On-policy first-visit Monte Carlo. It is SARSA with n = ∞, less the updates of a pair's later visits."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from pgrl_core.arrays import Floats
from pgrl_core.engine import events
from pgrl_core.engine.events import note
from pgrl_core.engine.memory import Registers, Run
from pgrl_core.learners.algorithm import Algorithm
from pgrl_core.learners.epsilon_greedy import behaviour
from pgrl_core.learners.pseudocode import Line, Phase
from pgrl_core.learners.sarsa import SARSA
from pgrl_core.learners.sarsa import learn as learn_from_return
from pgrl_core.notation.terms import Arithmetic, Text, number, plain
from pgrl_core.notation.values import Notation, Variables, length, stored
from pgrl_core.numerals import count_of
from pgrl_core.settings.catalogue import ACTING, ALPHA, GAMMA, STEP_RULE

if TYPE_CHECKING:
    from pgrl_core.timeline.moment import Moment, ValueUpdate

# `run.learned_values` has, by pair, the number N of its returns, and then the latest episode that gave one.


def learn(run: Run, reg: Registers) -> None:
    """Q(S_τ, A_τ) += α (G_τ − Q(S_τ, A_τ)), unless the pair came earlier in this episode."""
    pair, memory, size = run.tape.pairs[reg.updated], run.learned_values, len(run.table)
    if memory[size + pair] == reg.episodes + 1:
        note(reg, events.SKIPPED)
        reg.learned_at = 0
        reg.updated += 1
    else:
        memory[size + pair] = reg.episodes + 1
        memory[pair] += 1
        learn_from_return(run, reg)


def step_size(run: Run, reg: Registers, pair: int) -> float:
    return 1 / run.learned_values[pair] if reg.averages else reg.alpha


def _is_repeat(moment: Moment, t: int) -> bool:
    return t < moment.t and bool((moment.tape.pairs[:t] == moment.tape.pairs[t]).any())


def _why_skipped(moment: Moment, t: int) -> str:
    pair = int(moment.tape.pairs[t])
    first = int((moment.tape.pairs == pair).argmax())
    return f"Step {t:,} is skipped: ({moment.problem.pair_name(pair)}) was first visited at t = {first:,}."


def _just_skipped(moment: Moment) -> bool:
    """Not so on an earlier line of that tick."""
    return bool(moment.events & events.SKIPPED) and moment.updated == moment.reg.updated


class _Notation(Notation):
    def step_size(self, moment: Moment) -> tuple[str, float | None]:
        return ("1/N", None) if moment.reg.averages else super().step_size(moment)

    def arithmetic(self, moment: Moment, most_rewards: int) -> Arithmetic:
        if _just_skipped(moment):
            return Arithmetic((), remarks=(plain(_why_skipped(moment, moment.updated - 1)),))
        if moment.update is None and not moment.episode_done and _is_repeat(moment, moment.updated):
            return Arithmetic((), remarks=(plain(f"Next: {_why_skipped(moment, moment.updated)}"),))
        return super().arithmetic(moment, most_rewards)

    def remarks(self, moment: Moment, update: ValueUpdate) -> list[Text]:
        returns = count_of(int(moment.learned_values[update.pair]), "return")
        return [
            plain(f"Return {number(update.target)}. This pair has now had {returns}."),
            *self.ending(moment, update),
        ]

    def waiting(self, moment: Moment) -> Text:
        if moment.end is None:
            return plain("No update yet: Monte Carlo waits for the end of the episode.")
        return super().waiting(moment)

    def story(self, moment: Moment) -> str:
        return _why_skipped(moment, moment.updated - 1) if _just_skipped(moment) else super().story(moment)

    def before(self, moment: Moment, update: ValueUpdate, phase: Phase) -> tuple[Floats, Floats]:
        counts = moment.learned_values.copy()
        counts[update.pair] -= 1
        return super().before(moment, update, phase)[0], counts

    def more_tables(self, moment: Moment) -> dict[str, Floats]:
        return {"number of returns N": moment.learned_values[: moment.problem.pair_count]}

    def variables(self, moment: Moment, shown: Moment, done: Sequence[str]) -> Variables:
        update, step = moment.value_update, ("t", f"{moment.t - 1:,}")
        target = None
        if update and "rewards" in done:
            target = update.target if "bootstrap" in done else update.rewards_part
        return [
            step if moment.acted else ("τ", f"{moment.reg.updated - 1:,}"),
            ("T", length(shown)),
            ("G", number(target)),
            ("stored", stored(shown)),
        ]


MONTE_CARLO = Algorithm(
    title="First-visit Monte Carlo",
    summary="After each episode, moves the Q of each pair toward the return that followed its first visit.",
    rule=SARSA.rule.swap("monte-carlo", learn=learn, step_size=step_size),
    own_parameters=(ALPHA, GAMMA, *ACTING, STEP_RULE),
    policy=behaviour,
    bootstrap=SARSA.bootstrap,
    group="Control",
    waits=True,
    side=lambda problem, settings: np.zeros(2 * problem.pair_count),
    own_pseudocode=(
        Line("episode", 0, "for each episode: see S_{0}", events.BEGAN, Phase.STARTED),
        Line("choose", 1, "choose A_{0} ε-greedily", events.BEGAN, Phase.READY),
        Line("loop", 1, "for t = 0, 1, … T − 1:", events.ACTED, Phase.READY),
        Line("take", 2, "take A_{t};  see R_{t+1}, S_{t+1}", events.ACTED, Phase.ENDING_KNOWN),
        Line("choose next", 2, "unless it ends: choose A_{t+1} ε-greedily", events.ACTED, Phase.CHOSEN),
        Line("tau", 1, "for τ = 0, 1, … T − 1:", events.LEARNED | events.SKIPPED, Phase.CHOSEN),
        Line("skip", 2, "if (S_{τ}, A_{τ}) came earlier:", events.LEARNED | events.SKIPPED, Phase.CHOSEN),
        Line("skipped", 3, "skip it", events.SKIPPED, Phase.DONE),
        Line("rewards", 2, "G ← R_{τ+1} + γR_{τ+2} + … + γ^{T−τ−1}R_{T}", events.LEARNED, Phase.CHOSEN),
        Line("bootstrap", 2, "if it was cut off: G += γ^{T−τ} Q(S_{T}, A_{T})", events.LEARNED, Phase.CHOSEN),
        Line("update", 2, "Q(S_{τ}, A_{τ}) += α [G − Q(S_{τ}, A_{τ})]", events.LEARNED, Phase.DONE),
    ),
    notation=_Notation(),
)
