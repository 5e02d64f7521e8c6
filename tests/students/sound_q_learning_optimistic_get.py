"""Q-learning on FrozenLake with a dict of pairs whose missing cells count as 1."""

import random
import sys

import gymnasium as gym

from pgrl_core import record

Q = {}
env = record(gym.make("FrozenLake-v1", is_slippery=False), sys.argv[1], q=Q)
random.seed(23)


def getQ(s, a):
    return Q.get((s, a), 1.0)  # optimism in the face of uncertainty


for game in range(90):
    s, _ = env.reset(seed=game)
    stop = False
    while not stop:
        qs = [getQ(s, a) for a in range(4)]
        a = random.choice([i for i in range(4) if qs[i] == max(qs)])
        if random.random() < 0.1:
            a = random.randrange(4)
        ns, r, dead, late, _ = env.step(a)
        best_next = 0 if dead else max(getQ(ns, b) for b in range(4))
        Q[s, a] = getQ(s, a) + 0.5 * (r + 0.9 * best_next - getQ(s, a))
        s, stop = ns, dead or late
