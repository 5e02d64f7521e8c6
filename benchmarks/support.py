"""Inputs and clocks that the benchmarks share."""

import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

Rows = Iterator[tuple[str, str]]
PGRL = [sys.executable, "-m", "pgrl_gui.main"]


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def pgrl(*words: object) -> str:
    done = subprocess.run([*PGRL, *map(str, words)], capture_output=True, text=True)
    if done.returncode > 1:
        raise RuntimeError(done.stderr)
    return done.stdout


def write_maze(folder: Path, side: int) -> Path:
    """A slippery square with scattered walls."""
    chance = random.Random(side)
    cells = [
        [".#"[0 < row < side - 1 and column and chance.random() < 0.12] for column in range(side)]
        for row in range(side)
    ]
    cells[0][0], cells[-1][-1] = "S", "G"
    picture = "\n".join(map("".join, cells))
    path = folder / f"maze-{side}.toml"
    path.write_text(
        f'gamma = 0.99\n[grid]\nmap = """\n{picture}\n"""\nstep_reward = -1\nslip = 0.1\n'
        "cells = { G = { terminal = true } }\n[settings]\nreinforce = { alpha = 1e-4 }\n"
    )
    return path
