"""Looking at a student's table, whatever it is made of, and saying what changed since the last look."""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from numbers import Integral, Real
from typing import Any

import numpy as np

from pgrl_core.arrays import Floats, Ints
from pgrl_core.errors import InputError

MAX_CELLS = 2_000_000
ONLY_STATE = "any"  # of a table that has one row for all states
Path = tuple[Any, ...]


def name_of(key: object) -> str:
    """The same for keys that would find the same entry, such as 1, True and numpy's 1."""
    if type(key) is str:
        return key
    if isinstance(key, np.ndarray | np.generic):
        key = key.tolist()
    if isinstance(key, tuple | list):
        return "(" + ", ".join(map(name_of, key)) + ")"
    if isinstance(key, Integral) or (isinstance(key, float) and key.is_integer()):
        return str(int(key))
    return str(key)


def present_value(source: Any) -> Any:
    table = source() if callable(source) else source
    return table.detach().cpu().numpy() if hasattr(table, "detach") else table


class WatchedTable:
    """Its cells are numbered as they first appear. `declare` writes a line of the recording."""

    def __init__(self, source: Any, about: dict[str, object], declare: Callable[[list[object]], None]) -> None:
        self.source = source
        self._about, self._declare = about, declare
        self._shape: tuple[int, ...] | None = None
        self._live: tuple[Floats, Ints] | None = None  # views of an array, which follow its changes
        self._keys: list[Any] | None = None
        self._cells: dict[Path, int] = {}
        self._cell_at = np.zeros(0, np.int64)  # for each place in the flattened table
        self._bits = np.zeros(0, np.int64)  # by place; NaN equals itself here

    def changes(self) -> list[float]:
        """Cell, value, cell, value, …"""
        values, bits = self._live or self._look()
        changed: list[float] = []
        for place in (bits != self._bits).nonzero()[0].tolist():
            self._bits[place] = bits[place]
            changed += place if self._shape else int(self._cell_at[place]), values.item(place)
        return changed

    def _look(self) -> tuple[Floats, Ints]:
        table = present_value(self.source)
        try:
            values = self._look_at_mapping(table) if _is_ragged(table) else self._look_at_array(table)
        except InputError:
            raise
        except (TypeError, ValueError) as cause:
            raise InputError(f"the table must hold only numbers, in an array, lists or dicts ({cause})") from None
        if table is self.source and isinstance(table, np.ndarray) and np.shares_memory(table, values):
            self._live = values, values.view(np.int64)
        return values, values.view(np.int64)

    def _look_at_array(self, table: Any) -> Floats:
        array = np.asarray(table, np.float64)
        values = array.ravel()
        if array.shape != self._shape:
            if not 0 < array.size <= MAX_CELLS or array.ndim == 0:
                raise InputError(f"the table has shape {array.shape}; it needs from 1 to {MAX_CELLS:,} entries")
            self._begin(table, array.shape, values.tolist())
            self._bits = values.view(np.int64).copy()
        return values

    def _look_at_mapping(self, table: Any) -> Floats:
        values, keys = _leaves(table), list(table) if isinstance(table, Mapping) else list(range(len(table)))
        if keys == self._keys and len(values) == len(self._bits):
            return values
        if len(values) > MAX_CELLS:
            raise InputError(f"the table has more than the limit of {MAX_CELLS:,} entries")
        known = len(self._keys or ())
        added = [path for key in keys[known:] for path in _paths(table[key], (key,))]
        kept = len(self._bits) if keys[:known] == self._keys and len(self._bits) + len(added) == len(values) else 0
        paths = added if kept else list(_paths(table, ()))
        if self._keys is None or not (kept or self._cells.keys() <= set(paths)):
            self._begin(table, None, [])
        bits = np.empty(len(self._cells) + len(paths), np.int64)
        bits[self._cell_at] = self._bits
        new = []
        for path, value in zip(paths, values[kept:].tolist(), strict=True):
            if path not in self._cells:
                self._cells[path] = cell = len(self._cells)
                bits[cell] = np.float64(value).view(np.int64)
                new.append([*_state_and_action(path), value])
        self._cell_at = np.concatenate([self._cell_at[:kept], np.array([self._cells[p] for p in paths], np.int64)])
        self._keys, self._bits = keys, bits[self._cell_at]
        self._declare(["cells", new, _number_type(table)])
        return values

    def _begin(self, table: Any, shape: tuple[int, ...] | None, values: list[float]) -> None:
        self._shape, self._keys, self._cells = shape, None, {}
        self._cell_at, self._bits = np.zeros(0, np.int64), np.zeros(0, np.int64)
        self._declare(["table", {**self._about, "shape": shape, "type": _number_type(table), "values": values}])


def _is_ragged(table: Any) -> bool:
    if isinstance(table, np.ndarray):
        return False
    if isinstance(table, list | tuple) and table and not isinstance(table[0], Real):
        return isinstance(table[0], Mapping) or len(set(map(len, table))) > 1
    return isinstance(table, Mapping)


def _leaves(table: Any) -> Floats:
    level = [table]
    while level and isinstance(level[0], Mapping | list | tuple):
        level = list(chain.from_iterable([row.values() for row in level] if isinstance(level[0], Mapping) else level))
    if level and isinstance(level[0], np.ndarray):
        return np.concatenate(level, axis=None, dtype=np.float64)
    return np.array(level, np.float64)


def _paths(table: Any, path: Path) -> Iterator[Path]:
    if isinstance(table, Mapping | list | tuple) or np.ndim(table):
        for key, row in table.items() if isinstance(table, Mapping) else enumerate(table):
            yield from _paths(row, (*path, key))
    else:
        yield path


def _state_and_action(path: Path) -> tuple[str, str]:
    *state, action = path[0] if len(path) == 1 and isinstance(path[0], tuple) else path
    return name_of(state[0] if len(state) == 1 else state) if state else ONLY_STATE, name_of(action)


def _number_type(table: Any) -> str:
    while isinstance(table, Mapping | list | tuple) and table:
        table = next(iter(table.values() if isinstance(table, Mapping) else table))
    return str(getattr(table, "dtype", "float64"))
