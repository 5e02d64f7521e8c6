"""Opening the real window, and watching it paint."""

import math
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEvent, QEventLoop, QObject, QSettings, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from pgrl_core.timeline.opening import open_source
from pgrl_core.timeline.session import Session
from pgrl_gui.launch import create_application
from pgrl_gui.window import Window

_SECONDS = 3
_PREFERENCES = TemporaryDirectory()


def start_application() -> QApplication:
    """With preferences that are not the user's."""
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, _PREFERENCES.name)
    return create_application()


class Camera(QObject):
    """Notes when the world, or else the timeline, is painted, and at which tick."""

    def __init__(self, window: Window, subjects: list[QWidget] | None = None) -> None:
        super().__init__(window)
        self.window = window
        self.frames: list[tuple[float, int]] = []
        self.subjects = subjects or [window.board.docks["World"].view.viewport(), window.transport.scrubber]
        for subject in self.subjects:
            subject.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and watched is next(filter(QWidget.isVisible, self.subjects), None):
            self.frames.append((time.perf_counter(), self.window.stage.moment.tick))
        return False


def open_window(source: str | Path, algorithm: str) -> Window:
    window = Window(Session(open_source(source, {"algorithm": algorithm})))
    window.setGeometry(0, 0, 1920, 1080)
    window.show()
    window.activateWindow()
    return window


def wait(done: Callable[[], object] = bool, seconds: float = 60) -> None:
    loop, timer, end = QEventLoop(), QTimer(interval=2), time.perf_counter() + seconds
    timer.timeout.connect(lambda: (done() or time.perf_counter() > end) and loop.quit())
    timer.start()
    loop.exec()


def longest_stall(act: Callable[[], object], done: Callable[[], object]) -> str:
    beats = [time.perf_counter()]
    act()
    wait(lambda: beats.append(time.perf_counter()) or done())
    longest = max(later - earlier for earlier, later in pairwise(beats))
    return f"{longest * 1e3:.0f} ms in {beats[-1] - beats[0]:.1f} s"


def flat_out(camera: Camera) -> str:
    stage = camera.window.stage
    stage.send(Session.set_speed, math.inf)
    stage.send(Session.toggle_play)
    wait(seconds=1)
    camera.frames.clear()
    wait(seconds=_SECONDS)
    frames = camera.frames[:]
    stage.send(Session.pause)
    longest = max(later[0] - earlier[0] for earlier, later in pairwise(frames))
    speed = (frames[-1][1] - frames[0][1]) / _SECONDS / 1e6
    return f"{len(frames) / _SECONDS:.0f} frames/s, longest {longest * 1e3:.0f} ms, {speed:.0f} M steps/s"
