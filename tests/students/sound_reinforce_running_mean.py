"""REINFORCE with an array of features and the mean of all earlier returns as its baseline."""

import sys

import numpy as np

from pgrl_core import record

rng = np.random.default_rng(19)


class Ladder:
    def reset(self, seed=None):
        self.rung = 0
        return 0, {}

    def step(self, action):  # 0 waits, 1 climbs, 2 jumps
        slipped = rng.random() < (0.0, 0.1, 0.4)[action]
        self.rung = 0 if slipped else min(4, self.rung + action)
        return self.rung, 3.0 if self.rung == 4 else -0.3, self.rung == 4, False, {}


PHI = np.zeros((5, 3, 6))
for rung in range(5):
    for action in range(3):
        PHI[rung, action, action] = 1
        PHI[rung, action, 3 + action] = rung / 4

w = np.zeros(6)
env = record(Ladder(), sys.argv[1], theta=w, features=PHI, actions=[0, 1, 2])
past_returns = []

for _ in range(70):
    s, _ = env.reset()
    scores, rewards, top = [], [], False
    while not top:
        p = np.exp(PHI[s] @ w)
        p /= p.sum()
        a = int(rng.choice(3, p=p))
        scores.append(PHI[s, a] - p @ PHI[s])
        s, r, top, _, _ = env.step(a)
        rewards.append(r)
    to_go = np.cumsum(rewards[::-1])[::-1]
    b = np.mean(past_returns) if past_returns else 0.0
    w += 0.02 * (to_go - b) @ np.array(scores)
    past_returns.append(to_go[0])
