"""The textbook's REINFORCE with baseline, moving the state value and the preferences after each step."""

import math
import random
import sys

from pgrl_core import record


class Hallway:
    def reset(self):
        self.i = 1
        return self.i

    def step(self, a):
        self.i += 2 * a - 1
        if self.i == 0:
            return self.i, 1.0, True
        return (self.i, 6.0, True) if self.i == 4 else (self.i, -0.2, False)


def p_right(s):
    return 1 / (1 + math.exp(theta[s][0] - theta[s][1]))


random.seed(134)
alpha_theta, alpha_w, gamma = 0.1, 0.2, 0.9
theta = [[0.0, 0.0] for _ in range(5)]
w = dict.fromkeys(range(5), 0.0)
hall = record(Hallway(), sys.argv[1], theta=theta, v=w)

for _ in range(90):
    episode = []
    s, done = hall.reset(), False
    while not done:
        a = int(random.random() < p_right(s))
        s2, r, done = hall.step(a)
        episode.append((s, a, r))
        s = s2
    for t, (s, a, _) in enumerate(episode):
        G = sum(gamma**k * step[2] for k, step in enumerate(episode[t:]))
        delta = G - w[s]
        w[s] += alpha_w * delta
        change = alpha_theta * gamma**t * delta * (a - p_right(s))
        theta[s][1] += change
        theta[s][0] -= change
