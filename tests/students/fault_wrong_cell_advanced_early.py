"""SARSA on FrozenLake that moves on to the next pair before updating, and so writes to that pair."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record

rng = np.random.default_rng(61)
Q = rng.uniform(0, 0.5, (16, 4))
env = record(gym.make("FrozenLake-v1"), sys.argv[1], q=Q)


def act(s):
    return rng.integers(4) if rng.random() < 0.2 else np.argmax(Q[s])


for seed in range(60):
    s, _ = env.reset(seed=seed)
    a = act(s)
    while True:
        s, r, terminated, truncated, _ = env.step(a)
        a = act(s)
        target = r if terminated else r + 0.9 * Q[s, a]
        Q[s, a] += 0.3 * (target - Q[s, a])
        if terminated or truncated:
            break
