"""SARSA that is sound for six episodes, after which an exploration bonus leaks into its target."""

import math
import random
import sys
from collections import Counter

from pgrl_core import record

WARM_UP = 6


class Cave:
    def reset(self):
        self.chamber = 0
        return self.chamber, {}

    def step(self, tunnel):
        self.chamber = [[1, 2], [0, 3], [3, 1], [2, 4], [5, 0]][self.chamber][tunnel]
        return self.chamber, 4.0 if self.chamber == 5 else -1.0, self.chamber == 5, False, {}


def explore(chamber):
    return random.randrange(2) if random.random() < 0.2 else Q[chamber].index(max(Q[chamber]))


random.seed(64)
Q = [[0.0, 0.0] for _ in range(6)]
entered = Counter()
cave = record(Cave(), sys.argv[1], q=Q)

for episode in range(1, 31):
    c, _ = cave.reset()
    t = explore(c)
    out = False
    while not out:
        c2, reward, out, _, _ = cave.step(t)
        t2 = explore(c2)
        entered[c2] += 1
        if episode > WARM_UP:
            reward += 1 / math.sqrt(entered[c2])
        target = reward if out else reward + 0.9 * Q[c2][t2]
        Q[c][t] += 0.3 * (target - Q[c][t])
        c, t = c2, t2
