"""Getting rules compiled without holding up a window."""

import os
import queue
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

from pgrl_core.engine.build import Rule
from pgrl_core.engine.compiler import compiled, compiled_if_ready
from pgrl_core.exact.interruption import on_checkpoint


class _Closed(Exception):
    pass


class BackgroundCompiler:
    """One rule at a time, in the order asked."""

    def __init__(self, on_done: Callable[[Exception | None], None]) -> None:
        self._on_done = on_done
        self._asked: set[Rule] = set()
        self._rules: queue.SimpleQueue[Rule | None] = queue.SimpleQueue()
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="pgrl compiler")

    def start(self) -> None:
        self._thread.start()

    def request(self, rule: Rule) -> None:
        if rule not in self._asked and not compiled_if_ready(rule):
            self._asked.add(rule)
            self._rules.put(rule)

    def close(self) -> None:
        self._closed = True
        self._rules.put(None)
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        on_checkpoint.set(self._stop_if_closed)
        while (rule := self._rules.get()) and not self._closed:
            try:
                compiled(rule)
                self._on_done(None)
            except _Closed:
                return
            except Exception as error:
                self._on_done(error)

    def _stop_if_closed(self) -> None:
        if self._closed:
            raise _Closed


def compile_in_parallel(rules: Iterable[Rule]) -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(compiled, rules))
