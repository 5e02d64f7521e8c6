"""From what is on show to a scene or a cue that brings it back."""

import tomllib
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pgrl_core.errors import InputError
from pgrl_core.files.problem_edits import table_of
from pgrl_core.files.problem_file import built_in_problems, load_problem
from pgrl_core.files.run_file import RunFile
from pgrl_core.lab.point import write_estimator
from pgrl_core.lessons.lesson_file import Lesson, read_scene, scene_table
from pgrl_core.lessons.moves import read_move
from pgrl_core.lessons.rehearsal import Beat, rehearse
from pgrl_core.lessons.schema import Scene
from pgrl_core.lessons.seen import Seen, Staging
from pgrl_core.problems.mdp import Problem
from pgrl_core.timeline.breakpoints import Breakpoints
from pgrl_core.timeline.opening import Opened, options_of, run_file_of
from pgrl_core.timeline.session import Session, Snapshot
from pgrl_core.timeline.timeline import Timeline

_WORTH_WATCHING = 3  # ticks


def scene_of(seen: Seen, title: str = "") -> Scene:
    snapshot, timeline = seen.snapshot, _timeline(seen)
    run = run_file_of(timeline, Breakpoints())
    table: dict[str, Any] = {"title": title or timeline.problem.title[:120], "settings": run.settings | run.claims}
    if run.problem is not None:
        table |= {"problem": _named(timeline.problem), "fault": run.fault, "fault_acts": run.fault_acts}
    else:
        table |= {"steps": run.steps, "q": run.before, "recording": run.recording}
        table |= {"settings": run.claims} if run.recording else {}
    if seen.staging.preset and "Preset" in seen.staging.views:
        table["preset"] = seen.staging.preset.name
    table["interventions"] = [each.model_dump() for each in run.interventions]
    moves = [f"go to step {snapshot.moment.tick}"] * bool(snapshot.moment.tick)
    if snapshot.moment is not snapshot.whole_tick and snapshot.line:
        moves = [f"go to step {snapshot.moment.tick - 1}", f"to line {snapshot.line.key}"]
    staging = _changes(replace(Staging(), views=()), seen.staging, seen.problem)
    return read_scene({key: x for key, x in table.items() if x is not None} | {"do": moves} | staging)


def with_cue(lesson: Lesson, index: int, seen: Seen) -> Scene:
    """The scene with one more cue, which leads from its last to what is on show; or as it was, if that is the same."""
    scene, last, timeline = lesson.scenes[index], rehearse(lesson, index)[-1], _timeline(seen)
    changed, last = _set_first(lesson, index, last, timeline)
    ours, theirs = (run_file_of(each, Breakpoints()) for each in (last.version.timeline, timeline))
    past = [[each for each in run.interventions if each.after < last.tick] for run in (ours, theirs)]
    if _start_of(ours) != _start_of(theirs) or past[0] != past[1]:
        raise InputError("This is no longer the scene's run. Add it as a new scene, or go to the scene's last cue.")
    table = scene_table(scene)
    if ours.interventions != theirs.interventions:
        if any(cue.set or "restart" in cue.do for cue in scene.all_cues):
            raise InputError("This scene's cues change its settings. Add your change as a new scene.")
        table |= {"interventions": [each.model_dump() for each in theirs.interventions]}
        if scene.problem is not None or scene.preset is not None:
            table.pop("steps", None)  # they are among the interventions
    cue = ({"set": changed} if changed else {}) | _changes(last.staging, seen.staging, seen.problem)
    if moves := _moves_between(last, seen.snapshot, timeline):
        cue["do"] = moves
    return read_scene(table | {"cues": [*table.get("cues", ()), cue]}) if cue else scene


def _set_first(lesson: Lesson, index: int, last: Beat, timeline: Timeline) -> tuple[dict[str, Any], Beat]:
    """The settings that a cue must change for the scene's run to become this one, and how things stand then."""
    before = options_of(last.version.timeline.settings)
    if changed := {key: value for key, value in options_of(timeline.settings).items() if before.get(key) != value}:
        table = scene_table(lesson.scenes[index])
        with suppress(InputError):
            scene = read_scene(table | {"cues": [*table.get("cues", ()), {"set": changed}]})
            after = rehearse(replace(lesson, scenes=(scene,)), 0)[-1]
            ours, theirs = (run_file_of(each, Breakpoints()) for each in (after.version.timeline, timeline))
            if (_start_of(ours), ours.interventions) == (_start_of(theirs), theirs.interventions):
                return changed, after
    return {}, last


def _start_of(run: RunFile) -> object:
    """A lesson writes a problem's text afresh, so that is compared by what it says."""
    keys = {"settings", "steps", "before", "recording", "fault", "fault_acts"}
    return run.model_dump(include=keys), tomllib.loads(run.problem or "")


def _timeline(seen: Seen) -> Timeline:
    timeline = seen.timeline()
    timeline.seek(seen.moment.tick)
    return timeline


def _named(problem: Problem) -> object:
    """A built-in problem by its name, and any other in full, so that the lesson stands alone."""
    table = table_of(problem)
    return (
        problem.name if problem.name in built_in_problems() and table_of(load_problem(problem.name)) == table else table
    )


def _moves_between(last: Beat, snapshot: Snapshot, timeline: Timeline) -> list[str]:
    """The plainest phrase that gets there."""
    goal = snapshot.moment.tick, snapshot.moment is snapshot.whole_tick or snapshot.line
    tick, episode = snapshot.moment.tick, snapshot.whole_tick.finished_episodes
    way = "play" if tick - last.tick >= _WORTH_WATCHING else "go"
    nearby = ["next update", "step", "next line", "play the episode"] if 0 <= tick - last.tick < 10_000 else []
    for phrases in [[], *([each] for each in nearby), [f"{way} to episode {episode}"], [f"{way} to step {tick}"]]:
        session = Session(Opened(timeline.twin()))
        session.seek(last.tick) if last.tick <= timeline.last_tick else read_move(f"go to step {last.tick}").make(
            session
        )
        session.line = last.line
        for phrase in phrases:
            read_move(phrase).make(session)
        reached = session.snapshot()
        if (reached.moment.tick, reached.moment is reached.whole_tick or reached.line) == goal:
            return phrases
    assert snapshot.line
    return [f"go to step {tick - 1}", f"to line {snapshot.line.key}"]


def _changes(before: Staging, after: Staging, problem: Problem) -> dict[str, Any]:
    changed: dict[str, Any] = {
        key: value
        for key in ("views", "table", "b", "dependence", "terms")
        if (value := getattr(after, key)) != getattr(before, key) and value not in (None, "")
    }
    if after.estimators != before.estimators:
        changed["estimators"] = [*map(write_estimator, after.estimators)][:8]
    chosen, earlier = (each.selection and each.selection[:2] for each in (after, before))
    if chosen != earlier:
        state, pair = chosen or (None, None)
        changed["select"] = "" if state is None else problem.states[state] if pair is None else problem.pair_name(pair)
    return changed
