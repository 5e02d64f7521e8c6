"""The real window. It needs a display of 1920 × 1080, such as xvfb-run -s "-screen 0 1920x1080x24" gives."""

import os
import statistics
import subprocess
import sys
import time
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.checker import train
from benchmarks.screen import Camera, flat_out, longest_stall, open_window, start_application, wait
from benchmarks.support import Rows, write_maze
from pgrl_gui.launch import FIRST_PROBLEM
from pgrl_gui.layouts import LAYOUTS


def measure(arguments: Namespace) -> Rows:
    launches = [_launch_seconds() for _ in range(4)]
    yield "warm launch to the first picture", f"{min(launches[1:]):.2f} s"
    start_application()
    with TemporaryDirectory() as folder:
        yield from _first_launch(folder)
        mazes = [write_maze(Path(folder), side) for side in (22, 140)]
        for source, algorithm, layouts in (
            ("cliff-walking", "sarsa", [*LAYOUTS]),
            ("short-corridor", "reinforce", ["Overview", "Gradient", "Landscape", "Causality", "Subtracting the mean"]),
            ("slippery-grid", "reinforce", ["Estimators and baselines", "Discounting", "Preset"]),
            ("rock-paper-scissors", "reinforce", ["Rock, paper, scissors"]),
            *(("windy-gridworld", name, ["Overview"]) for name in ("sarsa-lambda", "dyna-q", "value-iteration")),
            ("single-neuron", "neuron", ["The single neuron"]),
            ("cliff-walking", "reinforce", ["Overview"]),
            *((maze, "sarsa", ["Overview"]) for maze in mazes),
        ):
            window, name = open_window(source, algorithm), f"{Path(source).stem}, {algorithm}"
            camera = Camera(window)
            wait(lambda window=window: window.stage.snapshot.compiled)
            yield f"{name}: key to picture", _key_delays(camera)
            for layout in layouts:
                window.use_layout(layout)
                yield f"{name}: flat out, {layout}", flat_out(camera)
            window.close()


def _first_launch(empty_cache: str) -> Rows:
    train("CliffWalking-v1", 200_000, recording := Path(empty_cache, "run.jsonl"))
    with patch.dict(os.environ, PGRL_CACHE_DIR=empty_cache):
        window = open_window(FIRST_PROBLEM, "sarsa")
        stage = window.stage
        wait(lambda: stage.started)
        stall = longest_stall(bool, lambda: stage.snapshot.compiled and stage.analyst.idle)
        yield "longest stall while compiling, on a first launch", stall
        for _ in range(2):
            yield "longest stall on switching the theme", longest_stall(window.switch_theme, lambda: True)
        stall = longest_stall(lambda: window.open_file(str(recording)), lambda: stage.caught_up)
        yield "longest stall on opening a first recording, of 200,000 steps", stall
        window.close()


def _key_delays(camera: Camera) -> str:
    window, delays = camera.window, []
    wait(seconds=0.5)
    for key, move in [(Qt.Key.Key_Right, 1)] * 30 + [(Qt.Key.Key_Left, -1)] * 20:
        goal, began = window.stage.moment.tick + move, time.perf_counter()
        QTest.keyClick(window, key)
        wait(lambda goal=goal: camera.frames[-1][1] == goal, seconds=1)
        delays.append(time.perf_counter() - began)
        wait(seconds=0.037)
    return f"median {statistics.median(delays) * 1e3:.0f} ms, worst {max(delays) * 1e3:.0f} ms"


def _launch_seconds() -> float:
    began = time.time()
    return float(subprocess.check_output([sys.executable, "-m", __name__])) - began


if __name__ == "__main__":  # one launch, which prints the time of its first picture
    application = start_application()
    launched = open_window(FIRST_PROBLEM, "sarsa")
    wait(lambda: launched.stage.started)
    QApplication.processEvents()
    print(time.time())
    launched.close()
