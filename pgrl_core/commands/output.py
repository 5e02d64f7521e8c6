"""Printing results as a table or as JSON."""

import json
import math
from collections.abc import Iterable, Sequence

from tabulate import tabulate

from pgrl_core.numerals import MINUS, show_number


def print_json(result: dict[str, object]) -> None:
    print(json.dumps(_without_nan(result), allow_nan=False))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]], numeric: Iterable[int] = ()) -> None:
    """`numeric` numbers the columns that are aligned to the right."""
    right = set(numeric)
    cells = [[number(cell) if isinstance(cell, float) else printable(str(cell)) for cell in row] for row in rows]
    align = ["right" if column in right else "left" for column in range(len(headers))]
    print(tabulate(cells, [printable(header) for header in headers], disable_numparse=True, colalign=align))


def number(value: float) -> str:
    """With the minus sign that other programs read."""
    return show_number(value, 6).replace(MINUS, "-")


def printable(text: str) -> str:
    """A name from a user's file must not steer the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def _without_nan(value: object) -> object:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: _without_nan(each) for key, each in value.items()}
    return [_without_nan(each) for each in value] if isinstance(value, list | tuple) else value
