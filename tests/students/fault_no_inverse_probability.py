"""REINFORCE on FrozenLake that takes a row of the softmax Jacobian and forgets to divide by the probability."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record

LEARNING_RATE, GAMMA = 0.8, 0.9


def softmax(z):
    return np.exp(z) / np.sum(np.exp(z))


def softmax_grad(p):
    return np.diagflat(p) - np.outer(p, p)


np.random.seed(51)
W = 0.2 * np.random.randn(6, 4)
env = record(gym.make("FrozenLake-v1", desc=["SFF", "HFG"], is_slippery=False), sys.argv[1], theta=W)

for e in range(60):
    state, _ = env.reset(seed=e)
    grads, rewards = [], []
    while True:
        probs = softmax(W[state])
        action = np.random.choice(4, p=probs)
        grad = np.zeros_like(W)
        grad[state] = softmax_grad(probs)[action]
        grads.append(grad)
        state, reward, terminated, truncated, _ = env.step(action)
        rewards.append(reward)
        if terminated or truncated:
            break

    for i in range(len(grads)):
        W += LEARNING_RATE * grads[i] * sum(r * GAMMA**t for t, r in enumerate(rewards) if t >= i)
env.close()
