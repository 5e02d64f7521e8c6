"""3-step SARSA on FrozenLake that multiplies the Q term by gamma where it should use gamma to the n."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record

n = 3
alpha, gamma, epsilon = 0.3, 0.8, 0.2
rng = np.random.default_rng(33)
Q = rng.random((16, 4)).astype("float32")
env = record(gym.make("FrozenLake-v1", is_slippery=True).unwrapped, sys.argv[1], q=Q)


def sample(s):
    return int(Q[s].argmax()) if rng.random() >= epsilon else int(rng.integers(4))


def discounted(rs):
    return sum(r * gamma**i for i, r in enumerate(rs))


for episode in range(60):
    s, _ = env.reset(seed=episode)
    sa, rs = [(s, sample(s))], []
    while True:
        s, r, fell_or_won, _, _ = env.step(sa[-1][1])
        rs.append(r)
        if fell_or_won:
            break
        sa.append((s, sample(s)))
        if len(rs) == n:
            target = discounted(rs) + gamma * Q[sa[-1]]
            Q[sa[0]] += alpha * (target - Q[sa[0]])
            sa, rs = sa[1:], rs[1:]
    for i, cell in enumerate(sa):
        Q[cell] += alpha * (discounted(rs[i:]) - Q[cell])
