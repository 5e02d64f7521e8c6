"""Errors whose message is written for the user."""

from collections.abc import Iterable
from difflib import get_close_matches


class PgrlError(Exception):
    """Something that is reported in one message, with no traceback."""


class InputError(PgrlError, ValueError):
    """A bad file, option or argument. The message names the place and the cause."""


class UndefinedError(PgrlError, ArithmeticError):
    """An exact answer that does not exist. The message says why."""


def suggest(word: str, known: Iterable[str]) -> str:
    """The sentence to put after "there is no such thing as `word`"."""
    by_folded = {name.casefold(): name for name in known}
    if close := get_close_matches(word.casefold(), by_folded, n=1):
        return f'Did you mean "{by_folded[close[0]]}"?'
    names = list(by_folded.values())
    return f"Choose from: {', '.join(names[:14])}{', …' if len(names) > 14 else '.'}"
