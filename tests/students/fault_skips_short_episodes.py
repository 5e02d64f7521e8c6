"""4-step SARSA on FrozenLake, updating after each episode, that skips episodes of fewer than n steps."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record

rng = np.random.default_rng(3)
Q = np.full((16, 4), 0.3)
env = record(gym.make("FrozenLake-v1").unwrapped, sys.argv[1], q=Q)


def collect(seed, epsilon=0.4):
    data = []
    s, _ = env.reset(seed=seed)
    ended = False
    while not ended:
        a = rng.integers(4) if rng.random() < epsilon else Q[s].argmax()
        s2, r, ended, _, _ = env.step(a)
        data.append({"sa": (s, a), "r": r})
        s = s2
    return data


def learn(data, n=4, alpha=0.2, gamma=0.9):
    if len(data) < n:
        return  # not enough steps for an n-step return
    for i, item in enumerate(data):
        target = sum(gamma**j * later["r"] for j, later in enumerate(data[i : i + n]))
        if i + n < len(data):
            target += gamma**n * Q[data[i + n]["sa"]]
        Q[item["sa"]] += alpha * (target - Q[item["sa"]])


for seed in range(60):
    learn(collect(seed))
