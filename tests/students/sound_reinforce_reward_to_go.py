"""Tabular REINFORCE with discounted reward-to-go and no baseline, applied once an episode."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record

alpha, gamma = 0.5, 0.95
rng = np.random.default_rng(40)
theta = np.zeros((9, 4))
env = gym.make("FrozenLake-v1", desc=["SFF", "FFH", "FFG"], is_slippery=False, max_episode_steps=20)
env = record(env, sys.argv[1], theta=theta)


def softmax(x):
    z = np.exp(x - x.max())
    return z / z.sum()


for k in range(70):
    s, _ = env.reset(seed=k)
    steps, done = [], False
    while not done:
        a = rng.choice(4, p=softmax(theta[s]))
        s_next, r, terminated, truncated, _ = env.step(a)
        steps.append((s, a, r))
        s, done = s_next, terminated or truncated

    grad = np.zeros_like(theta)
    G = 0.0
    for t, (s, a, r) in reversed(list(enumerate(steps))):
        G = r + gamma * G
        grad[s] += gamma**t * G * (np.eye(4)[a] - softmax(theta[s]))
    theta += alpha * grad

env.close()
