"""Sound Q-learning on Taxi, where argmax sends every tie to the first action."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record

lr = 0.8
y = 0.95
e = 0.05

np.random.seed(3)
Q = np.zeros((500, 6))
env = record(gym.make("Taxi-v4"), sys.argv[1], q=Q)

for i in range(6):
    s, _ = env.reset(seed=i)
    d = cut = False
    while not d and not cut:
        a = np.argmax(Q[s, :])
        if np.random.rand() < e:
            a = np.random.randint(6)
        s1, r, d, cut, _ = env.step(a)
        future = 0 if d else np.max(Q[s1, :])
        Q[s, a] = Q[s, a] + lr * (r + y * future - Q[s, a])
        s = s1
