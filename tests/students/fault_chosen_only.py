"""REINFORCE on a commute that changes the chosen action's preference and leaves the others alone."""

import math
import random
import sys

from pgrl_core import record

WAYS = ["walk", "bus", "bike"]
STOPS = ["home", "bridge", "market", "campus"]


class Commute:
    def reset(self):
        self.leg = 0
        return STOPS[0], {}

    def step(self, way):
        self.leg += 1
        minutes = {"walk": 6, "bus": random.randint(1, 8), "bike": 2 + self.leg}[way]
        return STOPS[self.leg], -minutes, self.leg == 3, False, {}


def probabilities(stop):
    exps = [math.exp(h[stop, way]) for way in WAYS]
    return [e / sum(exps) for e in exps]


random.seed(53)
h = {(stop, way): 0.0 for stop in STOPS[:-1] for way in WAYS}
city = record(Commute(), sys.argv[1], theta=h)

for _morning in range(60):
    stop, _ = city.reset()
    trip = []
    while stop != "campus":
        way = random.choices(WAYS, probabilities(stop))[0]
        next_stop, reward, *_ = city.step(way)
        trip.append((stop, way, reward))
        stop = next_stop

    G = sum(leg[2] for leg in trip)
    for stop, way, reward in trip:
        h[stop, way] += 0.01 * G * (1 - probabilities(stop)[WAYS.index(way)])
        G -= reward
