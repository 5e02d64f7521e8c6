"""Opening the window from the command line."""

import gc
import os
import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING

from pgrl_core.commands.parser import flag, given_settings
from pgrl_core.errors import InputError, PgrlError
from pgrl_core.experiments.file import is_experiment, load
from pgrl_core.lessons.library import is_lesson
from pgrl_core.timeline.opening import open_source
from pgrl_core.timeline.session import Session
from pgrl_gui.main import INTERRUPTED

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from pgrl_core.lessons.lesson_file import Lesson
    from pgrl_gui.window import Window

FIRST_PROBLEM = "slippery-grid"
_GRACE = 0.5  # seconds that the threads get to finish, after Ctrl-C
_LIBRARY = 40  # new modules
# Seconds that the window may wait for another Python thread. Windows waits whole milliseconds, so less would be none.
_SWITCH_INTERVAL = 0.001 if sys.platform == "win32" else 0.0002


def main(arguments: Namespace) -> int:
    options = given_settings(arguments) | ({"algorithm": arguments.algorithm} if arguments.algorithm else {})
    lesson, scene = _lesson(arguments)
    experiment = arguments.source and not lesson and is_experiment(arguments.source)
    if options and (lesson or experiment):
        raise InputError(
            f"{flag(next(iter(options)))}: {'a lesson' if lesson else 'an experiment'} has its own settings"
        )
    if experiment:
        load(arguments.source)  # so that a mistake is reported before any window opens
    session = Session(
        open_source(FIRST_PROBLEM if lesson or experiment else arguments.source or FIRST_PROBLEM, options, flag)
    )

    def opened(window: "Window") -> None:
        window.desk.note(arguments.source or "")
        if lesson:
            window.hall.begin(lesson, (scene, 0))
        if experiment:
            window.open_experiment(arguments.source)
        if arguments.screen:
            window.hall.projector.choose_number(arguments.screen)
        elif arguments.present:
            window.present(True)
        else:
            window.recover()

    return run_window(session, opened)


def run_window(session: Session, opened: Callable[["Window"], object]) -> int:
    application = create_application()

    from PySide6.QtCore import QTimer

    from pgrl_gui.window import Window

    window = Window(session)

    def interrupted(*_: object) -> None:
        """Copies of unsaved work are written first. A thread that is deep in some work is not waited for."""
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        deadline = threading.Timer(_GRACE, os._exit, [INTERRUPTED])
        deadline.daemon = True
        window.closing.connect(lambda: deadline.start())  # after all that were connected before
        QTimer.singleShot(0, lambda: application.exit(INTERRUPTED))  # which works before the loop has begun, too

    signal.signal(signal.SIGINT, interrupted)
    try:
        window.showMaximized()
        opened(window)
        status = application.exec()
    finally:
        window.shut_down()
    if status == INTERRUPTED:
        os._exit(status)  # taking Python apart would need another second
    return status


def _lesson(arguments: Namespace) -> tuple["Lesson | None", int]:
    if not (arguments.source and is_lesson(arguments.source)):
        if arguments.scene:
            raise InputError("--scene: only a lesson has scenes")
        return None, 0
    from pgrl_core.lessons.lesson_file import find_scene
    from pgrl_gui.lecture.card import open_lesson

    lesson = open_lesson(arguments.source)
    return lesson, find_scene(lesson, arguments.scene or "1")


def create_application() -> "QApplication":
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise PgrlError("there is no display to open a window on. The commands in pgrl --help work without one")
    try:
        from PySide6.QtCore import QTimer
        from PySide6.QtWidgets import QApplication
    except ImportError as cause:
        raise PgrlError(f"Qt cannot load ({cause}). The README lists the system libraries that it needs") from None

    application = QApplication(["pgrl"])
    application.setStyle("Fusion")
    sys.setswitchinterval(_SWITCH_INTERVAL)
    gc.disable()  # a collection on another thread could destroy a Qt object there
    collector = QTimer(application, interval=500)
    collector.timeout.connect(_garbage_collector())
    collector.start()
    return application


def _garbage_collector() -> Callable[[], None]:
    """A library brings so many objects that one look at them all takes several frames, so they are set aside."""
    modules = 0

    def collect() -> None:
        nonlocal modules
        if len(sys.modules) > modules + _LIBRARY:
            modules = len(sys.modules)
            gc.freeze()
        _, young_collections, older_collections = gc.get_count()
        gc.collect(0 if young_collections < 10 else 1 if older_collections < 60 else 2)

    return collect
