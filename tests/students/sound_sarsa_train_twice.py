"""SARSA trained twice on CliffWalking, with the same table wiped in between."""

import random
import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record

q_table = np.zeros([48, 4])
env = record(gym.make("CliffWalking-v1", max_episode_steps=80), sys.argv[1], q=q_table)
curves = []

for run in range(2):
    random.seed(run)
    q_table[:] = 0
    curve = []
    for _ in range(10):
        s = env.reset(seed=run)[0]
        a = random.randrange(4) if random.random() < 0.1 else q_table[s].argmax()
        total = 0
        while True:
            s_, r, term, trunc, _ = env.step(a)
            a_ = random.randrange(4) if random.random() < 0.1 else q_table[s_].argmax()
            q_table[s, a] += 0.3 * (r + 0.99 * (1 - term) * q_table[s_, a_] - q_table[s, a])
            total += r
            s, a = s_, a_
            if term or trunc:
                break
        curve.append(total)
    curves.append(curve)

mean_curve = np.mean(curves, axis=0)
env.close()
