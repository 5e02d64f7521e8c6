"""Putting a learner's parts into the driver."""

import dis
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from pgrl_core.engine.driver import drive

Drive = Callable[..., None]


@dataclass(frozen=True, eq=False)
class Rule:
    """The driver with some names bound anew: wherever a part calls `learn`, say, it gets `parts["learn"]`."""

    name: str
    parts: Mapping[str, object]
    example: Callable[[], tuple[Any, ...]] | None = None  # arguments to compile for, if not those of a plain machine

    def swap(self, name: str, example: Callable[[], tuple[Any, ...]] | None = None, **parts: object) -> "Rule":
        return Rule(name, {**self.parts, **parts}, example or self.example)


def build(rule: Rule, wrap: Callable[[FunctionType], Any] = lambda part: part) -> FunctionType:
    """A private copy of the driver and of all that it calls, with the rule's parts swapped in and each part wrapped."""
    wrapped: dict[FunctionType, Any] = {}

    def copy(function: Any) -> FunctionType:
        namespace = {**function.__globals__, **rule.parts}
        for name in {op.argval for op in dis.get_instructions(function) if op.opname == "LOAD_GLOBAL"}:
            if isinstance(callee := namespace.get(name), FunctionType):
                if callee not in wrapped:
                    wrapped[callee] = wrap(copy(callee))
                namespace[name] = wrapped[callee]
        twin = FunctionType(function.__code__, namespace)
        twin.__qualname__ = f"{rule.name.replace('-', '_')}.{function.__name__}"
        return twin

    return copy(rule.parts.get("drive", drive))
