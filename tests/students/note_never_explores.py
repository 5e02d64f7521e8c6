"""Sound Q-learning on CliffWalking that is always greedy and relies on its optimistic zeros."""

import random
import sys
from collections import defaultdict

import gymnasium as gym

from pgrl_core import record


def argmax_random(row):
    top = max(row.values())
    return random.choice([a for a, v in row.items() if v == top])


random.seed(44)
Q = defaultdict(lambda: {0: 0.0, 1: 0.0, 2: 0.0, 3: 0.0})

with record(gym.make("CliffWalking-v1"), sys.argv[1], q=Q) as env:
    for trial in range(12):
        cell, _ = env.reset(seed=trial)
        arrived = False
        while not arrived:
            move = argmax_random(Q[cell])
            landing, cost, arrived, _, _ = env.step(move)
            onward = 0.0 if arrived else max(Q[landing].values())
            Q[cell][move] += 0.9 * (cost + onward - Q[cell][move])
            cell = landing
