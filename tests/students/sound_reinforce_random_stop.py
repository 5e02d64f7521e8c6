"""REINFORCE that discounts by stopping with probability 1 - gamma after each step, with a decaying step size."""

import sys

import numpy as np

from pgrl_core import record

GAMMA = 0.85
rng = np.random.default_rng(85)


class River:
    """Swimming upstream is hard, but pays at the top."""

    def reset(self):
        self.place = 0
        return self.place

    def step(self, upstream):
        if not upstream:
            self.place = max(self.place - 1, 0)
        elif rng.random() < 0.7:
            self.place = min(self.place + 1, 3)
        return self.place, (0.1, 0.0, 0.3, 1.0)[self.place], False, {}


theta = np.zeros((4, 2))
river = record(River(), sys.argv[1], theta=theta)

for k in range(100):
    s = river.reset()
    trace = np.zeros_like(theta)  # the sum of the scores so far
    estimate = np.zeros_like(theta)
    alive = True
    while alive:
        p = np.exp(theta[s] - np.logaddexp(*theta[s]))
        a = int(rng.random() < p[1])
        trace[s] -= p
        trace[s, a] += 1
        s, r, _, _ = river.step(a)
        estimate += r * trace
        alive = rng.random() < GAMMA
    theta += 0.2 / (1 + k / 20) * estimate
