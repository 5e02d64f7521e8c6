"""Random draws from the generator in the registers, which is SplitMix64."""

import math

import numpy as np
from numpy.typing import NDArray

from pgrl_core.arrays import Floats
from pgrl_core.engine.memory import Registers

_INCREMENT = np.uint64(0x9E3779B97F4A7C15)


def scramble(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def generators(seed: int, runs: range) -> NDArray[np.uint64]:
    """A starting state for each numbered run, different for every seed and number."""
    numbers = np.arange(runs.start, runs.stop, dtype=np.uint64)
    return scramble((np.uint64(seed) << np.uint64(32)) + numbers + _INCREMENT)  # type: ignore[arg-type, return-value]


def uniform(reg: Registers) -> float:
    """From [0, 1)."""
    reg.generator += _INCREMENT
    return float(np.int64(scramble(reg.generator) >> np.uint64(11))) * 2.0**-53


def normal(reg: Registers) -> float:
    """Box and Muller's transform."""
    radius = math.sqrt(-2 * math.log(1 - uniform(reg)))
    return radius * math.cos(2 * math.pi * uniform(reg))


def draw(reg: Registers, cumulative: Floats, first: int, stop: int) -> int:
    """An index from `first` up to `stop`, by cumulative probabilities. A sure thing uses no random number."""
    last = stop - 1
    if first < last:
        chance = uniform(reg)
        while first < last:
            middle = (first + last) >> 1
            if chance < cumulative[middle]:
                last = middle
            else:
                first = middle + 1
    return first
