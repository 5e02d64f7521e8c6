"""Cutting work into slices of about equal time."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Pace:
    """Learns how many ticks fit into a slice. A tick takes from nanoseconds to milliseconds."""

    def __init__(self, seconds: float, first_guess: int = 16) -> None:
        self._seconds = seconds
        self._ticks = first_guess

    @contextmanager
    def slice(self, at_most: float = math.inf) -> Iterator[int]:
        """Gives the number of ticks to make, and times them."""
        ticks = int(min(self._ticks, at_most))
        began = time.perf_counter()
        yield ticks
        taken = time.perf_counter() - began
        self._ticks = max(1, int(ticks * min(4.0, self._seconds / max(taken, 1e-9))))
