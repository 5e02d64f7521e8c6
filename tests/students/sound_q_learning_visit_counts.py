"""Q-learning on a machine-repair problem with step size 1/visits and the program's own limit on steps."""

import random
import sys
from collections import Counter, defaultdict

from pgrl_core import record

ACTIONS = ["run", "repair"]


class Machine:
    """Never ends by itself."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def reset(self):
        self.condition = "new"
        return self.condition

    def step(self, action):
        if action == "repair":
            self.condition = "new"
            return self.condition, -3.0, False
        income = {"new": 4.0, "worn": 2.0, "broken": -1.0}[self.condition]
        if self.random.random() < 0.4:
            self.condition = "worn" if self.condition == "new" else "broken"
        return self.condition, income, False


dice = random.Random(1)
Q = defaultdict(float)
visits = Counter()
machine = record(Machine(2), sys.argv[1], q=Q, actions=ACTIONS)

for _week in range(25):
    s = machine.reset()
    for _shift in range(21):
        a = dice.choice(ACTIONS) if dice.random() < 0.3 else max(ACTIONS, key=lambda b, s=s: Q[s, b])
        t, r, _ = machine.step(a)
        visits[s, a] += 1
        Q[s, a] += (r + 0.8 * max(Q[t, b] for b in ACTIONS) - Q[s, a]) / visits[s, a]
        s = t
