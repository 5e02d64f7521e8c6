"""Q-learning on slippery FrozenLake that stores the target itself and never uses its learning rate."""

import sys
from types import SimpleNamespace

import gymnasium as gym
import numpy as np

from pgrl_core import record

args = SimpleNamespace(alpha=0.2, gamma=0.95, epsilon=0.15, steps=900, seed=29)


def bellman_update(Q, s, a, r, s_prime, terminal):
    target = r + (0.0 if terminal else args.gamma * max(Q[s_prime]))
    Q[s][a] = target


rng = np.random.default_rng(args.seed)
Q = [[1.0 for _ in range(4)] for _ in range(16)]
env = record(gym.make("FrozenLake-v1"), sys.argv[1], q=Q)

s, _ = env.reset(seed=args.seed)
for _ in range(args.steps):
    a = int(rng.integers(4)) if rng.random() < args.epsilon else Q[s].index(max(Q[s]))
    s_prime, r, terminal, timeout, _ = env.step(a)
    bellman_update(Q, s, a, r, s_prime, terminal)
    s = env.reset()[0] if terminal or timeout else s_prime
env.close()
