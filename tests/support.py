"""Problems and runs for tests."""

import random
from dataclasses import replace
from pathlib import Path

from pgrl_core.files.problem_file import load_problem, parse_problem
from pgrl_core.learners import resolve_settings
from pgrl_core.timeline.machines import machine_for
from pgrl_core.timeline.timeline import Intervention, Timeline

DATA = Path(__file__).parent / "data"
ROOT = Path(__file__).parent.parent


def problem_text(rows, start="a", terminal=("end",), gamma=1, extra=""):
    """Each row is (from, action, to), then perhaps reward, p and noise."""
    keys = ("from", "action", "to", "reward", "p", "noise")
    lines = [
        "{ " + ", ".join(f"{key} = {value!r}" for key, value in zip(keys, row, strict=False)) + " }" for row in rows
    ]
    return (
        f"gamma = {gamma}\nstart = {start!r}\nterminal = {list(terminal)}\ntransitions = [{', '.join(lines)}]\n{extra}"
    )


def make_problem(rows, **options):
    return parse_problem(problem_text(rows, **options))


def line_problem(rewards, **options):
    """States 0, 1, … in a row with one action each, and then the end."""
    last = len(rewards) - 1
    return make_problem(
        [(i, "go", "end" if i == last else i + 1, r) for i, r in enumerate(rewards)], start=0, **options
    )


def random_problem(seed, horizon=None, gamma=None, noise=True, features=None):
    """A few states with their own numbers of actions, where every action may end the episode."""
    rng = random.Random(seed)
    states = [f"s{i}" for i in range(rng.randint(1, 3))]
    rows, own = [], []
    for state in states:
        own.append(f"[features.{state}]")
        for action in "xyz"[: rng.randint(1, 3)]:
            ending = rng.choice([0.125, 0.25, 0.5])
            rows.append((state, action, "end", rng.randint(-3, 3), ending, rng.choice([0, 0.5]) * noise))
            rows.append((state, action, rng.choice(states), rng.randint(-3, 3), 1 - ending))
            own.append(f"{action} = {{ f = {rng.randint(-2, 2)}, g = {rng.random()} }}")
    kind = features or rng.choice(["pair", "action", "own"])
    extra = (f"horizon = {horizon}\n" if horizon else "") + (
        "\n".join(own) if kind == "own" else f"features = {kind!r}"
    )
    text = problem_text(rows, start="s0", gamma=rng.choice([0, 0.5, 0.9, 1]) if gamma is None else gamma, extra=extra)
    return parse_problem(text.replace("start = 's0'", "start = { s0 = 0.75, s1 = 0.25 }") if len(states) > 1 else text)


def timeline_of(problem, algorithm="sarsa", **options):
    problem = load_problem(problem) if isinstance(problem, str) else problem
    return Timeline(machine_for(problem, resolve_settings(problem, algorithm, options)))


def moments_of_episode(timeline):
    """One for each tick, up to the episode's last update."""
    moments = []
    while not (moments and moments[-1].episode_done):
        timeline.advance(1)
        moments.append(timeline.moment())
    return moments


def bits(timeline):
    return timeline.machine.save().memory


def changed(timeline, **settings):
    return timeline.branch({timeline.tick: Intervention(replace(timeline.settings, **settings))})
