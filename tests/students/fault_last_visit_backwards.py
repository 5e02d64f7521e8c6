"""Meant as first-visit Monte Carlo, but it fills its visited set going backwards and so updates the last visit."""

import sys
from collections import defaultdict

import gymnasium as gym
import numpy as np

from pgrl_core import record


def mc_control(env, episodes, gamma=0.9, epsilon=0.4):
    rng = np.random.default_rng(48)
    Q = defaultdict(lambda: np.zeros(4))
    returns_sum, returns_count = defaultdict(float), defaultdict(int)
    env.watch(Q)

    for k in range(episodes):
        episode = []
        state, _ = env.reset(seed=k)
        done = False
        while not done:
            ties = np.flatnonzero(Q[state] == Q[state].max())
            action = int(rng.integers(4) if rng.random() < epsilon else rng.choice(ties))
            next_state, reward, done, _, _ = env.step(action)
            episode.append((state, action, reward))
            state = next_state

        G, visited = 0.0, set()
        for state, action, reward in reversed(episode):
            G = gamma * G + reward
            if (state, action) not in visited:
                visited.add((state, action))
                returns_sum[state, action] += G
                returns_count[state, action] += 1
                Q[state][action] = returns_sum[state, action] / returns_count[state, action]
    return Q


mc_control(record(gym.make("FrozenLake-v1", desc=["SFF", "FFF", "HFG"]).unwrapped, sys.argv[1]), 60)
