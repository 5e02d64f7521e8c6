"""From a scene to its run, before any cue."""

import os
from pathlib import Path
from typing import Any

import tomli_w

from pgrl_core.errors import InputError, named, suggest
from pgrl_core.files.problem_edits import table_of, with_changes
from pgrl_core.files.problem_file import built_in_problems, is_gym, load_problem
from pgrl_core.files.run_file import RunFile
from pgrl_core.files.sheets import Source
from pgrl_core.files.steps_file import Step, read_steps
from pgrl_core.files.table_file import read_table
from pgrl_core.lab.presets import Preset, presets
from pgrl_core.lessons.schema import Scene
from pgrl_core.lessons.seen import find
from pgrl_core.numerals import show_number
from pgrl_core.settings.parameter import normal_name
from pgrl_core.timeline import wheel
from pgrl_core.timeline.opening import open_run, options_of
from pgrl_core.timeline.timeline import Timeline

MAX_SCRIPTED_STEPS = 500


def preset_of(scene: Scene) -> Preset | None:
    if scene.preset is None:
        return None
    return list(presets().values())[find(normal_name(scene.preset), tuple(presets()), "preset")]


def is_path(problem: object) -> bool:
    return isinstance(problem, str) and normal_name(problem) not in built_in_problems()


def timeline_of(scene: Scene, folder: Path) -> Timeline:
    settings = scene.settings | ({} if scene.seed is None else {"seed": scene.seed})
    run = RunFile(name="scene", tick=0, last_tick=0, settings=settings, interventions=list(scene.interventions))
    if scene.q is not None and scene.theta is not None:
        raise InputError("give q or theta, not both")
    if scene.recording is not None or (scene.problem is None and scene.preset is None):
        return open_run(run.model_copy(update=_given_steps(scene, settings))).timeline
    table, name = _problem_table(scene, folder)
    if (preset := preset_of(scene)) and scene.problem is None:
        names = tuple(preset.variants)
        variant = names[find(scene.variant or names[0], names, "variant")]
        settings = settings if "algorithm" in settings else options_of(preset.settings_of(variant)) | settings
    start = {key: _as_table(given, key) for key in ("q", "theta") if (given := getattr(scene, key)) is not None}
    table = with_changes(with_changes(table, scene.changes), {"initial": start} if start else {})
    fields = {"problem": tomli_w.dumps(table), "name": name, "fault": scene.fault, "fault_acts": scene.fault_acts}
    timeline = open_run(run.model_copy(update=fields | {"settings": settings})).timeline
    if scene.steps is None:
        return timeline
    if scene.interventions:
        raise InputError("give steps or interventions, not both")
    return _scripted(timeline, [step for each in read_steps(Source("steps", scene.steps)).episodes for step in each])


def _problem_table(scene: Scene, folder: Path) -> tuple[dict[str, Any], str]:
    if isinstance(scene.problem, dict):
        return dict(scene.problem), "problem"
    if is_gym(scene.problem):  # making an environment can import a module
        raise InputError("problem: a lesson runs no code. Open the environment, and add it as a scene from the window")
    if not isinstance(scene.problem, str | None):
        raise InputError("problem: must be a built-in problem's name, a file's path or a table")
    if scene.problem is None:
        problem = preset_of(scene).task  # type: ignore[union-attr]
    elif is_path(scene.problem) and not Path(scene.problem).suffix and not os.path.exists(folder / scene.problem):
        raise InputError(f'problem: there is no "{scene.problem}". {suggest(scene.problem, built_in_problems())}')
    else:
        problem = load_problem(folder / scene.problem if is_path(scene.problem) else scene.problem)
    return table_of(problem), problem.name


def _given_steps(scene: Scene, settings: dict[str, Any]) -> dict[str, Any]:
    if scene.recording is not None:
        return {"recording": scene.recording, "claims": settings}
    if scene.steps is None:
        raise InputError("a scene needs a problem, a preset or steps")
    if scene.fault or scene.changes:
        raise InputError(f"{'fault' if scene.fault else 'changes'}: needs a problem")
    before = scene.theta if scene.q is None else scene.q
    if isinstance(before, dict) and all(isinstance(row, dict) for row in before.values()):
        cells = (f"{state}\t{action}\t{x}" for state, row in before.items() for action, x in row.items())
        before = "\n".join(["state\taction\tvalue", *cells])
    if not isinstance(before, str | None):
        raise InputError("the starting table must give a number for each state and action")
    return {"steps": scene.steps, "before": before, "name": scene.title or "Given steps"}


def _as_table(given: object, key: str) -> object:
    """It may be text, in any form that a table file takes."""
    if not isinstance(given, str):
        return given
    table: dict[str, dict[str, float]] = {}
    for (state, action), value in read_table(Source(key, given)).values.items():
        table.setdefault(state, {})[action] = value
    return table


def _scripted(timeline: Timeline, steps: list[Step]) -> Timeline:
    """The same run, made to take these steps first."""
    if len(steps) > MAX_SCRIPTED_STEPS:
        raise InputError(f"steps: there are more than the limit of {MAX_SCRIPTED_STEPS}")
    steered = timeline
    for number, step in enumerate(steps, 1):
        with named(f"steps: step {number}"):
            steered = _take(steered, step)
    return Timeline(timeline.machine.restarted(timeline.first_settings), steered.script)


def _take(timeline: Timeline, step: Step) -> Timeline:
    problem = timeline.problem
    pairs = problem.pairs_of(state := find(step.state, problem.states, "state"))
    pair = pairs[find(step.action, tuple(map(problem.action_name, pairs)), "action")]
    following = step.next_state and find(step.next_state, problem.states, "state")
    outcomes = [
        each
        for each in problem.outcomes_of(pair)
        if following in ("", problem.successor[each]) and abs(problem.reward[each] - step.reward) < 1e-9
    ]
    if not outcomes:
        arrival = f" and lead to {step.next_state}" * bool(step.next_state)
        raise InputError(f"({problem.pair_name(pair)}) cannot earn {show_number(step.reward, 10)}{arrival}")
    if problem.noise[outcomes[0]]:
        raise InputError("its reward is noisy, so it cannot be scripted")

    def pick(here: int) -> int:
        if here != state:
            raise InputError(f"the agent is in {problem.states[here]}, not in {step.state}")
        return pair

    return wheel.take_action(timeline, pick, outcomes[0])
