"""REINFORCE with linear features that weights each step by its own reward, not by the return."""

import sys

import numpy as np

from pgrl_core import record


class Savings:
    """For five years, either spend the income or invest it to raise later income."""

    def reset(self):
        self.year, self.capital = 0, 1
        return (self.year, self.capital)

    def step(self, action):
        pleasure = float(self.capital) if action == "spend" else -0.2
        self.capital += action == "invest"
        self.year += 1
        return (self.year, self.capital), pleasure, self.year == 5, {}


def phi(state, action):
    year, capital = state
    return np.array([1.0, year / 4, capital / 4]) * (action == "invest")


CHOICES = ["spend", "invest"]
rng = np.random.default_rng(54)
theta = np.zeros(3)
env = record(Savings(), sys.argv[1], theta=theta, features=phi, actions=CHOICES)

for _ in range(60):
    state, done = env.reset(), False
    memory = []
    while not done:
        p_invest = 1 / (1 + np.exp(-theta @ phi(state, "invest")))
        action = CHOICES[int(rng.random() < p_invest)]
        score = phi(state, action) - p_invest * phi(state, "invest")
        state, reward, done, _ = env.step(action)
        memory.append((score, reward))
    theta += 0.05 * sum(score * reward for score, reward in memory)
