"""Steps a second, and seeking."""

import json
import random
import shlex
import subprocess
from argparse import Namespace

import pgrl_core
from benchmarks.support import Rows, best_seconds, pgrl
from pgrl_core.engine.machine import Machine
from pgrl_core.learners import resolve_settings
from pgrl_core.timeline.timeline import Timeline

_STEPS_AN_EPISODE = 21
_LEARNERS = (
    ("sarsa", {}),
    ("sarsa", {"n": 8, "alpha": 0.1}),
    ("expected-sarsa", {}),
    ("q-learning", {}),
    ("reinforce", {}),
)


def measure(arguments: Namespace) -> Rows:
    for runs, steps in ((1, 20_000_000), (100, 400_000), (1_000, 40_000)):
        options = ("--algorithm", "sarsa", "--alpha", 0.5, "--runs", runs, "--episodes", steps // _STEPS_AN_EPISODE)
        results = [json.loads(pgrl("run", "cliff-walking", *options, "--json")) for _ in range(3)]
        ours = max(result["steps"] / result["seconds"] for result in results)
        text = f"{ours / 1e6:.0f} M steps/s"
        if arguments.baseline:
            printed = subprocess.check_output([*shlex.split(arguments.baseline), str(runs), str(steps)])
            theirs = json.loads(printed)["steps_per_second"]
            text += f", {ours / theirs:.2f} × the baseline's {theirs / 1e6:.0f} M"
        yield f"`pgrl run`, one-step SARSA on the cliff, {runs:,} × {steps:,} steps", text
    for algorithm, options in _LEARNERS:
        results = [pgrl_core.run("slippery-grid", algorithm, 500_000, **options) for _ in range(3)]
        speed = max(result.steps / result.seconds for result in results)
        yield f"one run of {algorithm} on the slippery grid {options or ''}", f"{speed / 1e6:.0f} M steps/s"
    yield from _seeking()


def _seeking() -> Rows:
    problem = pgrl_core.load_problem("cliff-walking")
    timeline = Timeline(Machine(problem, resolve_settings(problem)))
    while timeline.tick < 10**9:
        timeline.advance(200_000)
    ticks = random.Random(0).sample(range(timeline.tick), 50)
    worst = max(best_seconds(lambda tick=tick: timeline.seek(tick), 1) for tick in ticks)
    megabytes = timeline.keyframes.size / 1e6
    yield "worst of 50 seeks in a run of 10⁹ steps", f"{worst * 1e3:.0f} ms, with {megabytes:.0f} MB of keyframes"
