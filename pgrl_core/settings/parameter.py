"""Declaring a setting, and reading what is typed for it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from pgrl_core.errors import InputError, suggest
from pgrl_core.numerals import parse_number, show_number
from pgrl_core.settings import Settings, Value

Place = Callable[[str], str]  # how a message names the place where a setting was given


@dataclass(frozen=True)
class Parameter:
    """A named choice, a number between limits, or either."""

    name: str
    label: str
    help: str
    symbol: str = ""
    choices: Mapping[str, str] = field(default_factory=dict)
    limits: tuple[float, float] | None = None
    whole: bool = False
    stops: tuple[float, ...] = ()  # the positions of its slider
    applies: Literal["now", "next episode", "restart"] = "now"
    main: bool = True  # the others are folded away
    matters: Callable[[Settings], bool] = lambda settings: True  # beside the other settings

    def read(self, typed: object, place: Place = str) -> Value:
        """The value that was meant, or an InputError."""
        try:
            return self._parse(typed)
        except ValueError as cause:
            raise InputError(f"{place(self.name)}: {cause}") from None

    def number(self, typed: object, place: Place = str) -> float:
        return float(self.read(typed, place))

    def _parse(self, typed: object) -> Value:
        if isinstance(typed, str) and (name := normal_name(typed)) in self.choices:
            return name
        try:
            if self.limits is None:
                raise ValueError
            number = parse_number(typed, self.whole)
        except ValueError:
            if self.choices:
                raise ValueError(f'there is no "{typed}". {suggest(str(typed), self.choices)}') from None
            raise
        low, high = self.limits
        if not low <= number <= high or (self.whole and math.isfinite(number) and not number.is_integer()):
            kind = "a whole number" if self.whole else "a number"
            span = f"from {low:,} up, or inf" if math.isinf(high) else f"from {low:,} to {high:,}"
            raise ValueError(f"must be {kind} {span}, not {show_number(number, 12)}")
        return int(number) if self.whole and math.isfinite(number) else number


def normal_name(typed: str) -> str:
    """ "Expected SARSA" and "expected_sarsa" are both "expected-sarsa"."""
    return "-".join(typed.casefold().replace("_", " ").split())


def show_value(value: Value) -> str:
    return value if isinstance(value, str) else show_number(value, 15)
