"""Checking from Python, from pytest and from the command line."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from pgrl_core.checker.acting import Acting, assess
from pgrl_core.checker.claims import Claims, read_claims
from pgrl_core.checker.faults import OF_ACTING
from pgrl_core.checker.notes import OTHER_METHODS
from pgrl_core.checker.observations import Observations
from pgrl_core.checker.parts.memory import CHANGE
from pgrl_core.checker.playback import PlaybackMachine, settings_of
from pgrl_core.checker.report import Report
from pgrl_core.checker.typed import observe
from pgrl_core.checker.verdict import Finding, judge_run
from pgrl_core.errors import InputError, named
from pgrl_core.files.reading import open_file
from pgrl_core.files.recording_file import read_recording
from pgrl_core.files.sheets import Source, read_source
from pgrl_core.recorder.log import MAX_BYTES, bring_up_to_date, is_recording
from pgrl_core.recorder.wrapper import Recorded

PathLike = str | os.PathLike[str]


def check(source: PathLike, before: PathLike | None = None, after: PathLike | None = None, **claims: object) -> Report:
    """A recording; or steps, with the table before and after them. Whatever is not claimed is inferred."""
    return check_files(Path(source), before, after, read_claims(claims))


def assert_correct(source: PathLike | Recorded, **claims: object) -> Report:
    """For pytest: fails with the diagnosis as its message."""
    __tracebackhide__ = True
    report = source.check(**claims) if type(source) is Recorded else check(source, **claims)  # type: ignore[arg-type]
    if report.verdict != "correct":
        raise AssertionError(str(report))
    return report


def check_files(path: Path, before: PathLike | None, after: PathLike | None, claims: Claims) -> Report:
    bring_up_to_date(path)
    with named(path):
        file = open_file(path, MAX_BYTES)
    with file:
        if is_recording(file.peek(1000)) or path.suffix.casefold() == ".jsonl":
            if before or after:
                raise InputError(f"{path}: a recording holds its own tables, so it takes no before or after")
            return check_recording(file, str(path), claims)
    if after is None:
        raise InputError(f"{path}: this is not a recording. Steps need the table after them: give --after")
    return check_typed(
        read_source(path), read_source(Path(before)) if before else None, read_source(Path(after)), claims
    )


def check_typed(steps: Source, before: Source | None, after: Source, claims: Claims) -> Report:
    seen, warnings = observe(steps, before, after)
    return replace(_report([seen], claims, []), warnings=warnings)


def check_recording(lines: Iterable[bytes], name: str, claims: Claims) -> Report:
    recording = read_recording(lines, name)
    notes = ["recording-cut-short"] * recording.cut_short + ["new-run"] * (len(recording.runs) > 1)
    if not recording.runs:
        return Report("undetermined", notes=notes + ["no-table"] * recording.has_steps)
    return _report(recording.runs, claims, notes)


def _report(runs: list[Observations], claims: Claims, notes: list[str]) -> Report:
    findings = list[tuple[Finding, Acting | None]]()
    for seen in runs:
        finding = judge_run(seen, claims)
        findings.append((finding, acting := _acting(finding, claims)))
        if acting and acting.beyond_belief:
            finding.verdict, finding.faults = "wrong", [*finding.faults, OF_ACTING.name]
        elif acting and acting.beyond_belief is None:
            finding.untested[OF_ACTING.name] = f"It would show with {OF_ACTING.shown_by}."
        if finding.verdict == "wrong":
            break
    finding, acting = max(findings, key=lambda each: (_rank(each[0]), each[0].playback.step_count))
    same = [each for each, _ in findings if each.verdict == finding.verdict]
    matches = [match for each in same for match in each.matches]
    wrong = finding.first_wrong
    if not np.isfinite(finding.playback.changes["value"]).all():
        notes.append("not-a-number")
    return Report(
        verdict=finding.verdict,
        first_wrong={key: getattr(wrong, key) for key in ("episode", "t", "state", "action", "expected", "found")}
        if wrong
        else None,
        faults=finding.faults,
        matches=[match for index, match in enumerate(matches) if match not in matches[:index]],
        untested={name: why for name, why in finding.untested.items() if all(name in each.untested for each in same)},
        notes=[
            *dict.fromkeys([*notes, *(note for each in same for note in each.notes), *(acting.notes if acting else ())])
        ],
        steps=sum(len(seen.steps) for seen in runs),
        episodes=sum(len(np.unique(seen.steps.episode)) for seen in runs),
        finding=finding,
        acting=acting,
    )


def _rank(finding: Finding) -> int:
    """Among runs, the highest gives the verdict. One that changed nothing says less than one that is right."""
    return 2 if OTHER_METHODS.keys() & finding.notes else {"undetermined": 0, "correct": 1, "wrong": 3}[finding.verdict]


def _acting(finding: Finding, claims: Claims) -> Acting | None:
    """Of typed steps only the last table was seen, so the ones between come from the learner that fits."""
    evidence, trial = finding.playback, finding.reference.trial
    if evidence.reading.of_policy or not evidence.has_news or (evidence.seen.typed and finding.verdict != "correct"):
        return None
    if "double-learning" in finding.notes:  # it may act on a table that was not watched
        return None
    changes = evidence.changes
    if evidence.seen.typed:
        ticks = PlaybackMachine(evidence, settings_of(trial[0]), trial).ticks()
        changes = np.array([(reg.pair, reg.new, reg.steps, -1) for reg in ticks if reg.learned_at == reg.tick], CHANGE)
    return assess(evidence, changes, claims.epsilon, float(trial["unseen"][0]), evidence.episodes["judged"])
