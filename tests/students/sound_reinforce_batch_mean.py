"""REINFORCE on Blackjack with linear features, averaging the gradient over batches of eight episodes."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record

BATCH_SIZE = 8
LR = 0.5


def features(hand, action):
    total, dealer, ace = hand
    phi = np.zeros((2, 4))
    phi[action] = [1.0, (total - 15) / 5, (dealer - 6) / 5, ace]
    return phi.ravel()


def episode_gradient(env, weights, rng):
    hand, _ = env.reset(seed=int(rng.integers(2**31)))
    score, done = np.zeros(8), False
    while not done:
        X = np.stack([features(hand, 0), features(hand, 1)])
        p = np.exp(X @ weights)
        p = p / p.sum()
        action = int(rng.random() < p[1])
        score += X[action] - p @ X
        hand, reward, done, _, _ = env.step(action)
    return reward * score


weights = np.zeros(8)
rng = np.random.default_rng(21)
env = record(gym.make("Blackjack-v1"), sys.argv[1], theta=weights, features=features)
for _epoch in range(25):
    weights += LR * np.mean([episode_gradient(env, weights, rng) for _ in range(BATCH_SIZE)], axis=0)
env.close()
