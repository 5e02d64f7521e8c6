"""Lets a thread rest during a long calculation, or give it up."""

from collections.abc import Callable
from contextvars import ContextVar

on_checkpoint: ContextVar[Callable[[], None]] = ContextVar("on_checkpoint", default=lambda: None)


def checkpoint() -> None:
    """Calls what this thread has put into `on_checkpoint`, which may sleep or raise."""
    on_checkpoint.get()()
