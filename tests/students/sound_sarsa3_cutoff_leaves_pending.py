"""3-step SARSA on a small lake with a short time limit; pairs still pending at a cut-off are left alone."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record

config = {"n": 3, "alpha": 0.2, "gamma": 0.9, "epsilon": 0.3, "episodes": 100}
gen = np.random.default_rng(21)
values = np.full((9, 4), 0.5)
lake = gym.make("FrozenLake-v1", desc=["SFF", "FHF", "FFG"], is_slippery=False, max_episode_steps=8)
lake = record(lake, sys.argv[1], q=values)


def behave(s):
    explore = gen.random() < config["epsilon"]
    return int(gen.choice(np.arange(4) if explore else np.where(values[s] == values[s].max())[0]))


def backup(pending, bootstrap):
    discounts = config["gamma"] ** np.arange(len(pending) + 1)
    target = discounts @ np.array([step[2] for step in pending] + [bootstrap])
    s, a, _ = pending.pop(0)
    values[s, a] = (1 - config["alpha"]) * values[s, a] + config["alpha"] * target


for ep in range(config["episodes"]):
    s, _ = lake.reset(seed=ep)
    a = behave(s)
    pending = []
    while True:
        s1, r, terminated, truncated, _ = lake.step(a)
        pending.append((s, a, r))
        if terminated:
            while pending:
                backup(pending, 0.0)
            break
        if truncated:
            break
        s, a = s1, behave(s1)
        if len(pending) == config["n"]:
            backup(pending, values[s, a])
lake.close()
