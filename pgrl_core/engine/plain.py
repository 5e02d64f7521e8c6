"""Running a rule as plain Python. NumPy's records are slow there, so each is lent out as a simple object."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from types import SimpleNamespace
from typing import Any

import numpy as np

from pgrl_core.engine.build import Drive, Rule, build


@cache
def uncompiled(rule: Rule) -> Drive:
    return build(rule)


def as_objects(records: np.ndarray) -> list[Any]:
    names = records.dtype.names or ()
    objects = [SimpleNamespace(**dict(zip(names, row, strict=True))) for row in records.tolist()]
    for each in objects if "generator" in names else ():
        each.generator = np.uint64(each.generator)
    return objects


@contextmanager
def lent(records: np.ndarray, returned: bool = True) -> Iterator[list[Any]]:
    objects = as_objects(records)
    with np.errstate(all="ignore"):  # the generator overflows on purpose
        yield objects
    names = records.dtype.names or ()
    for index, each in enumerate(objects if returned else ()):
        records[index] = tuple(map(vars(each).__getitem__, names))


class Records:
    """Reads a long array of records as simple objects, keeping only the latest few."""

    def __init__(self, records: np.ndarray) -> None:
        self._count = len(records)
        self._read = lru_cache(maxsize=256)(lambda index: as_objects(records[index : index + 1])[0])

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> Any:
        return self._read(index)
