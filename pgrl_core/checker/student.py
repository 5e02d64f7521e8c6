"""A recording as a run: the sound learner on the student's steps, with the student's table beside it."""

from functools import partial

import numpy as np

from pgrl_core.checker.playback import PlaybackMachine, settings_of
from pgrl_core.checker.report import Report
from pgrl_core.timeline.moment import Account, Moment, Rival


def student_machine(report: Report, origin: dict[str, object]) -> PlaybackMachine:
    assert report.finding
    trial = report.finding.reference.trial
    account = tuple((sentence, tuple(lines)) for sentence, lines in report.paragraphs())
    return PlaybackMachine(
        report.finding.playback, settings_of(trial[0]), trial, partial(_students_table, report, account), origin
    )


def _students_table(report: Report, account: Account, machine: PlaybackMachine, moment: Moment) -> Rival:
    """As it stood when the program had had its turn to make this update."""
    assert report.finding
    evidence, timing, wrong = machine.evidence, report.finding.search.timing, report.finding.first_wrong
    episode = evidence.episodes[min(machine.reg.cursor - moment.episode_done, len(evidence.episodes) - 1)]
    if timing.prompt and moment.begun:
        late = 0 if timing.lag is None else max(0, timing.lag + 1 - moment.n)
        steps = min(moment.steps + late, episode["stop_step"])
    else:
        steps = episode["stop_step" if moment.updated else "first_step"]
    table = evidence.table_after(int(np.searchsorted(evidence.changes["step"], steps, "right")))
    table[np.isnan(table) & np.isnan(evidence.before)] = machine.reg.unseen
    return Rival(
        "your program",
        table,
        wrong.moment.tick if wrong else 0,
        account,
        tolerance=50 * evidence.script.precision * float(np.abs(moment.table).max()),
        non_greedy=(report.acting.steps, report.acting.shares) if report.acting else None,
    )
