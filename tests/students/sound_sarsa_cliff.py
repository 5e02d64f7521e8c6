"""One-step SARSA on CliffWalking, straight from the textbook."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record

ALPHA = 0.5
GAMMA = 1.0
EPSILON = 0.1

rng = np.random.default_rng(0)
Q = np.zeros((48, 4))
env = record(gym.make("CliffWalking-v1"), sys.argv[1], q=Q)


def epsilon_greedy(state):
    if rng.random() < EPSILON:
        return int(rng.integers(4))
    return int(rng.choice(np.flatnonzero(Q[state] == Q[state].max())))


for episode in range(15):
    state, _ = env.reset(seed=episode)
    action = epsilon_greedy(state)
    terminated = False
    while not terminated:
        next_state, reward, terminated, _, _ = env.step(action)
        next_action = epsilon_greedy(next_state)
        # the goal's row is never updated, so it stays at zero
        Q[state, action] += ALPHA * (reward + GAMMA * Q[next_state, next_action] - Q[state, action])
        state, action = next_state, next_action

env.close()
