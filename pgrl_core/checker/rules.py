"""The checker's builds of the driver."""

from functools import cache
from typing import Any

import numpy as np

from pgrl_core.checker.parts import judge, policy, policy_variants, replay, rival, values
from pgrl_core.engine.build import Rule
from pgrl_core.learners import ALGORITHMS


def _playback_example() -> tuple[Any, ...]:
    from pgrl_core.checker.playback import PlaybackMachine
    from pgrl_core.engine.machine import example_arguments

    return example_arguments(PlaybackMachine.example())


def _judge_example() -> tuple[Any, ...]:
    from pgrl_core.checker.playback import PlaybackMachine

    machine = PlaybackMachine.example()
    *shared, tables, learned_values, logs = machine.arrays()
    return *shared, tables[0], learned_values[0], logs[0], machine.registers, np.zeros((1, 0))


def _rival_example() -> tuple[Any, ...]:
    from pgrl_core.checker.rival import RivalMachine
    from pgrl_core.engine.machine import example_arguments, example_problem
    from pgrl_core.settings import Settings

    return example_arguments(RivalMachine(example_problem(), Settings(), "wrong-sign"))


@cache
def playback_rule(of_policy: bool) -> Rule:
    """Given steps, learned from in any of the ways that the checker knows."""
    if of_policy:
        parts = {**policy.PARTS, **replay.PARTS, **policy_variants.PARTS, "looks_ahead": False}
    else:
        parts = {**values.PARTS, **replay.PARTS, "looks_ahead": True}
    return Rule(f"playback-{'policy' if of_policy else 'values'}", parts, _playback_example)


@cache
def judge_rule(of_policy: bool) -> Rule:
    return playback_rule(of_policy).swap(f"judge-{'policy' if of_policy else 'values'}", _judge_example, **judge.PARTS)


@cache
def rival_rule(algorithm: str) -> Rule:
    sound = ALGORITHMS[algorithm].rule
    faulty = policy.PARTS if ALGORITHMS[algorithm].learns_policy else values.PARTS
    own = {
        "own_choice": sound.parts["choose"] if faulty is policy.PARTS else values.choose_faultily,
        "own_chance_stop": sound.parts.get("stops_by_chance", rival.NEVER_STOPS),
    }
    return sound.swap(f"rival-{algorithm}", _rival_example, **{**faulty, **rival.PARTS, **own})
