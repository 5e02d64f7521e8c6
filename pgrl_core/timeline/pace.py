"""Cutting work into slices of about equal time."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Pace:
    """Learns how many ticks fit into a slice. A tick takes from nanoseconds to milliseconds."""

    def __init__(self, seconds: float, first_guess: int = 16) -> None:
        self._seconds = seconds
        self._ticks = first_guess

    @contextmanager
    def slice(self, ticks_made: Callable[[], int], at_most: float = math.inf) -> Iterator[int]:
        """Gives the number of ticks to make, and times those that are made, since work may stop early."""
        before, began = ticks_made(), time.perf_counter()
        yield int(min(self._ticks, at_most))
        taken = time.perf_counter() - began
        self._ticks = max(1, int(abs(ticks_made() - before) * min(4.0, self._seconds / max(taken, 1e-9))))
