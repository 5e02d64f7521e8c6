"""θ for a problem: a table by state and action, or a list of features."""

import math
from pathlib import Path

from pgrl_core.checker.typed import Names
from pgrl_core.errors import InputError, suggest
from pgrl_core.files.sheets import Numbers, is_number, read_source, rows_of
from pgrl_core.files.table_file import read_table
from pgrl_core.problems.mdp import Problem


def read_theta(path: Path, problem: Problem) -> dict[str, object]:
    source, features = read_source(path), problem.features

    def known(name: str, names: tuple[str, ...], kind: str) -> str:
        if (index := Names(names, exact=True).find(name)) is not None:
            return names[index]
        if path.suffix.casefold() == ".npy" and name.isdecimal() and int(name) < len(names):
            return names[int(name)]
        raise InputError(f'{path}: there is no {kind} "{name}". {suggest(name, names)}')

    if features.kind == "pair":
        values = read_table(source, problem.actions).values
        states, actions = ({key[side]: "" for key in values} for side in (0, 1))
        states, actions = (
            {n: known(n, names, kind) for n in used}
            for used, names, kind in ((states, problem.states, "state"), (actions, problem.actions, "action"))
        )
        theta: dict[str, dict[str, float]] = {}
        for (state, action), value in values.items():
            if not math.isfinite(value):
                raise InputError(f"{path}: ({state}, {action}) is {value}, but θ must be finite")
            theta.setdefault(states[state], {})[actions[action]] = value
        return dict(theta)
    rows = [row.cells for row in rows_of(source) if len(row.cells) > 1 or len(features.names) == 1]
    if (
        len(rows) == 2
        and not any(map(is_number, rows[0][-2:]))
        and all(map(is_number, rows[1][-len(features.names) :]))
    ):
        entries = list(zip(rows[0], rows[1], strict=False))[-len(features.names) :]
    else:
        entries = [(row[-2], row[-1]) for row in rows if len(row) > 1 and (is_number(row[-1]) or row is not rows[0])]
    if not entries or len({name for name, _ in entries}) < len(entries):
        raise InputError(
            f"{path}: θ has one number for each of {', '.join(features.names[:8])}. Give rows of feature, value"
        )
    numbers = Numbers.of(source, (typed for _, typed in entries))
    return {known(name, features.names, "feature"): numbers.read(typed, name) for name, typed in entries}
