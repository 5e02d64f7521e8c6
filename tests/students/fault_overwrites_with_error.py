"""SARSA in a lift that has = for +=, so each cell becomes alpha times its TD error."""

import random
import sys
from collections import defaultdict

from pgrl_core import record

BUTTONS = ("up", "down", "open")


class Lift:
    def reset(self):
        self.floor, self.wanted = random.sample(range(3), 2)
        return (self.floor, self.wanted), {}

    def step(self, button):
        if button == "open" and self.floor == self.wanted:
            return (-1, -1), 5, True, False, {}
        self.floor = max(0, min(2, self.floor + (button == "up") - (button == "down")))
        return (self.floor, self.wanted), -1, False, False, {}


def press(situation):
    if random.random() < 0.25:
        return random.choice(BUTTONS)
    return max(BUTTONS, key=lambda b: Q[situation][b])


random.seed(28)
Q = defaultdict(lambda: defaultdict(float))
lift = record(Lift(), sys.argv[1], q=Q, actions=list(BUTTONS))

for _ride in range(50):
    s, _ = lift.reset()
    a = press(s)
    while a is not None:
        s2, r, delivered, _, _ = lift.step(a)
        a2 = None if delivered else press(s2)
        target = r if delivered else r + 0.9 * Q[s2][a2]
        Q[s][a] = 0.5 * (target - Q[s][a])
        s, a = s2, a2
