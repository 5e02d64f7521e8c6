"""SARSA on CliffWalking with two slips: it bootstraps from the old action, and treats the time limit as terminal."""

import random
import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record


def pick(q, s, epsilon=0.2):
    return random.randrange(4) if random.random() < epsilon else int(q[s].argmax())


def sarsa_update(q, s, a, r, s_next, done, alpha=0.4, gamma=0.9):
    q[s, a] += alpha * (r + gamma * (1 - done) * q[s_next, a] - q[s, a])


random.seed(59)
q = np.zeros((48, 4))
env = record(gym.make("CliffWalking-v1", max_episode_steps=50), sys.argv[1], q=q)

for k in range(25):
    s, _ = env.reset(seed=k)
    a = pick(q, s)
    done = False
    while not done:
        s_next, r, terminated, truncated, _ = env.step(a)
        done = terminated or truncated
        a_next = pick(q, s_next)
        sarsa_update(q, s, a, r, s_next, done)
        s, a = s_next, a_next
env.close()
