"""First-visit Monte Carlo control that asks whether the state has been seen, not the state and action."""

import random
import sys

from pgrl_core import record


class Well:
    """A snail climbs out of a well and sometimes slides back."""

    def reset(self):
        self.depth = 4
        return self.depth

    def step(self, effort):
        gain = random.choice([[0, 1, 1], [-1, 0, 2]][effort])
        self.depth = max(0, min(4, self.depth - gain))
        return self.depth, -1 - 0.2 * effort, self.depth == 0


random.seed(49)
Q = [[0.0, 0.0] for _ in range(5)]
well = record(Well(), sys.argv[1], q=Q)

for _ in range(70):
    depths, efforts, costs = [], [], []
    depth, out = well.reset(), False
    while not out:
        effort = random.randrange(2) if random.random() < 0.4 else Q[depth].index(max(Q[depth]))
        depths.append(depth)
        efforts.append(effort)
        depth, cost, out = well.step(effort)
        costs.append(cost)

    seen = []
    for t, (depth, effort) in enumerate(zip(depths, efforts, strict=True)):
        if depth in seen:
            continue
        seen.append(depth)
        G = sum(c * 0.95**k for k, c in enumerate(costs[t:]))
        Q[depth][effort] += 0.1 * (G - Q[depth][effort])
