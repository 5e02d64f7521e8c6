"""Recording and checking. It needs Gymnasium."""

import os
import random
import subprocess
import time
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

import gymnasium
import numpy as np

from benchmarks.support import PGRL, Rows, best_seconds, pgrl
from pgrl_core import record

_EXERCISE = Path(__file__).parent.parent / "tests/data/exercise"


def measure(arguments: Namespace) -> Rows:
    claims = ("--algorithm", "sarsa", "--n", 2, "--alpha", 0.5, "--gamma", 0.9)
    for after in ("after.csv", "after-no-final-updates.csv"):
        files = (_EXERCISE / "steps.csv", "--before", _EXERCISE / "before.csv", "--after", _EXERCISE / after)
        for options in (claims, ()):
            seconds = best_seconds(lambda words=(*files, *options): pgrl("check", *words))
            yield f"the exercise's {after}, {'with' if options else 'without'} claims", f"{seconds:.2f} s"
    with TemporaryDirectory() as folder:
        path = Path(folder) / "run.jsonl"
        for name in ("CliffWalking-v1", "Taxi-v4"):
            plain, recorded = (best_seconds(lambda to=to, name=name: train(name, 60_000, to)) for to in (None, path))
            yield f"recording SARSA on {name}", f"{recorded / plain:.2f} × the plain loop's time"
        for kind, changes in (
            ("sound", {}),
            ("α falls by episode", {"decay": 0.99995}),
            ("an unknown bug from step 900,000", {"bug_from": 900_000}),
        ):
            train("CliffWalking-v1", 1_000_000, path, **changes)
            yield f"a million steps, {kind}, without claims", _check(path)


def train(name: str, steps: int, path: Path | None, decay: float = 1.0, bug_from: float = np.inf) -> None:
    env, chance, alpha, taken = gymnasium.make(name), random.Random(0), 0.5, 0
    q = np.zeros((env.observation_space.n, env.action_space.n))
    env = record(env, path, q=q) if path else env

    def choose(state: int) -> int:
        return chance.randrange(q.shape[1]) if chance.random() < 0.1 else int(q[state].argmax())

    while taken < steps:
        state, over = env.reset(seed=taken or None)[0], False
        action, alpha = choose(state), alpha * decay
        while not over:
            following, reward, ended, cut, _ = env.step(action)
            next_action, taken = choose(following), taken + 1
            target = reward + 0.01 * (taken > bug_from) + 0.99 * q[following, next_action] * (not ended)
            q[state, action] += alpha * (target - q[state, action])
            state, action, over = following, next_action, ended or cut
    env.close()


def _check(path: Path) -> str:
    began = time.perf_counter()
    with subprocess.Popen([*PGRL, "check", path], stdout=subprocess.PIPE, text=True) as process:
        verdict = process.stdout.read().split()[0].strip(":,")
        megabytes = os.wait4(process.pid, 0)[2].ru_maxrss / 1024
    return f"{time.perf_counter() - began:.1f} s, {megabytes:.0f} MB, {verdict.lower()}"
