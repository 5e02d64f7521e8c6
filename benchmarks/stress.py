"""Long runs of the window, watching memory: python -m benchmarks.stress [--actions N] [--seed S] [--play MINUTES]"""

import argparse
import faulthandler
import os
import sys
import time
from collections import Counter
from itertools import cycle
from pathlib import Path
from tempfile import mkdtemp

import psutil
from tabulate import tabulate

from benchmarks.support import Rows

_HANG = 150  # seconds in one action
_ACTIONS_A_SEED = 5_000


def measure(arguments: argparse.Namespace) -> Rows:
    """As a part of `python -m benchmarks`."""
    yield from wander(_ACTIONS_A_SEED, 1, float("inf"))


def wander(actions: int, seed: int, minutes: float) -> Rows:
    """Each seed starts with a folder of its own. Faults are printed as they are found."""
    _start_qt()
    from tests.gui.wandering.wanderer import Wanderer

    began, counts, memory = time.monotonic(), Counter[str](), []
    while (left := actions - counts["actions"]) > 0 and (seconds := began + 60 * minutes - time.monotonic()) > 0:
        folder = Path(mkdtemp(prefix="pgrl-stress-"))
        wanderer = Wanderer(seed, folder, lambda fault: print(f"\n{fault}", flush=True))
        wanderer.wander(
            min(left, _ACTIONS_A_SEED), seconds, lambda: faulthandler.dump_traceback_later(_HANG, exit=True)
        )
        counts, seed = counts + wanderer.counts, seed + 1
        memory.append(_megabytes())
        held = f"{memory[-1]} MB; {_in_use()}"
        print(f"{counts['actions']:,} actions, {counts['faults']} faults, {held}; see {folder}", flush=True)
    faulthandler.cancel_dump_traceback_later()
    yield "minutes", f"{(time.monotonic() - began) / 60:.1f}"
    yield from ((name, f"{counts[name]:,}") for name in sorted({*counts, "faults"}))
    yield "MB after each seed", ", ".join(map(str, memory))


def play(minutes: float, speed: float) -> Rows:
    """One run on the cliff, in each layout in turn."""
    application = _start_qt()
    from PySide6.QtCore import QTimer

    from pgrl_core.timeline.opening import open_source
    from pgrl_core.timeline.session import Session
    from pgrl_gui.layouts import LAYOUTS
    from pgrl_gui.window import Window

    session = Session(open_source("cliff-walking", {}))
    window, layouts, memory = Window(session), cycle(LAYOUTS), []
    window.resize(1366, 740)
    window.show()
    window.stage.send(Session.set_speed, speed)
    window.stage.send(Session.toggle_play)

    def each_minute() -> None:
        memory.append(_megabytes())
        held = f"{memory[-1]} MB, of which keyframes are {session.timeline.keyframes.size / 1e6:.0f}; {_in_use()}"
        print(f"minute {len(memory)}: {window.stage.moment.steps:,} steps, {held}", flush=True)
        if len(memory) >= minutes:
            window.close()

    for seconds, work in ((10, lambda: window.use_layout(next(layouts))), (60, each_minute)):
        timer = QTimer(window, interval=1000 * seconds)
        timer.timeout.connect(work)
        timer.start()
    application.exec()
    yield f"steps in {len(memory)} minutes", f"{window.stage.moment.steps:,}"
    yield "MB, every five minutes", ", ".join(map(str, memory[::5]))


def _start_qt():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtCore import qInstallMessageHandler

    from pgrl_gui.launch import create_application

    faulthandler.enable()
    qInstallMessageHandler(lambda _, __, text: "does not support" in text or print(text, file=sys.stderr))
    return create_application()


def _megabytes() -> int:
    return round(psutil.Process().memory_info().rss / 1e6)


def _in_use() -> str:
    """The size of the process also counts what was freed and not given back."""
    heap = psutil.heap_info()
    return (
        f"{(heap.heap_used + heap.mmap_used) / 1e6:.0f} MB of heap in use, {sys.getallocatedblocks():,} small objects"
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.stress", description=__doc__)
    parser.add_argument("--actions", type=int, default=100_000, help="of the random user")
    parser.add_argument("--seed", type=int, default=1, help=f"the first; each takes {_ACTIONS_A_SEED:,} actions")
    parser.add_argument("--minutes", type=float, default=float("inf"), help="stop the random user after so long")
    parser.add_argument("--play", type=int, metavar="MINUTES", help="instead, let one run play for so long")
    parser.add_argument("--speed", type=float, default=float("inf"), help="of that play, in steps a second")
    given = parser.parse_args()
    rows = dict(play(given.play, given.speed) if given.play else wander(given.actions, given.seed, given.minutes))
    print(tabulate(rows.items(), ["stress", "result"], "github"))
    return int(rows.get("faults", "0") != "0")


if __name__ == "__main__":
    sys.exit(main())
