"""Everything that a lesson can put in braces. A fact is a function of what is seen, and of words from the lesson."""

import inspect
from collections.abc import Callable
from functools import partial
from types import ModuleType

from pgrl_core.errors import InputError
from pgrl_core.lessons.facts import gradients, neuron, plain, run
from pgrl_core.lessons.seen import Fact, Seen
from pgrl_core.settings.catalogue import PARAMETERS

__all__ = ["FACTS", "Fact", "Seen"]


def _call(function: Callable[..., Fact], seen: Seen, *words: str) -> Fact:
    try:
        inspect.signature(function).bind(seen, *words)
    except TypeError:
        wanted = list(inspect.signature(function).parameters)[1:]
        raise InputError(f"this takes {', '.join(wanted) or 'nothing'} in brackets") from None
    return function(seen, *words)


def _setting(name: str) -> Callable[[Seen], Fact]:
    return lambda seen: getattr(seen.snapshot.settings, name)


def _public(module: ModuleType) -> dict[str, Callable[..., Fact]]:
    functions = inspect.getmembers(module, inspect.isfunction)
    return {name: each for name, each in functions if each.__module__ == module.__name__ and name[0] != "_"}


OWN_FACTS = _public(run) | _public(gradients) | _public(neuron) | _public(plain)
FACTS: dict[str, Callable[..., Fact]] = {
    name: partial(_call, function)
    for name, function in ({key: _setting(key) for key in PARAMETERS} | OWN_FACTS).items()
}
