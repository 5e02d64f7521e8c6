"""Every-visit Monte Carlo with a constant step size, updating in the textbook's loop from the last step back."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record

np.random.seed(31)
Q = np.zeros((6, 4))
env = gym.make("FrozenLake-v1", desc=["SFF", "HFG"]).unwrapped
env = record(env, sys.argv[1], q=Q)

for e in range(90):
    trajectory = []
    x, _ = env.reset(seed=e)
    while True:
        u = np.argmax(Q[x] + 1e-12 * np.random.rand(4))
        if np.random.rand() < 0.3:
            u = np.random.randint(4)
        y, r, end, _, _ = env.step(u)
        trajectory.append([x, u, r])
        x = y
        if end:
            break

    G = 0.0
    for x, u, r in reversed(trajectory):
        G = r + 0.9 * G
        Q[x, u] = Q[x, u] + 0.1 * (G - Q[x, u])
