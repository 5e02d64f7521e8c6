"""Every-visit Monte Carlo that multiplies every reward by the same gamma and never raises it to a power."""

import random
import sys

from pgrl_core import record


class Fishing:
    def reset(self):
        self.stock = "plenty"
        return self.stock

    def step(self, gear):
        catch = {"plenty": 3, "some": 2, "few": 1}[self.stock] * (2 if gear == "net" else 1)
        if random.random() < (0.8 if gear == "net" else 0.25):
            self.stock = {"plenty": "some", "some": "few", "few": "none"}[self.stock]
        return self.stock, catch, self.stock == "none"


random.seed(50)
gamma = 0.8
Q = {}
pond = record(Fishing(), sys.argv[1], q=Q, actions=["rod", "net"])

for _season in range(60):
    diary = []
    stock, empty = pond.reset(), False
    while not empty:
        row = Q.setdefault(stock, {"rod": 0.0, "net": 0.0})
        gear = random.choice(["rod", "net"]) if random.random() < 0.3 else max(row, key=row.get)
        after, catch, empty = pond.step(gear)
        diary.append((stock, gear, catch))
        stock = after

    for day, (stock, gear, _) in enumerate(diary):
        G = 0
        for entry in diary[day:]:
            G += gamma * entry[2]
        Q[stock][gear] += 0.1 * (G - Q[stock][gear])
