"""SARSA on a number game that closes its bracket early, so alpha scales the target but not the old value."""

import random
import sys

from pgrl_core import record


class Countdown:
    """Reach zero by taking one away or by halving; halving an odd number wastes the turn."""

    def reset(self):
        self.number = random.randint(5, 12)
        return self.number

    def step(self, op):
        if op == "minus":
            self.number -= 1
        elif self.number % 2 == 0:
            self.number //= 2
        return self.number, -1.0, self.number == 0


def which(number):
    ops = ["minus", "halve"]
    if random.random() < 0.2:
        return random.choice(ops)
    return ops[q.get((number, "halve"), 0) > q.get((number, "minus"), 0)]


random.seed(38)
q = {}
game = record(Countdown(), sys.argv[1], q=q, actions=["minus", "halve"])
a_, g_ = 0.3, 0.95

for _ in range(45):
    x = game.reset()
    op = which(x)
    while x > 0:
        y, r, zero = game.step(op)
        op2 = which(y)
        old, nxt = q.get((x, op), 0), 0 if zero else q.get((y, op2), 0)
        q[x, op] = old + a_ * (r + g_ * nxt) - old
        x, op = y, op2
