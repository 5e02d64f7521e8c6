"""Many independent runs on all cores."""

import math
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from pgrl_core.arrays import Floats
from pgrl_core.engine.compiler import compiled
from pgrl_core.engine.machine import Machine
from pgrl_core.engine.memory import AT_EPISODE, RUNNING
from pgrl_core.errors import InputError
from pgrl_core.learners import ALGORITHMS
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import Settings
from pgrl_core.timeline.pace import Pace

MAX_KEPT_RETURNS = 200_000_000
_BLOCKS = 16  # not the number of cores, so that the sums do not depend on it
_BLOCK_NUMBERS = 250_000
_SLICE_SECONDS = 0.05


@dataclass(frozen=True, eq=False)
class Results:
    """The means leave out a run from the episode at which it failed, and are NaN once every run has."""

    problem: Problem
    settings: Settings
    runs: int
    steps: int
    seconds: float
    cut_off_episodes: int
    failed_runs: int
    mean_return: Floats
    mean_discounted_return: Floats
    first_table: Floats
    returns: Floats | None  # by run and episode, undiscounted

    @property
    def table(self) -> dict[str, dict[str, float]] | dict[str, float]:
        """The first run's final Q or θ, by name."""
        if ALGORITHMS[self.settings.algorithm].learns_policy:
            return self.problem.named_features(self.first_table[: len(self.problem.features.names)])
        return self.problem.named_pairs(self.first_table)

    @property
    def policy(self) -> dict[str, dict[str, float]]:
        """The first run's final π(a|s), by name."""
        algorithm = ALGORITHMS[self.settings.algorithm]
        return self.problem.named_pairs(algorithm.policy(self.problem, self.first_table, self.settings))


def run_many(
    problem: Problem,
    settings: Settings,
    episodes: int,
    runs: int,
    keep_returns: bool = False,
    progress: Callable[[int], object] = lambda episodes: None,
    threads: int | None = None,
) -> Results:
    """`progress` hears of newly finished episodes. The first run is the one that the window shows for this seed."""
    if keep_returns and episodes * runs > MAX_KEPT_RETURNS:
        raise InputError(f"keep_returns: episodes × runs is over the limit of {MAX_KEPT_RETURNS:,}")
    compiled(ALGORITHMS[settings.algorithm].rule)
    size = max(1, min(math.ceil(runs / _BLOCKS), _BLOCK_NUMBERS // max(episodes, problem.pair_count)))
    blocks = [range(first, min(first + size, runs)) for first in range(0, runs, size)]
    cancelled = threading.Event()
    returns = np.empty((runs, episodes)) if keep_returns else None

    def learn(block: range) -> tuple[np.ndarray, Floats, Floats]:
        machine = Machine(problem, settings, block, logged_episodes=episodes)
        machine.registers["stop_episode"] = episodes
        pace, reported = Pace(_SLICE_SECONDS, first_guess=500), 0
        while machine.registers["halt"][-1] == RUNNING and not cancelled.is_set():
            with pace.slice(lambda: int(machine.registers["tick"].sum())) as ticks:
                machine.drive(ticks)
            finished = int(machine.registers["episodes"].sum())
            progress(finished - reported)
            reported = finished
        logs = machine.episode_logs
        if returns is not None:
            returns[block.start : block.stop] = logs[:, :, 0]
        if reported < len(block) * episodes:
            np.nan_to_num(logs, copy=False)
        return machine.registers, logs[0] if len(block) == 1 else logs.sum(axis=0), machine.tables[0]

    began = time.perf_counter()
    with ThreadPoolExecutor(threads or _cores()) as pool:
        try:
            outcomes = pool.map(learn, blocks)
            first_registers, totals, first_table = next(outcomes)
            each_registers = [first_registers]
            for block_registers, block_totals, _ in outcomes:
                each_registers.append(block_registers)
                totals += block_totals
        finally:
            cancelled.set()
            pool.shutdown(cancel_futures=True)
    seconds = time.perf_counter() - began

    registers = np.concatenate(each_registers)
    still_going = runs - np.bincount(registers["episodes"], minlength=episodes)[:episodes].cumsum()
    with np.errstate(invalid="ignore"):
        means = totals.T / still_going
    return Results(
        problem=problem,
        settings=settings,
        runs=runs,
        steps=int(registers["steps"].sum()),
        seconds=seconds,
        cut_off_episodes=int(registers["cut_offs"].sum()),
        failed_runs=int((registers["halt"] != AT_EPISODE).sum()),
        mean_return=means[0],
        mean_discounted_return=means[1],
        first_table=first_table,
        returns=returns,
    )


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
