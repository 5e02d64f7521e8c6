"""From any file that the window opens to a timeline, and from a timeline to a saved run."""

import io
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from pgrl_core.engine.machine import Machine
from pgrl_core.errors import InputError, named
from pgrl_core.files import run_file
from pgrl_core.files.problem_file import built_in_problems, load_problem, parse_problem
from pgrl_core.files.reading import head_of, read_bytes
from pgrl_core.files.run_file import BreakpointsEntry, InterventionEntry, Options, RunFile, is_run, parse_run
from pgrl_core.files.saving import write_bytes
from pgrl_core.files.sheets import Source
from pgrl_core.learners import ALGORITHMS, resolve_settings
from pgrl_core.problems.mdp import Problem
from pgrl_core.recorder.log import MAX_BYTES, is_recording
from pgrl_core.settings import Settings
from pgrl_core.settings.catalogue import PARAMETERS
from pgrl_core.settings.parameter import Place, normal_name
from pgrl_core.timeline.breakpoints import CONDITIONS, Breakpoints
from pgrl_core.timeline.machines import machine_for
from pgrl_core.timeline.timeline import Intervention, Timeline


@dataclass(frozen=True)
class Opened:
    timeline: Timeline
    tick: int = 0
    last_tick: int = 0
    breakpoints: Breakpoints = field(default_factory=Breakpoints)
    notice: str = ""
    table_sum: float | None = None


def kind_of(source: str | Path) -> str:
    """A run, a recording, or else a problem."""
    path = Path(source)
    if isinstance(source, str) and normal_name(source) in built_in_problems():
        return "problem"
    head = head_of(path, 300)
    if is_recording(head) or path.suffix.casefold() == ".jsonl":
        return "recording"
    return "run" if is_run(head) or path.suffix.casefold() == run_file.ENDING else "problem"


def open_source(source: str | Path, options: Mapping[str, object] = {}, place: Place = str) -> Opened:
    """`options` are settings for a problem, and claims for a recording."""
    kind = kind_of(source)
    if kind == "problem":
        problem = load_problem(source)
        return Opened(Timeline(machine_for(problem, _settings(problem, options, place))))
    with named(source):
        content = read_bytes(Path(source), MAX_BYTES)
    if kind == "recording":
        return _open_recording(content, str(source), options, place)
    if options:
        raise InputError(f"{place(next(iter(options)))}: a saved run has its own settings")
    with named(source):
        return open_run(parse_run(content))


def save_run(path: Path, timeline: Timeline, breakpoints: Breakpoints) -> None:
    write_bytes(path, run_file_of(timeline, breakpoints).model_dump_json(indent=1, exclude_none=True).encode())


def run_file_of(timeline: Timeline, breakpoints: Breakpoints) -> RunFile:
    machine, problem = timeline.machine, timeline.problem
    total = table_sum(timeline)
    fields = {
        "name": problem.name,
        "tick": timeline.tick,
        "last_tick": timeline.last_tick,
        "table_sum": total if math.isfinite(total) else None,
        "settings": options_of(timeline.first_settings),
        "interventions": [
            {"after": tick, **vars(each), "settings": each.settings and options_of(each.settings)}
            for tick, each in timeline.script.items()
        ],
        "breakpoints": {key: sorted(x) if isinstance(x, frozenset) else x for key, x in vars(breakpoints).items()},
    }
    return RunFile.model_validate(fields | machine.origin)


def carried_over(old: Problem, settings: Settings, new: Problem) -> Settings:
    """The user's choices stand, except where the new version of the problem changes what it suggests."""
    name = settings.algorithm if new.algorithm == old.algorithm else new.algorithm
    try:
        before, now = (resolve_settings(problem, name) for problem in (old, new))
        keys = [each.name for each in ALGORITHMS[name].parameters] * (name == settings.algorithm)
        unchanged = [key for key in keys if getattr(now, key) == getattr(before, key)]
        return resolve_settings(new, name, {key: getattr(settings, key) for key in unchanged})
    except InputError:  # the algorithm or a setting does not suit it
        return resolve_settings(new)


def table_sum(timeline: Timeline) -> float:
    return float(np.abs(timeline.machine.tables[0]).sum())


