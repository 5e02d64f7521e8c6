"""REINFORCE on a contextual bandit, reported by hand, with an exponential moving average as its baseline."""

import sys

import numpy as np

from pgrl_core import record

MEANS = np.array([[1.0, 2.0, 0.5], [3.0, 1.5, 2.0]])
END = 2

rng = np.random.default_rng(10)
H = np.zeros((2, 3))
log = record(None, sys.argv[1], theta=H)
average_reward = 0.0

for _pull in range(200):
    context = int(rng.integers(2))
    probabilities = np.exp(H[context]) / np.exp(H[context]).sum()
    arm = int(rng.choice(3, p=probabilities))
    reward = rng.normal(MEANS[context, arm])
    log.report(context, arm, reward, END, terminated=True)

    one_hot = np.arange(3) == arm
    H[context] += 0.1 * (reward - average_reward) * (one_hot - probabilities)
    average_reward = 0.9 * average_reward + 0.1 * reward
