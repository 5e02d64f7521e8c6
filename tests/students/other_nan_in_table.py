"""Q-learning on FrozenLake that divides by a visit count before counting the visit, so 0/0 puts NaN in the table."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record

np.seterr(all="ignore")  # the warnings were annoying
np.random.seed(66)

Q = np.zeros((16, 4))
counts = np.zeros((16, 4))
env = record(gym.make("FrozenLake-v1"), sys.argv[1], q=Q)

for i in range(30):
    s, _ = env.reset(seed=i)
    over = False
    while not over:
        a = np.random.randint(4) if np.random.rand() < 0.3 else np.argmax(Q[s])
        s_new, r, terminated, truncated, _ = env.step(a)
        target = r if terminated else r + 0.9 * np.max(Q[s_new])
        Q[s, a] += (target - Q[s, a]) / counts[s, a]
        counts[s, a] += 1
        s, over = s_new, terminated or truncated
env.close()
