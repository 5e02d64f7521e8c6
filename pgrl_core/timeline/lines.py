"""A tick, line by line: the lines that it ran, and the moment and the variables after each."""

import math
from dataclasses import replace

from pgrl_core.engine.memory import FOREVER, Tape
from pgrl_core.learners.pseudocode import Line, Phase
from pgrl_core.numerals import show_number
from pgrl_core.timeline.moment import Moment, PolicyUpdate

_MOST_STORED = 6  # steps that are written out


def lines_run(moment: Moment) -> list[Line]:
    return [line for line in moment.algorithm.pseudocode if line.event & moment.events]


def moment_after(moment: Moment, line: Line) -> Moment:
    """The whole tick's moment, less what its later lines did."""
    if line.phase is Phase.DONE:
        return moment
    moment = replace(
        moment,
        table=moment.table_before,
        update=None,
        rival=None,
        halt=0,
        updated=moment.updated - len(moment.just_updated),
        finished_episodes=moment.finished_episodes - moment.episode_done,
    )
    if not moment.acted or line.phase is Phase.CHOSEN:
        return moment
    if line.phase is Phase.ENDING_KNOWN:
        return replace(moment, chosen=moment.t)
    moment = replace(moment, chosen=moment.t, end=None, ending="")
    if line.phase is Phase.MOVED:
        return moment
    t = moment.t - 1
    chosen = t + (line.phase is Phase.READY)
    tape = Tape._make(column[: t + 1] for column in moment.tape)
    return replace(moment, t=t, tape=tape, chosen=chosen, acted=False, steps=moment.steps - 1)


def variables(moment: Moment, line: Line | None) -> list[tuple[str, str]]:
    """Names in markup and values in plain text, after this line of the tick; ? for what it has not set yet."""
    keys = [each.key for each in lines_run(moment)]
    done = keys[: keys.index(line.key) + 1] if line else keys
    shown = moment_after(moment, line) if line else moment
    end = "∞" if shown.end is None else f"{shown.end:,}"
    if moment.algorithm.learns_policy:
        to_go = show_number(moment.tape.returns[0], 5) if "rewards" in done else "?"
        update = moment.update if "estimate" in done and isinstance(moment.update, PolicyUpdate) else None
        size = show_number(math.hypot(*update.gradient), 5) if update else "?"
        t = f"{moment.t - 1:,}" if moment.begun else "?"
        return [("t", t), ("T", end), ("G_{0}", to_go), ("‖ĝ‖", size), ("stored", _stored(shown))]
    value = moment.value_update
    n = math.inf if moment.n == FOREVER else moment.n
    tau = value.tau if value else moment.t - n if moment.acted else moment.updated - 1
    target = None
    if value and "rewards" in done:
        target = value.target if "bootstrap" in done else value.rewards_part
    return [
        ("t", _whole(moment.t - 1 if moment.acted else tau + n - 1) if "loop" in done else "?"),
        ("τ", _whole(tau) if "tau" in done else "?"),
        ("T", end),
        ("G", "?" if target is None else show_number(target, 5)),
        ("stored", _stored(shown)),
    ]


def _whole(number: float) -> str:
    return show_number(number, 12)


def _stored(moment: Moment) -> str:
    """The steps that still wait for their update, in the blackboard form."""
    tape, steps = moment.tape, moment.pending
    shown = [
        f"({moment.problem.pair_name(tape.pairs[t])}, {show_number(tape.rewards[t + 1])})" for t in steps[:_MOST_STORED]
    ]
    return " ".join(shown) + f" and {len(steps) - len(shown):,} more" * (len(steps) > len(shown)) or "none"
