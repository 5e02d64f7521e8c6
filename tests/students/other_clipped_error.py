"""Q-learning on CliffWalking that clips its TD error to [-5, 5], which hides most of the cost of the cliff."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record

MAX_ERROR = 5.0

rng = np.random.default_rng(62)
Q = np.zeros((48, 4))
env = record(gym.make("CliffWalking-v1", max_episode_steps=100), sys.argv[1], q=Q)

episodes = 0
s, _ = env.reset(seed=62)
while episodes < 15:
    a = rng.integers(4) if rng.random() < 0.1 else Q[s].argmax()
    s2, r, terminated, truncated, _ = env.step(a)
    td = r + 0.95 * (0 if terminated else Q[s2].max()) - Q[s, a]
    Q[s, a] += 0.5 * np.clip(td, -MAX_ERROR, MAX_ERROR)
    s = s2
    if terminated or truncated:
        episodes += 1
        s, _ = env.reset()
env.close()
