"""pgrl export. Whatever the source, it becomes a lesson, which a studio poses."""

import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QApplication
from tqdm import tqdm

from pgrl_core import experiments
from pgrl_core.commands.output import print_json, printable
from pgrl_core.commands.parser import flag, given_settings
from pgrl_core.errors import InputError, named
from pgrl_core.experiments.file import is_experiment
from pgrl_core.export.worksheet import make_worksheet
from pgrl_core.files.saving import require_writable, write_bytes
from pgrl_core.lessons.lesson_file import Lesson, find_scene
from pgrl_core.lessons.library import is_lesson
from pgrl_core.lessons.moves import finish, read_move
from pgrl_core.lessons.seen import Seen, Staging, find
from pgrl_core.lessons.stretch import stretch_of
from pgrl_core.settings.catalogue import PARAMETERS
from pgrl_core.settings.parameter import Parameter
from pgrl_core.timeline.opening import open_source
from pgrl_core.timeline.session import Session
from pgrl_gui.experiments.figure import finished_figure
from pgrl_gui.export.animation import Progress, as_gif
from pgrl_gui.export.figures import FIGURE_ENDINGS, save_figure
from pgrl_gui.export.printing import save_worksheet
from pgrl_gui.export.studio import Studio
from pgrl_gui.export.view_data import DATA_ENDINGS, has_data, save_data
from pgrl_gui.export.web_page import as_html
from pgrl_gui.layouts import slide_views
from pgrl_gui.lecture.card import SLIDE_VIEWS, open_lesson
from pgrl_gui.theme import THEMES, apply_palette, for_projector

MOVING_ENDINGS = (".gif", ".html", ".htm")
ENDINGS = (*FIGURE_ENDINGS, *MOVING_ENDINGS, *DATA_ENDINGS)
WORKSHEET, DEFAULT_STEPS = "worksheet", 30
_COUNT = Parameter("count", "", "", limits=(0, 10**9), whole=True)
_FIGURE = QSize(800, 500)  # of an experiment, before it is magnified
_SIDES = range(200, 8_001)
_OF_A_RUN, _OF_A_LESSON = ("at_episode", "at_step", "steps", "episodes"), ("scene", "cue")


def main(arguments: Namespace) -> int:
    path = Path(arguments.output)
    if path.suffix.casefold() not in ENDINGS:
        raise InputError(f"{path}: the name must end in {', '.join(ENDINGS)}")
    if path.resolve() == Path(arguments.source).resolve():
        raise InputError(f"{path}: this is the source itself")
    require_writable(path)
    if not QApplication.instance():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        QApplication(["pgrl"]).setStyle("Fusion")
    if arguments.source.casefold() == WORKSHEET:
        written = _worksheet(arguments, path)
    else:
        written = (_experiment if is_experiment(arguments.source) else _export)(arguments, path)
    if arguments.json:
        print_json({"files": [*map(str, written)]})
    elif not arguments.progress:
        print("Wrote", " and ".join(printable(str(each)) for each in written))
    return 0


def _worksheet(arguments: Namespace, path: Path) -> list[Path]:
    given = given_settings(arguments)
    _refuse(
        arguments,
        {*PARAMETERS, *_OF_A_RUN, *_OF_A_LESSON, "view", "algorithm"} - {"seed", "n", "alpha", "gamma"},
        "a worksheet",
    )
    numbers = {name: PARAMETERS[name].number(typed, flag) for name, typed in given.items()}
    return save_worksheet(make_worksheet(int(numbers.pop("seed", 0)), **numbers), path)


def _experiment(arguments: Namespace, path: Path) -> list[Path]:
    _refuse(arguments, {*PARAMETERS, *_OF_A_RUN, *_OF_A_LESSON, "view", "algorithm"}, "an experiment")
    if path.suffix.casefold() not in (*FIGURE_ENDINGS, ".csv"):
        raise InputError(f"{path}: for an experiment, the name must end in {', '.join(FIGURE_ENDINGS)} or .csv")
    size, experiment = _size(arguments.size or "1920x1080"), experiments.load(arguments.source)
    with tqdm(total=experiment.total_episodes, unit=" episodes", unit_scale=True, disable=None, leave=False) as bar:
        results = experiments.run(experiment, progress=bar.update)
    if path.suffix.casefold() == ".csv":
        experiments.write_csv(results, path)
    else:
        apply_palette(theme := THEMES[arguments.theme])
        laid_out = size.scaled(_FIGURE, Qt.AspectRatioMode.KeepAspectRatioByExpanding)
        save_figure(finished_figure(results, theme=theme, size=(laid_out.width(), laid_out.height())), path, size)
    return [path]