def _settings(problem: Problem, options: Mapping[str, object], place: Place = str) -> Settings:
    rest = {key: value for key, value in options.items() if key != "algorithm"}
    return resolve_settings(problem, str(options.get("algorithm") or "") or None, rest, place)


def options_of(settings: Settings) -> Options:
    values = {each.name: getattr(settings, each.name) for each in ALGORITHMS[settings.algorithm].parameters}
    return _storable({"algorithm": settings.algorithm} | values)


def _storable(options: Mapping[str, Any]) -> Options:
    """JSON has no infinity."""
    return {key: "inf" if value == math.inf else value for key, value in options.items()}


def _open_recording(content: bytes, name: str, options: Mapping[str, object], place: Place) -> Opened:
    from pgrl_core.checker.api import check_recording
    from pgrl_core.checker.claims import read_claims
    from pgrl_core.checker.student import student_machine

    report = check_recording(io.BytesIO(content), name, read_claims(options, place))
    if report.finding is None:
        raise InputError(f"{name}: there is nothing to show. {' '.join(str(report).split())}")
    origin: dict[str, object] = {
        "recording": content.decode(errors="replace"),
        "claims": _storable(options),
        "name": Path(name).name,
    }
    wrong = report.finding.first_wrong
    return Opened(
        Timeline(student_machine(report, origin)), wrong.moment.tick if wrong else 0, 2**62, notice=report.headline
    )


def open_run(file: RunFile) -> Opened:
    if file.recording is not None:
        machine = _open_recording(file.recording.encode(), file.name, file.claims, str).timeline.machine
    elif file.steps is not None:
        from pgrl_core.checker.claims import CLAIMABLE, read_claims
        from pgrl_core.workbench.exercise import Exercise

        claimed = {
            key: x for key, x in file.settings.items() if key in ("algorithm", *(each.name for each in CLAIMABLE))
        }
        before = None if file.before is None else Source("before", file.before)
        machine = Exercise(Source(file.name, file.steps), before, read_claims(claimed | file.claims)).machine()
    elif file.problem is not None:
        machine = _machine(replace(parse_problem(file.problem, file.name), source=f"saved {file.name}"), file)
    else:
        raise InputError("holds no problem, steps or recording")
    script = {each.after: _intervention(machine, each) for each in file.interventions}
    return Opened(
        Timeline(machine, script),
        file.tick,
        file.last_tick,
        _breakpoints(machine.problem, file.breakpoints),
        table_sum=file.table_sum,
    )


def _machine(problem: Problem, file: RunFile) -> Machine:
    settings = _settings(problem, file.settings)
    if file.fault is None:
        return machine_for(problem, settings)
    from pgrl_core.checker.rival import RivalMachine

    return RivalMachine(problem, settings, file.fault, file.fault_acts)


def _intervention(machine: Machine, entry: InterventionEntry) -> Intervention:
    settings = entry.settings and _settings(machine.problem, entry.settings)
    restarting = {name for name, each in PARAMETERS.items() if each.applies == "restart"}
    fixed = {"algorithm", *restarting} - {"seed", "initial"}  # those two are spent once the run has begun
    if settings and any(getattr(settings, name) != getattr(machine.settings, name) for name in fixed):
        raise InputError(f"interventions: after tick {entry.after}, a setting changes that only a restart can")
    if any(cell >= machine.tables.shape[1] for cell, _ in entry.edit) or (
        not machine.problem.known and (settings or entry.actions)
    ):
        raise InputError(f"interventions: the one after tick {entry.after} does not suit this run")
    return Intervention(settings or None, entry.edit, entry.actions, entry.outcome)


def _breakpoints(problem: Problem, entry: BreakpointsEntry) -> Breakpoints:
    if (
        {*entry.conditions} - {*CONDITIONS}
        or max(entry.states, default=0) >= len(problem.states)
        or max(entry.pairs, default=0) >= problem.pair_count
    ):
        raise InputError("breakpoints: one of them does not suit this run")
    sets = frozenset(entry.conditions), frozenset(entry.lines), frozenset(entry.states), frozenset(entry.pairs)
    return Breakpoints(*sets, entry.error_size)
