"""Holding trials against the evidence, a stretch of episodes at a time.

Each stretch starts from the program's own table, so rounding does not pile up. It passes if the values seen in each
cell are among those that the trial wrote there, in order, and if the two tables end alike. When the program made its
updates therefore does not matter.
"""

import math
from collections.abc import Sequence

from pgrl_core.arrays import Floats
from pgrl_core.checker.parts import memory, slips
from pgrl_core.checker.parts.memory import Extra, Trial, signed
from pgrl_core.checker.parts.policy import add_step
from pgrl_core.checker.parts.replay import choices, step_index
from pgrl_core.checker.parts.values import blend
from pgrl_core.engine.driver import tick
from pgrl_core.engine.memory import FOREVER, Model, Run, Tape, Watched, Workspace

MOST_CHOICES = 2_000  # of unseen actions, in one stretch


def drive(
    model: Model,
    tape: Tape,
    work: Workspace,
    watched: Watched,
    extra: Extra,
    table: Floats,
    learned_values: Floats,
    episode_log: Floats,
    trials: Sequence[Trial],
    residuals: Floats,
) -> None:
    """`residuals` has a row for each trial, which may be empty."""
    run, episodes = Run(model, tape, work, watched, extra, table, learned_values, episode_log), extra.script.episodes
    for index in range(len(trials)):
        reg, first = trials[index], 0
        for cell in range(len(table) if reg.by_visits else 0):
            extra.scratch.visits[cell] = extra.scratch.visits_before[cell] = 0
        while first < len(episodes) and (reg.failed_at < 0 or reg.thorough):
            judge_stretch(run, reg, first, residuals[index])
            first += episodes[first].batch


def judge_stretch(run: Run, reg: Trial, first: int, residuals: Floats) -> None:
    script, scratch = run.extra.script, run.extra.scratch
    episode, last = script.episodes[first], script.episodes[first + script.episodes[first].batch - 1]
    for index in range(episode.first_preset, episode.stop_preset):
        cell, value = script.preset_cells[index], script.preset_values[index]
        run.table[cell] = scratch.seen[cell] = value if value == value else reg.unseen
    running, running_count, counted = reg.running, reg.running_count, False
    if episode.judged:
        counted = judge_options(run, reg, first, residuals)
    if not counted:
        reg.running, reg.running_count = running, running_count
    undo(run, reg, counted)
    for index in range(episode.first_change, last.stop_change):
        cell = script.changes[index].cell
        run.table[cell] = scratch.seen[cell] = script.changes[index].value
        scratch.awaited[cell] = -1


def judge_options(run: Run, reg: Trial, first: int, residuals: Floats) -> bool:
    """Tries each sound way of ending the episodes. False if the program made no update here, where one was due."""
    episodes = run.extra.script.episodes
    episode, stop = episodes[first], first + episodes[first].batch
    first_change, stop_change = episode.first_change, episodes[stop - 1].stop_change
    cut, unseen, count = False, False, 1
    for index in range(first, stop if reg.method != memory.REINFORCE else first):
        if episodes[index].ending != memory.TERMINAL:
            cut, unseen = True, unseen or episodes[index].last_pair < 0 or episodes[index].shortened
        count = min(count * choices(run, reg, index), MOST_CHOICES + 1)
    best, best_matched, best_due, misfit, passed = math.inf, 0, 0, 2, False
    for option in range(memory.ANY_ACTION + (min(count, MOST_CHOICES) if count > 1 else 0)):
        if (
            (option == memory.LEAVE_PENDING and not cut)
            or (option == memory.LEAVE_LAST_STEP and not unseen)
            or (option == memory.NO_BOOTSTRAP and not (cut and reg.n == FOREVER))
            or (option == memory.STOP_EARLY and not episodes[stop - 1].unfinished)
            or (option == memory.FRESH_ACTIONS and count == 1)
        ):
            continue
        undo(run, reg, False)
        reg.option = option
        attempt(run, reg, first, stop)
        passed, error, due = compare(run, reg, first_change, stop_change)
        misfit = min(misfit, reg.misfit)
        if option == memory.FLUSH:
            best_due = due
        if passed or error < best or option == memory.FLUSH:
            best, best_matched, episode.option = error, stop_change - first_change - reg.waiting, option
            if len(residuals):
                note_residuals(run, reg, first_change, stop_change, residuals[episode.slot :])
        if passed:
            break
    reg.matched += best_matched
    episode.trusted = passed
    if first_change == stop_change and run.extra.script.complete and not passed:
        reg.set_aside += stop - first
        episode.option = -1
        if len(residuals):
            residuals[episode.slot] = 0.0
        return False
    reg.error += best
    reg.worst_misfit = max(reg.worst_misfit, misfit)
    reg.due += best_due if not passed or episode.option != memory.STOP_EARLY else stop_change - first_change
    if not passed and reg.failed_at < 0:
        reg.failed_at, reg.undecided = first, count > MOST_CHOICES
    return True


