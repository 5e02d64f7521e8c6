"""Matching a recording's states and actions with the cells of its table. Each gives fields of `Observations`."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pgrl_core.arrays import Ints
from pgrl_core.checker.observations import Changes, Steps
from pgrl_core.errors import InputError
from pgrl_core.problems.mdp import Features
from pgrl_core.recorder.tables import ONLY_STATE, name_of

_ALL_ROWS = 2_000  # a larger array keeps only the states that were met


class Numbering(dict[str, int]):
    def __missing__(self, name: str) -> int:
        self[name] = len(self)
        return self[name]


@dataclass
class Names:
    states: list[str]
    actions: list[str]
    lines: Ints  # of each step

    def refuse(self, kind: str, index: int, uses: list[Ints], cause: str) -> InputError:
        line = min(self.lines[column == index].min(initial=self.lines[-1]) for column in uses)
        return InputError(f"line {line}: {kind} {(self.states if kind == 'state' else self.actions)[index]} {cause}")


def _renumbered(steps: Steps, states: Ints, actions: Ints | None = None) -> Steps:
    action = steps.action if actions is None else actions[steps.action]
    return replace(steps, state=states[steps.state], next_state=states[steps.next_state], action=action)


def from_array(table: dict[str, Any], names: Names, steps: Steps, changes: Changes) -> dict[str, Any]:
    *axes, width = table["shape"]
    shape = " × ".join(map(str, table["shape"]))
    listed = table["actions"] or []
    if len(listed) > width:
        raise InputError(f"line 2: the table is {shape}, but its last axis must hold the {len(listed)} actions")
    indexes = all(name.isdecimal() and int(name) < width for name in listed)
    actions = (
        [str(column) for column in range(width)]
        if indexes
        else [*listed, *(f"column {column}" for column in range(len(listed), width))]
    )
    for index, name in enumerate(names.actions):
        if name not in actions:
            cause = f"is not a column of the table, which is {shape}. Name the columns with actions=[...]"
            raise names.refuse("action", index, [steps.action], cause)
    row_count = math.prod(axes)
    rows = np.array([_row(name, axes) for name in names.states])
    needed = np.zeros(len(rows), bool)
    needed[steps.state] = True
    if (lost := needed & (rows < 0)).any():
        cause = (
            f"is not a row of the table, which is {shape}. Rows are states; state= can map an observation to its row"
        )
        raise names.refuse("state", int(lost.argmax()), [steps.state], cause)
    kept = np.arange(row_count) if row_count <= _ALL_ROWS else np.union1d(rows[rows >= 0], changes.cell // width)
    labels = [name_of(np.unravel_index(row, axes) if len(axes) > 1 else row) for row in kept] if axes else [ONLY_STATE]
    outside = np.flatnonzero(rows < 0)
    states = np.searchsorted(kept, rows)
    states[outside] = len(kept) + np.arange(len(outside))
    cells = np.searchsorted(kept, changes.cell // width) * width + changes.cell % width
    return {
        "states": (*labels, *(names.states[index] for index in outside)),
        "actions": tuple(actions),
        "pair_state": np.repeat(np.arange(len(kept)), width),
        "pair_action": np.tile(np.arange(width), len(kept)),
        "before": np.array(table["values"], float).reshape(row_count, width)[kept].ravel(),
        "steps": _renumbered(steps, states, np.array([actions.index(name) for name in names.actions])),
        "changes": Changes(cells, changes.value, changes.step),
    }


def _row(state: str, axes: list[int]) -> int:
    """−1 if the state is no index of these axes."""
    try:
        index = [int(part) for part in state.strip("()").split(",")] if axes else []
        inside = all(-size <= place < size for place, size in zip(index, axes, strict=True))
    except ValueError:
        return -1
    return int(np.ravel_multi_index(index, axes, mode="wrap")) if inside and axes else 0 if inside else -1


def from_mapping(
    cells: list[tuple[int, int, float, int]], names: Names, steps: Steps, changes: Changes
) -> dict[str, Any]:
    """A cell that appears after its pair was taken may have been updated already, so its start is not known."""
    state, action, appeared = (np.array([cell[column] for cell in cells], np.int64) for column in (0, 1, 3))
    before, width = np.array([cell[2] for cell in cells], float), len(names.actions)
    if ONLY_STATE in names.states:
        steps = _renumbered(steps, np.full(len(names.states), names.states.index(ONLY_STATE)))
    grows = not len(cells) or bool(appeared.any())
    taken, first_step = np.unique(steps.state * width + steps.action, return_index=True)
    keys = state * width + action
    if (lost := ~np.isin(taken, keys)).any() and (not grows or (len(cells) and lost.all())):
        step = first_step[lost].min()
        if steps.state[step] in state:
            raise names.refuse(
                "action",
                steps.action[step],
                [steps.action],
                f"is not in the table's row {names.states[steps.state[step]]}",
            )
        cause = "is not in the table. state= can map an observation to the table's key"
        raise names.refuse("state", steps.state[step], [steps.state], cause)
    place = np.minimum(np.searchsorted(taken, keys), len(taken) - 1)
    late = np.flatnonzero((taken[place] == keys) & (first_step[place] < appeared))
    columns = [
        np.concatenate(pair) for pair in zip((late, before[late], appeared[late]), vars(changes).values(), strict=True)
    ]
    before[late] = np.nan
    return {
        "states": tuple(names.states),
        "actions": tuple(names.actions),
        "pair_state": state,
        "pair_action": action,
        "before": before,
        "steps": steps,
        "changes": Changes(*columns).where(np.argsort(columns[2], kind="stable")),
        "grows": grows,
    }


def from_weights(
    table: dict[str, Any],
    cells: list[tuple[int, int, float, int]],
    features: dict[str, dict[str, list[float]]],
    names: Names,
    steps: Steps,
    changes: Changes,
) -> dict[str, Any]:
    before = np.array(table["values"] if table["shape"] else [cell[2] for cell in cells], float)
    actions = Numbering({name: index for index, name in enumerate(names.actions)})
    pairs, rows = [], []
    for state in np.unique(steps.state).tolist():
        if names.states[state] not in features:
            raise names.refuse("state", state, [steps.state], "has no features")
        for action, x in features[names.states[state]].items():
            if len(x) != len(before) or not np.isfinite(x).all():
                cause = f"has {len(x)} features for action {action}, but θ needs {len(before)} finite ones"
                raise names.refuse("state", state, [steps.state], cause)
            pairs.append((state, actions[action]))
            rows.append(x)
    pair_state, pair_action = np.array(pairs).T
    if (lost := ~np.isin(steps.state * len(actions) + steps.action, pair_state * len(actions) + pair_action)).any():
        raise names.refuse("action", steps.action[lost.argmax()], [steps.action], "has no features")
    matrix = np.array(rows, float)
    owner, index = matrix.nonzero()
    first = np.searchsorted(owner, np.arange(len(rows) + 1))
    return {
        "states": tuple(names.states),
        "actions": tuple(actions),
        "pair_state": pair_state,
        "pair_action": pair_action,
        "before": before,
        "steps": steps,
        "changes": changes,
        "features": Features(
            "own", tuple(map(str, range(len(before)))), first, np.ascontiguousarray(index), matrix[owner, index]
        ),
    }
