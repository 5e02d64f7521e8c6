"""Q-learning on CliffWalking with a bracket that puts the old value under gamma as well."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record


class QLearner:
    def __init__(self, env, alpha=0.5, gamma=0.9, epsilon=0.1):
        self.env, self.alpha, self.gamma, self.epsilon = env, alpha, gamma, epsilon
        self.rng = np.random.default_rng(37)
        self.Q = np.zeros((48, 4))
        env.watch(self.Q)

    def fit(self, episodes):
        Q = self.Q
        for k in range(episodes):
            s, _ = self.env.reset(seed=k)
            done = cut = False
            while not (done or cut):
                a = self.rng.integers(4) if self.rng.random() < self.epsilon else Q[s].argmax()
                s2, r, done, cut, _ = self.env.step(a)
                best = 0.0 if done else Q[s2].max()
                Q[s, a] += self.alpha * (r + self.gamma * (best - Q[s, a]))
                s = s2
        return self


QLearner(record(gym.make("CliffWalking-v1", max_episode_steps=150), sys.argv[1])).fit(12)