def attempt(run: Run, reg: Trial, first: int, stop: int) -> None:
    script, scratch = run.extra.script, run.extra.scratch
    first_change, reg.stop_change = script.episodes[first].first_change, script.episodes[stop - 1].stop_change
    for index in range(reg.stop_change - 1, first_change - 1, -1):
        scratch.awaited[script.changes[index].cell] = index
    reg.waiting, reg.writes, reg.scale = reg.stop_change - first_change, 0, 0.0
    reg.cursor, reg.updated, reg.end = first, 0, 0
    reg.unobserved = int(reg.option == memory.LEAVE_LAST_STEP and script.episodes[stop - 1].unfinished)
    while reg.cursor < stop:
        if reg.option == memory.STOP_EARLY and reg.waiting == 0:
            done = script.episodes[reg.cursor].first_step + (0 if reg.updated == reg.end else reg.updated - reg.carried)
            reg.unobserved = script.episodes[stop - 1].stop_step - done
            break
        tick(run, reg)
    for cell in range(len(run.table) if reg.method == memory.REINFORCE else 0):
        if run.table[cell] != scratch.seen[cell]:
            reg.old, reg.target = scratch.seen[cell], 0.0
            written(run, reg, cell)
    for state in range(len(run.work.policy_known) if reg.cursor < stop else 0):
        run.work.policy_known[state] = False


def written(run: Run, reg: Trial, cell: int) -> None:
    scratch = run.extra.scratch
    if not scratch.is_touched[cell]:
        scratch.is_touched[cell], scratch.touched[reg.touched] = True, cell
        reg.touched += 1
    scratch.writes[cell] += 1
    reg.writes += 1
    reg.scale = max(reg.scale, abs(reg.old), abs(run.table[cell]), abs(reg.step_size * reg.target))
    if reg.method != memory.REINFORCE and reg.bootstrapped:
        reg.scale = max(reg.scale, abs(reg.step_size * reg.bootstrap))
    explain(run, reg, cell)


def explain(run: Run, reg: Trial, cell: int) -> None:
    """Tick off the cell's observed values that its present one accounts for."""
    changes, awaited = run.extra.script.changes, run.extra.scratch.awaited
    while 0 <= awaited[cell] < reg.stop_change and agrees(run, reg, cell, changes[awaited[cell]].value):
        awaited[cell] = changes[awaited[cell]].next
        reg.waiting -= 1


def agrees(run: Run, reg: Trial, cell: int, value: float) -> bool:
    """Rounding may stall on one cell with every write, and wanders between cells like a random walk."""
    if run.table[cell] == value:
        return abs(value) < math.inf
    script, roundings = run.extra.script, 8 + run.extra.scratch.writes[cell] + 4 * math.sqrt(reg.writes)
    return abs(run.table[cell] - value) <= script.tolerance + script.precision * roundings * reg.scale < math.inf


