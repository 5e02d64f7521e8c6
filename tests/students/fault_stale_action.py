"""SARSA for a recycling robot that bootstraps from the old action in the new state."""

import random
import sys

from pgrl_core import record

JOBS = ["search", "wait", "charge"]


class Robot:
    def reset(self):
        self.battery = 3
        return self.battery

    def step(self, job):
        if job == "search":
            self.battery -= random.choice([0, 1, 1])
        elif job == "charge":
            self.battery = min(3, self.battery + 1)
        flat = self.battery == 0 or random.random() < 0.05
        if flat:
            self.battery = 0
        return self.battery, -3 if flat else {"search": 2, "wait": 0.5, "charge": 0}[job], flat, {}


def select(level):
    if random.random() < 0.3:
        return random.choice(JOBS)
    return max(JOBS, key=lambda job: Q[(level, job)])


random.seed(4)
Q = {(level, job): 0.0 for level in range(4) for job in JOBS}
robot = record(Robot(), sys.argv[1], q=Q)

for _day in range(50):
    s = robot.reset()
    a = select(s)
    flat = False
    while not flat:
        sp, r, flat, _ = robot.step(a)
        ap = select(sp)
        estimate = 0 if flat else Q[(sp, a)]
        Q[(s, a)] += 0.2 * (r + 0.9 * estimate - Q[(s, a)])
        s = sp
        a = ap