def _export(arguments: Namespace, path: Path) -> list[Path]:
    ending, of_lesson = path.suffix.casefold(), is_lesson(arguments.source)
    views = tuple(dict.fromkeys(SLIDE_VIEWS[find(each, SLIDE_VIEWS, "view")] for each in arguments.view or ()))
    if len(views) > (1 if ending in DATA_ENDINGS else 3):
        raise InputError(f"--view: this kind of file takes {'one view' if ending in DATA_ENDINGS else 'at most three'}")
    _refuse(
        arguments,
        {*_OF_A_RUN, *PARAMETERS, "algorithm"} if of_lesson else {*_OF_A_LESSON},
        "a lesson" if of_lesson else "a run",
    )
    if not views and not of_lesson and ending in DATA_ENDINGS:
        views = ("Table",) if ending == ".csv" else ("Update",)
    lesson = open_lesson(arguments.source) if of_lesson else _stretch(arguments, ending in MOVING_ENDINGS, views)
    with named("--scene"):
        scene = find_scene(lesson, arguments.scene or "1")
    theme = for_projector(THEMES[arguments.theme])
    apply_palette(theme)
    bare = bool(views) and ending not in MOVING_ENDINGS
    with Studio(
        lesson, theme, _size(arguments.size or ("960x540" if ending == ".gif" else "1920x1080")), views, bare
    ) as studio:
        if ending in MOVING_ENDINGS:
            scenes = [scene] if arguments.scene else range(len(lesson.scenes))
            with _progress(arguments.progress) as progress:
                write_bytes(
                    path, as_gif(studio, scene, progress) if ending == ".gif" else as_html(studio, scenes, progress)
                )
            return [path]
        slide = studio.pose(scene, _cue(arguments.cue, len(lesson.scenes[scene].cues)))
        if ending in FIGURE_ENDINGS:
            save_figure(slide, path, studio.size)
        else:
            shown = [dock.view for dock in slide.shown_docks]
            first = [each for each in shown if each.accessibleName() == "Update" and ending == ".tex"]
            save_data(next(filter(has_data, first + shown), shown[0]), path)
    return [path]


def _stretch(arguments: Namespace, moving: bool, views: tuple[str, ...]) -> Lesson:
    """A still picture is of the stretch's end."""
    options = given_settings(arguments) | ({"algorithm": arguments.algorithm} if arguments.algorithm else {})
    episode, step, steps, episodes = (
        None
        if (typed := getattr(arguments, name)) is None
        else int(_COUNT.number(typed, lambda _, name=name: flag(name)))  # type: ignore[misc]
        for name in _OF_A_RUN
    )
    if steps is not None and episodes is not None:
        raise InputError("--steps: give the stretch in steps or in episodes, not both")
    session = Session(open_source(arguments.source, options, flag))
    finish(session, compiles=True)
    if episode is not None or step is not None:
        read_move(f"go to episode {episode or 0}").make(session, compiles=True)
        read_move(f"step {step or 0}").make(session, compiles=True)
    if not moving:
        finished = session.timeline.episodes
        read_move(f"go to episode {finished + episodes}" if episodes else f"step {steps or 0}").make(
            session, compiles=True
        )
    snapshot = session.snapshot()
    seen = Seen(snapshot, Staging(views or slide_views("", snapshot.moment)))
    return (
        stretch_of(seen, DEFAULT_STEPS if steps is None and not episodes else steps or 0, episodes or 0)
        if moving
        else stretch_of(seen)
    )


def _refuse(arguments: Namespace, names: set[str], source: str) -> None:
    for name in sorted(names):
        if getattr(arguments, name) is not None:
            raise InputError(f"{flag(name)}: {source} has no use for this")


def _cue(typed: str | None, last: int) -> int:
    if typed is not None and typed.casefold() == "last":
        return last
    if not (typed or "0").isdecimal() or int(typed or 0) > last:
        raise InputError(f'--cue: must be from 0 to {last} in this scene, or "last"')
    return int(typed or 0)


def _size(typed: str) -> QSize:
    sides = re.fullmatch(r"\s*(\d{1,5})\s*[x×X*]\s*(\d{1,5})\s*", typed)
    if sides is None or not all(int(side) in _SIDES for side in sides.groups()):
        raise InputError(f"--size: must be like 1920x1080, with each side from {_SIDES[0]} to {_SIDES[-1]:,}")
    return QSize(*map(int, sides.groups()))


@contextmanager
def _progress(in_lines: bool) -> Iterator[Progress]:
    """For the window, which runs this command, or else for a terminal."""
    with tqdm(unit="picture", leave=False, disable=None, file=sys.stderr) as bar:

        def report(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)
            if in_lines:
                print(done, total, flush=True)

        yield report
