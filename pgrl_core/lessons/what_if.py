"""Settings as they are typed in a lecture: "n = 8, α 0.1"."""

import re
from collections.abc import Mapping

from pgrl_core.errors import InputError, suggest
from pgrl_core.learners import ALGORITHMS, find_algorithm
from pgrl_core.settings.catalogue import PARAMETERS
from pgrl_core.settings.parameter import normal_name
from pgrl_core.timeline.session import Session

_BETWEEN = re.compile(r"\s*(?:;|,(?!\d)|\band\b)\s*")
_OPTION = re.compile(r"(.+?)\s*(?:[=:]|\bis\b)\s*(.+)|(\S+)\s+(.+)")


def read_options(typed: str) -> tuple[tuple[str, str], ...]:
    symbols = {each.symbol: name for name, each in reversed(PARAMETERS.items()) if each.symbol}
    options = []
    for part in filter(None, _BETWEEN.split(re.sub(r"(?i)^\s*what if\b|\?\s*$", "", typed).strip())):
        if normal_name(part) in ALGORITHMS:
            part = f"algorithm = {part}"
        if (match := _OPTION.fullmatch(part)) is None:
            raise InputError(f'"{part[:30]}" needs a name and a value, as in n = 8')
        key, value = filter(None, match.groups())
        name = symbols.get(key) or normal_name(key).replace("-", "_")
        if name not in ("algorithm", *PARAMETERS):
            raise InputError(f'There is no setting "{key[:30]}". {suggest(name, ["algorithm", *PARAMETERS])}')
        options.append((name, value))
    if not options:
        raise InputError("Type a setting and its value, as in n = 8")
    return tuple(options)


def change(session: Session, options: Mapping[str, object]) -> None:
    """As `Session.change`, but the algorithm may change too."""
    rest = {normal_name(key).replace("-", "_"): value for key, value in options.items()}
    if "algorithm" in rest:
        session.choose_algorithm(find_algorithm(str(rest.pop("algorithm")), "algorithm").name)
    if rest:
        session.change(rest)
