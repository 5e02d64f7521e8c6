"""REINFORCE that acts soundly but, in its gradient, normalises the softmax over states instead of actions."""

import sys

import numpy as np

from pgrl_core import record

rng = np.random.default_rng(65)
PAYOFF = rng.normal(size=(4, 3)).round(1)


class Stages:
    def reset(self):
        self.stage = 0
        return self.stage

    def step(self, option):
        payoff = PAYOFF[self.stage, option]
        self.stage += 1
        return self.stage, payoff, self.stage == 4


theta = np.zeros((5, 3))
env = record(Stages(), sys.argv[1], theta=theta)

for _ in range(50):
    stage, finished = env.reset(), False
    chosen, payoffs = [], []
    while not finished:
        option = int(np.argmax(theta[stage] + rng.gumbel(size=3)))  # the Gumbel-max trick
        stage, payoff, finished = env.step(option)
        chosen.append(option)
        payoffs.append(payoff)

    pi = np.exp(theta) / np.exp(theta).sum(axis=0, keepdims=True)
    returns = np.flip(np.cumsum(np.flip(payoffs)))
    theta[:4] += 0.1 * returns[:, None] * (np.eye(3)[chosen] - pi[:4])
