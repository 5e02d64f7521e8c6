"""Exact analysis on a thread of its own. Asking never waits, and a newer question replaces an older one."""

import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from pgrl_core.errors import PgrlError
from pgrl_core.exact.interruption import on_checkpoint
from pgrl_core.timeline.marks import Mark

Result = TypeVar("Result")

_WORK, _LONGEST_REST = 0.002, 0.05  # seconds; while `gentle`, it rests twice as long as it has worked
_PATIENCE = 0.3  # seconds, before work that nobody wants any more is dropped


class Answer(NamedTuple, Generic[Result]):
    value: Result | None = None  # None while it is being worked out, or if there is none
    reason: str = ""  # why there is none
    current: bool = False  # false if it answers an earlier question


class _Job(NamedTuple):
    function: Callable[..., Any]
    arguments: tuple[Hashable, ...]
    mark: Mark | None = None


class _Dropped(Exception):
    pass


class Analyst:
    """Each asker has a channel, and the channels take turns."""

    def __init__(self) -> None:
        self.version = 0  # goes up with every answer
        self.gentle = False  # whether to leave most of the time to the other threads
        self._queues: dict[str, deque[_Job]] = {}
        self._latest: dict[str, tuple[_Job, Answer[Any]]] = {}
        self._by_mark: WeakKeyDictionary[Mark, dict[Hashable, Answer[Any]]] = WeakKeyDictionary()
        self._doing: tuple[str, _Job, float] | None = None
        self._rested_at = 0.0
        self._closed = False
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._run, name="pgrl analyst")

    def start(self) -> None:
        self._thread.start()

    @property
    def idle(self) -> bool:
        with self._changed:
            return self._doing is None and not any(self._queues.values())

    def latest(self, channel: str, function: Callable[..., Result], *arguments: Hashable) -> Answer[Result]:
        """Until it is ready, the last answer of this function to the same first argument."""
        job = _Job(function, arguments)
        with self._changed:
            answered, answer = self._latest.get(channel, (None, Answer()))
            self._want(channel, [] if answered == job else [job])
        if answered == job:
            return answer
        related = answered is not None and (answered.function, answered.arguments[0]) == (function, arguments[0])
        return answer._replace(current=False) if related else Answer()

    def along(
        self, channel: str, function: Callable[..., Result], marks: Sequence[Mark], *arguments: Hashable
    ) -> list[Answer[Result]]:
        """`function(mark, *arguments)` for each mark. Answers last as long as their marks."""
        key = function, arguments
        nothing: Answer[Result] = Answer()
        with self._changed:
            answers = [self._by_mark.get(mark, {}).get(key, nothing) for mark in marks]
            missing = (mark for mark, answer in zip(marks, answers, strict=True) if answer is nothing)
            self._want(channel, [_Job(function, arguments, mark) for mark in missing])
        return answers

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        if self._thread.is_alive():
            self._thread.join()

    def _want(self, channel: str, jobs: list[_Job]) -> None:
        self._queues[channel] = deque(jobs)
        if jobs:
            self._changed.notify()

    def _run(self) -> None:
        on_checkpoint.set(self._checkpoint)
        while doing := self._next():
            channel, job = doing
            try:
                self._checkpoint()
                arguments = job.arguments if job.mark is None else (job.mark, *job.arguments)
                self._deliver(channel, job, Answer(job.function(*arguments), current=True))
            except _Dropped:
                pass
            except PgrlError as error:
                self._deliver(channel, job, Answer(None, str(error), current=True))
            except Exception as error:
                self._deliver(channel, job, Answer(None, f"not computed, because of a fault in PGRL: {error!r}", True))

    def _next(self) -> tuple[str, _Job] | None:
        with self._changed:
            self._doing = None
            if not any(self._queues.values()):
                self._changed.wait_for(lambda: self._closed or any(self._queues.values()))
                self._rested_at = time.monotonic()
            if self._closed:
                return None
            channel = next(name for name, jobs in self._queues.items() if jobs)
            self._queues[channel] = self._queues.pop(channel)  # to the back of the line
            self._doing = channel, self._queues[channel][0], time.monotonic()
            return self._doing[:2]

    def _deliver(self, channel: str, job: _Job, answer: Answer[Any]) -> None:
        with self._changed:
            if job.mark is None:
                self._latest[channel] = job, answer
            else:
                self._by_mark.setdefault(job.mark, {})[job.function, job.arguments] = answer
            if job in self._queues[channel]:
                self._queues[channel].remove(job)
            self.version += 1

    def _checkpoint(self) -> None:
        now = time.monotonic()
        with self._changed:
            if self._doing and now - self._doing[2] > _PATIENCE:
                channel, job, _ = self._doing
                if self._closed or job not in self._queues[channel]:
                    raise _Dropped
        if self.gentle and now - self._rested_at > _WORK:
            time.sleep(min(2 * (now - self._rested_at), _LONGEST_REST))
            self._rested_at = time.monotonic()
