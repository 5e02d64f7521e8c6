"""One-step tasks for a single actor: an input is drawn, the actor answers with a number Y, and earns R(Y, x)."""

from dataclasses import dataclass
from typing import NamedTuple

from pgrl_core.arrays import Floats

FAMILIES = ("bernoulli", "poisson", "gaussian")
BERNOULLI, POISSON, GAUSSIAN = range(3)
END = "end"


class ActorTask(NamedTuple):
    family: int
    sigma: float  # of a Gaussian actor
    inputs: Floats  # a row x for each state
    rewards: Floats  # for each state R(0, x) and R(1, x); or, twice, the Y that earns most, with R = −(Y − that)²
    answers: Floats  # the Y that each action stands for; other learners choose among these


@dataclass(frozen=True)
class Input:
    name: str
    x: tuple[float, ...]
    p: float
    rewards: tuple[float, float]


def answers_for(family: int, inputs: list[Input]) -> list[int]:
    if family == BERNOULLI:
        return [0, 1]
    targets = [round(each.rewards[0]) for each in inputs]
    return list(range(0 if family == POISSON else min(0, *targets) - 2, max(0, *targets) + 3))


def reward_for(family: int, rewards: Floats, y: float) -> float:
    return rewards[int(y)] if family == BERNOULLI else -(y - rewards[0]) * (y - rewards[0])
