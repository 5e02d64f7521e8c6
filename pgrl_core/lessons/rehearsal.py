"""Working a scene through once, into beats. A click then only picks one, so any cue can be taken back."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pgrl_core.engine.build import Rule
from pgrl_core.errors import InputError, PgrlError, UndefinedError
from pgrl_core.files.sheets import split_outside_brackets
from pgrl_core.lab.point import read_estimator
from pgrl_core.lab.presets import presets
from pgrl_core.learners import ALGORITHMS
from pgrl_core.lessons.lesson_file import Lesson
from pgrl_core.lessons.moves import REVEAL, read_move
from pgrl_core.lessons.questions import Question, question_of
from pgrl_core.lessons.schema import Cue, Scene
from pgrl_core.lessons.seen import Seen, Staging
from pgrl_core.lessons.setting_up import preset_of, timeline_of
from pgrl_core.lessons.template import fill, holds
from pgrl_core.lessons.typesetting import Typeset, typeset
from pgrl_core.lessons.what_if import change
from pgrl_core.notation.terms import Target
from pgrl_core.settings.parameter import normal_name
from pgrl_core.timeline.opening import Opened, options_of
from pgrl_core.timeline.session import Session
from pgrl_core.timeline.versions import Version


class Formula(NamedTuple):
    """A line of a derivation."""

    picture: Typeset
    template: str  # of its value
    value: str = ""
    shown: bool = False


@dataclass(frozen=True, eq=False)
class Beat:
    """How things stand after a cue. Its timeline is never moved, only copied."""

    version: Version
    line: int | None
    plays_from: int | None  # a tick, if the way here is to be watched
    staging: Staging
    caption: str  # if it is empty, the step is narrated
    notes: str
    formulas: tuple[Formula, ...]  # of the whole scene, so that none moves when the next appears
    question: Question | None = None
    revealed: bool = False
    false_claims: tuple[str, ...] = ()

    @property
    def tick(self) -> int:
        return self.version.timeline.tick


class _Run:
    """A scene's run, as its cues move it."""

    def __init__(self, scene: Scene, folder: Path, compiles: bool = False) -> None:
        self._scene, self._folder, self._compiles = scene, folder, compiles
        self.session = Session(Opened(timeline_of(scene, folder)))

    def take(self, cue: Cue) -> int | None:
        """Gives the tick from which it plays, if it does."""
        session, plays_from = self.session, None
        self._keeping_script(lambda: change(session, cue.set))
        for move in map(read_move, cue.do):
            plays_from = None if move.form in ("restart", "rewind") else plays_from
            plays_from = session.timeline.tick if move.plays and plays_from is None else plays_from
            self._keeping_script(partial(move.make, session, self._compiles))
        return plays_from if plays_from is not None and plays_from < session.timeline.tick else None

    def frozen(self) -> Version:
        """Without the future, which a chart would give away."""
        timeline = self.session.timeline
        return self.session.versions.present._replace(timeline=timeline.branch(timeline.script))

    def _keeping_script(self, act: Callable[[], object]) -> None:
        """A run that starts again takes the scene's own steps again."""
        session, scene, before = self.session, self._scene, self.session.timeline
        act()
        timeline = session.timeline
        if (
            timeline is not before
            and timeline.last_tick == 0
            and timeline.problem.known
            and (scene.steps or scene.interventions)
        ):
            again = scene.model_copy(update={"settings": options_of(timeline.settings), "seed": None})
            session.take_up(session.versions.present._replace(timeline=timeline_of(again, self._folder)))


def rules_needed(scene: Scene) -> list[Rule]:
    """Compiled, for a preset's many runs. One run can do without."""
    preset = presets().get(normal_name(scene.preset or ""))
    return [ALGORITHMS[preset.settings_of(each).algorithm].rule for each in preset.variants] if preset else []


def rehearse(lesson: Lesson, index: int, compiles: bool = False) -> tuple[Beat, ...]:
    beats: list[Beat] = []
    try:
        _rehearse(lesson.scenes[index], lesson.folder, beats, compiles)
    except PgrlError as cause:
        place = lesson.scene_name(index) + f", cue {len(beats)}" * bool(beats)
        raise InputError(f"{place}: {'a fact is ' * isinstance(cause, UndefinedError)}{cause}") from None
    return tuple(beats)


def what_if(lesson: Lesson, index: int, cue: int, options: tuple[tuple[str, str], ...]) -> Beat:
    """The scene up to this cue with other settings, and without its words, which may no longer be true."""
    scene, changed = lesson.scenes[index], dict(options)
    run = _Run(scene, lesson.folder)
    run.take(Cue(set={**changed}))
    for each in scene.all_cues[: cue + 1]:
        run.take(each.model_copy(update={"set": {k: x for k, x in each.set.items() if k not in changed}}))
    return Beat(run.frozen(), run.session.line, None, Staging(), "", "", ())


def _rehearse(scene: Scene, folder: Path, beats: list[Beat], compiles: bool) -> None:
    run = _Run(scene, folder, compiles)
    session = run.session
    staging, caption, notes = Staging(preset=preset_of(scene)), "", ""
    formulas = [Formula(typeset(cue.formula), cue.value) for cue in scene.all_cues if cue.formula is not None]
    shown = 0
    for number, cue in enumerate(scene.all_cues):
        before = session.snapshot().moment
        plays_from = run.take(cue)
        snapshot = session.snapshot()
        staging = _staging(cue, Seen(snapshot, staging))
        seen = Seen(snapshot, staging)
        if cue.caption is not None or snapshot.moment is not before or REVEAL in cue.do:
            caption = fill(cue.caption or "", seen)
        notes = notes if cue.notes is None else fill(cue.notes, seen)
        shown += cue.formula is not None
        lines = [each._replace(value=fill(each.template, seen), shown=True) for each in formulas[:shown]]
        question = question_of(scene.all_cues[number - 1], seen) if REVEAL in cue.do else None
        if question:
            beats[-1] = replace(beats[-1], question=question)
        false = tuple(f"{claim}, which is {fill(claim, seen)}" for claim in cue.claims if not holds(claim, seen))
        beat = Beat(run.frozen(), session.line, plays_from, staging, caption, notes, (*lines, *formulas[shown:]))
        beats.append(replace(beat, question=question, revealed=bool(question), false_claims=false))


def _staging(cue: Cue, seen: Seen) -> Staging:
    given = {key: x for key in ("views", "table", "b", "dependence", "terms") if (x := getattr(cue, key)) is not None}
    if cue.estimators is not None:
        given["estimators"] = tuple(map(read_estimator, cue.estimators))
    if cue.select is not None:
        given["selection"] = _selection(cue.select, seen) if cue.select else None
    return replace(seen.staging, **given)


def _selection(typed: str, seen: Seen) -> Target:
    parts = split_outside_brackets(typed)
    if len(parts) == 1 or typed in seen.problem.states:
        if seen.problem.terminal[state := seen.state(typed)]:
            raise InputError(f"select: {typed} is terminal")
        return Target(state)
    pair = seen.pair(*parts)
    return Target(int(seen.problem.pair_state[pair]), pair)
