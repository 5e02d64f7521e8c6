"""Getting rules compiled without holding up a window. Run as a module, it compiles the rule on its standard input."""

import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pgrl_core.engine.build import Rule
from pgrl_core.engine.compiler import compiled, compiled_if_ready, is_cached


class BackgroundCompiler:
    """Compiling holds the interpreter's lock for seconds, so another process fills the cache, and a thread loads it."""

    def __init__(self, on_done: Callable[[Exception | None], None]) -> None:
        self._on_done = on_done
        self._asked: set[Rule] = set()
        self._rules: queue.SimpleQueue[Rule | None] = queue.SimpleQueue()
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._starting = threading.Lock()
        self._thread = threading.Thread(target=self._run, name="pgrl compiler")

    def start(self) -> None:
        self._thread.start()

    def request(self, rule: Rule) -> None:
        if rule not in self._asked and not compiled_if_ready(rule):
            self._asked.add(rule)
            self._rules.put(rule)

    def close(self) -> None:
        with self._starting:
            self._closed = True
            if self._process:
                self._process.kill()
        self._rules.put(None)
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        while (rule := self._rules.get()) and not self._closed:
            try:
                if not is_cached(rule):
                    self._fill_cache(rule)
                if not self._closed:
                    compiled(rule)
                    self._on_done(None)
            except Exception as error:
                self._on_done(error)

    def _fill_cache(self, rule: Rule) -> None:
        with self._starting:
            if self._closed:
                return
            self._process = _compiling_process()
        self._process.communicate(pickle.dumps(rule))


def compile_in_parallel(rules: Iterable[Rule]) -> None:
    """Fill the cache, on all cores."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda rule: is_cached(rule) or _compiling_process().communicate(pickle.dumps(rule)), rules))


def _compiling_process() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-m", "pgrl_core.engine.background"],
        cwd=Path(__file__).parents[2],  # not the user's folder, whose files could shadow modules
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


if __name__ == "__main__":
    compiled(pickle.load(sys.stdin.buffer))
