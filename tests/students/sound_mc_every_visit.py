"""Every-visit Monte Carlo with a constant step size, updating from the first step to the last."""

import random
import sys
from itertools import accumulate

from pgrl_core import record


class Golf:
    def reset(self):
        self.distance = 6
        return self.distance, {}

    def step(self, club):
        shot = random.choice({"putter": [0, 1, 1], "iron": [1, 2, 3], "driver": [3, 4, 6]}[club])
        self.distance = abs(self.distance - shot)
        return self.distance, -1, self.distance == 0, False, {}


CLUBS = ("putter", "iron", "driver")
random.seed(18)
value = {d: dict.fromkeys(CLUBS, -2.0) for d in range(7)}
course = record(Golf(), sys.argv[1], q=value)

for _hole in range(100):
    card = []
    d, _ = course.reset()
    while d:
        club = random.choice(CLUBS) if random.random() < 0.25 else max(value[d], key=value[d].get)
        d_next, r, *_ = course.step(club)
        card.append((d, club, r))
        d = d_next

    to_go = list(accumulate((r for *_, r in reversed(card)), lambda g, r: r + 0.95 * g))[::-1]
    for (d, club, _), g in zip(card, to_go, strict=True):
        value[d][club] += 0.1 * (g - value[d][club])
