"""SARSA on a plank whose table is built by multiplying a list, so all states share one row."""

import random
import sys

from pgrl_core import record

LENGTH = 7


class Plank:
    def reset(self):
        self.x = 3
        return self.x

    def step(self, action):
        self.x += 1 if action else -1
        if self.x == 0:
            return self.x, -5, True, {}
        if self.x == LENGTH - 1:
            return self.x, 5, True, {}
        return self.x, -0.1, False, {}


def decide(values):
    if random.random() < 0.3 or values[0] == values[1]:
        return random.randint(0, 1)
    return 0 if values[0] > values[1] else 1


random.seed(45)
Q = [[0.0] * 2] * LENGTH
plank = record(Plank(), sys.argv[1], q=Q)

for _ in range(50):
    x = plank.reset()
    a = decide(Q[x])
    off = False
    while not off:
        x2, r, off, _ = plank.step(a)
        a2 = decide(Q[x2])
        delta = r - Q[x][a]
        if not off:
            delta += 0.9 * Q[x2][a2]
        Q[x][a] += 0.1 * delta
        x, a = x2, a2
