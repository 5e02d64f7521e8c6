"""SARSA on an old-style windy grid with a three-axis table; at the time limit it bootstraps from the best action."""

import sys

import numpy as np

from pgrl_core import record


class WindyGrid:
    wind = (0, 0, 1, 1, 0)

    def reset(self):
        self.pos, self.clock = (2, 0), 0
        return self.pos

    def step(self, a):
        dr, dc = [(-1, 0), (0, 1), (1, 0), (0, -1)][a]
        r, c = self.pos
        self.pos = (min(max(r + dr - self.wind[c], 0), 3), min(max(c + dc, 0), 4))
        self.clock += 1
        if self.pos == (2, 4):
            return self.pos, 0.0, True, {}
        if self.clock == 25:
            return self.pos, -1.0, True, {"TimeLimit.truncated": True}
        return self.pos, -1.0, False, {}


rs = np.random.RandomState(2)
Q = np.zeros((4, 5, 4))
env = record(WindyGrid(), sys.argv[1], q=Q)


def policy(cell):
    return rs.randint(4) if rs.rand() < 0.1 else int(Q[cell].argmax())


for _ in range(50):
    cell = env.reset()
    a = policy(cell)
    while True:
        cell2, r, done, info = env.step(a)
        if done:
            future = Q[cell2].max() if info.get("TimeLimit.truncated") else 0.0
            Q[cell][a] += 0.5 * (r + 0.98 * future - Q[cell][a])
            break
        a2 = policy(cell2)
        Q[cell][a] += 0.5 * (r + 0.98 * Q[cell2][a2] - Q[cell][a])
        cell, a = cell2, a2
