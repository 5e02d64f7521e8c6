"""A faulty learner that runs beside the sound one: on the same steps, or on episodes of its own."""

from collections.abc import Callable
from typing import Any, NamedTuple

from pgrl_core.arrays import Floats
from pgrl_core.checker.parts.memory import Trial, signed
from pgrl_core.engine import driver
from pgrl_core.engine.driver import finish_episode as finish_own_episode
from pgrl_core.engine.driver import is_cut_off as is_own_cut_off
from pgrl_core.engine.driver import is_terminal as is_own_terminal
from pgrl_core.engine.driver import start as own_start
from pgrl_core.engine.driver import take as own_take
from pgrl_core.engine.driver import tick as own_tick
from pgrl_core.engine.events import DIFFERED
from pgrl_core.engine.memory import RUNNING, Run, Tape, Workspace
from pgrl_core.learners.softmax import fill_policy

SAME = 1e-9  # values within this share of each other differ only by rounding

own_choice: Callable[[Run, Trial, int], int]
own_chance_stop: Callable[[Trial], bool]


class RivalMemory(NamedTuple):
    tape: Tape
    work: Workspace
    table: Floats
    learned_values: Floats
    registers: Any  # one record
    leaders_tape: Tape
    difference: Floats  # the first: its cell, the sound value and the faulty one


def tick(run: Run, reg: Trial) -> None:
    rival = run.extra.rival
    other = Run(
        run.model, rival.tape, rival.work, run.watched, run.extra, rival.table, rival.learned_values, run.episode_log
    )
    other_reg = rival.registers[0]
    own_tick(run, reg)
    other_reg.leaders_end, other_reg.leader_cut_off = reg.end, reg.cut_off
    owes = other_reg.follows and (reg.acted or other_reg.updated < other_reg.end)
    while other_reg.halt == RUNNING and (owes or other_reg.episodes < reg.episodes):
        own_tick(other, other_reg)
        owes = False
    for cell in range(len(run.table) if other_reg.follows and not reg.differed_at else 0):
        sound, faulty = run.table[cell], rival.table[cell]
        if not reg.differed_at and not abs(sound - faulty) <= SAME * (abs(sound) + abs(faulty)) + 1e-14:
            reg.differed_at = reg.tick
            rival.difference[0], rival.difference[1], rival.difference[2] = cell, sound, faulty


def start(run: Run, reg: Trial) -> int:
    return run.extra.rival.leaders_tape.states[0] if reg.follows else own_start(run, reg)


def choose(run: Run, reg: Trial, t: int) -> int:
    if not reg.follows:
        return signed(own_choice(run, reg, t))
    if len(run.work.policy):
        fill_policy(run, run.tape.states[t])
    return signed(run.extra.rival.leaders_tape.pairs[signed(t) - reg.carried])


def take(run: Run, reg: Trial, t: int) -> tuple[int, float]:
    if not reg.follows:
        return own_take(run, reg, t)
    tape, arrival = run.extra.rival.leaders_tape, signed(t) - reg.carried + 1
    return tape.states[arrival], tape.rewards[arrival]


def is_terminal(run: Run, reg: Trial, state: int) -> bool:
    return is_cut_off(run, reg) and not reg.leader_cut_off if reg.follows else is_own_terminal(run, reg, state)


def is_cut_off(run: Run, reg: Trial) -> bool:
    return signed(reg.t) - reg.carried == reg.leaders_end if reg.follows else is_own_cut_off(run, reg)


def stops_by_chance(reg: Trial) -> bool:
    return not reg.follows and own_chance_stop(reg)


def finish_episode(run: Run, reg: Trial) -> None:
    """The curves want the true return, whatever the learner made of it."""
    run.tape.returns[0] = reg.true_return
    finish_own_episode(run, reg)


def other_events(run: Run, reg: Trial) -> int:
    return DIFFERED * int(reg.differed_at == reg.tick)


PARTS: dict[str, object] = {
    part.__name__: part
    for part in (tick, start, choose, take, is_terminal, is_cut_off, stops_by_chance, finish_episode, other_events)
}
NEVER_STOPS = driver.stops_by_chance
