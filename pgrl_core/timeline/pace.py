"""Cutting work into slices of about equal time."""

import time
from collections.abc import Iterator
from contextlib import contextmanager


class Pace:
    """Learns how many ticks fit into a slice. A tick takes from nanoseconds to milliseconds."""

    def __init__(self, seconds: float, first_guess: int = 1) -> None:
        self._seconds = seconds
        self._ticks = first_guess

    @contextmanager
    def slice(self) -> Iterator[int]:
        """Gives the number of ticks to make, and times them."""
        began = time.perf_counter()
        yield self._ticks
        taken = time.perf_counter() - began
        self._ticks = max(1, int(self._ticks * min(4.0, self._seconds / max(taken, 1e-9))))
