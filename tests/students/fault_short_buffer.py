"""3-step SARSA on a ring road whose buffer has n slots, so the newest pair overwrites the one due for update."""

import random
import sys

from pgrl_core import record


class RingRoad:
    def reset(self):
        self.junction = 0
        return self.junction, {}

    def step(self, gear):
        self.junction = (self.junction + gear + random.randint(0, 1)) % 11
        home = self.junction == 10
        return self.junction, 8.0 if home else -1.0 - 0.5 * gear, home, False, {}


def choose(s):
    return random.randrange(3) if random.random() < 0.3 else Q[s].index(max(Q[s]))


random.seed(6)
n, alpha, gamma = 3, 0.25, 0.9
SLOTS = n
Q = [[0.0] * 3 for _ in range(11)]
road = record(RingRoad(), sys.argv[1], q=Q)

for _ in range(30):
    pair, reward = [None] * SLOTS, [0.0] * SLOTS
    s, _ = road.reset()
    pair[0] = (s, choose(s))
    t, T = 0, 10**9
    while t - n + 1 < T:
        if t < T:
            s, reward[(t + 1) % SLOTS], home, _, _ = road.step(pair[t % SLOTS][1])
            if home:
                T = t + 1
            else:
                pair[(t + 1) % SLOTS] = (s, choose(s))
        tau = t - n + 1
        if tau >= 0:
            G = sum(gamma**k * reward[(tau + 1 + k) % SLOTS] for k in range(min(n, T - tau)))
            if tau + n < T:
                sn, an = pair[(tau + n) % SLOTS]
                G += gamma**n * Q[sn][an]
            s0, a0 = pair[tau % SLOTS]
            Q[s0][a0] += alpha * (G - Q[s0][a0])
        t += 1
