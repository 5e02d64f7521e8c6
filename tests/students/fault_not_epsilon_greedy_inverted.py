"""Q-learning with sound updates whose epsilon test is inverted, so it explores nine times in ten."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record

eps, lr, disc = 0.1, 0.5, 0.9
rng = np.random.default_rng(56)
Q = np.zeros((48, 4))
env = record(gym.make("CliffWalking-v1", max_episode_steps=100), sys.argv[1], q=Q)


def epsilon_greedy_policy(state):
    if rng.uniform(0, 1) > eps:
        return int(rng.integers(0, 4))
    return int(np.argmax(Q[state]))


for ep in range(12):
    state, _ = env.reset(seed=ep)
    flags = (False, False)
    while not any(flags):
        action = epsilon_greedy_policy(state)
        new_state, reward, *flags, _ = env.step(action)
        tail = 0 if flags[0] else disc * Q[new_state].max()
        Q[state, action] += lr * (reward + tail - Q[state, action])
        state = new_state