def compare(run: Run, reg: Trial, first: int, stop: int) -> tuple[bool, float, int]:
    """Whether it passes, its squared error, and how many of the observed cells it changed."""
    script, scratch = run.extra.script, run.extra.scratch
    alike, error, stray, due, missed, surplus = True, 0.0, 0.0, 0, False, False
    for index in range(first, stop):
        change = script.changes[index]
        if not index < change.next < stop:
            cell = change.cell
            explain(run, reg, cell)
            alike = alike and agrees(run, reg, cell, change.value)
            error += (run.table[cell] - change.value) * (run.table[cell] - change.value)
            if scratch.is_touched[cell]:
                scratch.is_listed[cell] = 1 + int(abs(change.value - scratch.seen[cell]) > script.tolerance)
            elif not agrees(run, reg, cell, change.value):
                missed = True
    for index in range(reg.touched):
        cell = scratch.touched[index]
        if script.complete or scratch.is_listed[cell]:
            moved, unchanged = run.table[cell] - scratch.seen[cell], agrees(run, reg, cell, scratch.seen[cell])
            due += int(not unchanged)
            reg.signature += moved * (1 + cell % 7) * int(reg.option == memory.FLUSH)
            surplus = surplus or (
                not unchanged and scratch.is_listed[cell] < 2 and (script.complete or script.tolerance < 1e-2)
            )
            if not scratch.is_listed[cell]:
                alike, stray = alike and unchanged, stray + moved
        scratch.is_listed[cell] = 0
    reg.stray, reg.misfit = stray, 2 if missed else int(surplus)
    return alike and reg.waiting == 0, error + stray * stray, due


def note_residuals(run: Run, reg: Trial, first: int, stop: int, residuals: Floats) -> None:
    residuals[0] = reg.stray
    for index in range(first, stop):
        change = run.extra.script.changes[index]
        residuals[index - first + 1] = 0.0 if index < change.next < stop else run.table[change.cell] - change.value


def undo(run: Run, reg: Trial, keep_visits: bool) -> None:
    scratch = run.extra.scratch
    for index in range(reg.touched):
        cell = scratch.touched[index]
        run.table[cell], scratch.is_touched[cell], scratch.writes[cell] = scratch.seen[cell], False, 0
        if keep_visits:
            scratch.visits_before[cell] = scratch.visits[cell]
        scratch.visits[cell] = scratch.visits_before[cell]
    reg.touched = 0


def fresh_draw(run: Run, reg: Trial, t: int) -> int:
    """A draw was not seen, so take the action that best explains the updated cell's next value."""
    if reg.faults & slips.UNGUIDED:
        first, stop = (
            signed(run.model.first_pair[run.tape.states[t]]),
            signed(run.model.first_pair[run.tape.states[t] + 1]),
        )
        return first + (signed(run.tape.pairs[t]) + 1 - first) % (stop - first)
    if t == reg.end and reg.choice >= 0 and reg.faults & slips.RESAMPLED:  # the last updates are seen only together
        first = signed(run.model.first_pair[run.tape.states[t]])
        count = signed(run.model.first_pair[run.tape.states[t] + 1]) - first
        pair, reg.choice = first + reg.choice % count, reg.choice // count
        return pair
    changes, cell, state = run.extra.script.changes, run.tape.pairs[reg.tau], run.tape.states[t]
    now, index, old = step_index(reg, reg.t), run.extra.scratch.awaited[cell], run.table[cell]
    while 0 <= index < reg.stop_change and changes[index].step < now:
        index = changes[index].next
    seen = 0 <= index < reg.stop_change
    best, least, reg.step_size = signed(run.model.first_pair[state]), math.inf, reg.alpha
    for pair in range(best, signed(run.model.first_pair[state + 1])):
        new = blend(reg, old, reg.rewards_part + reg.discount * run.table[pair], reg.discount)
        miss = abs(new - changes[index].value) if seen else math.inf
        if not seen or changes[index].step > now:
            miss = min(miss, abs(new - old) + 1e-9 * abs(old) + 1e-300)
        if miss < least:
            best, least = pair, miss
    return best


def apply_step(run: Run, reg: Trial, t: int) -> None:
    """Straight into θ, since nobody looks at ĝ here."""
    add_step(run.table, reg.step_size * run.tape.weights[t], run, reg, t)


def open_stretch(run: Run, reg: Trial) -> None:
    pass


PARTS: dict[str, object] = {part.__name__: part for part in (drive, written, fresh_draw, apply_step, open_stretch)}
