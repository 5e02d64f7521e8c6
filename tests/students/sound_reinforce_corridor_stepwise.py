"""REINFORCE on the short corridor with a feature function, moving theta after each step as the textbook does."""

import sys

import numpy as np

from pgrl_core import record

LEFT, RIGHT = 0, 1


class ShortCorridor:
    def reset(self):
        self.s = 0
        return self.s

    def step(self, a):
        direction = 1 if a == RIGHT else -1
        self.s = max(0, self.s + (-direction if self.s == 1 else direction))
        return self.s, -1, self.s == 3, {}


def x(s, a):
    return np.array([1.0, 0.0]) if a == RIGHT else np.array([0.0, 1.0])


def pi(s):
    h = np.exp([theta @ x(s, b) for b in (LEFT, RIGHT)])
    return h / h.sum()


np.random.seed(13)
alpha, gamma = 2**-9, 0.99
theta = np.array([-0.5, 0.5])
env = record(ShortCorridor(), sys.argv[1], theta=theta, features=x, actions=[LEFT, RIGHT])

for _ in range(50):
    S, A, R = [env.reset()], [], [None]
    done = False
    while not done:
        A.append(RIGHT if np.random.rand() < pi(S[-1])[RIGHT] else LEFT)
        s, r, done, _ = env.step(A[-1])
        S.append(s)
        R.append(r)
    T = len(A)
    for t in range(T):
        G = sum(gamma ** (k - t - 1) * R[k] for k in range(t + 1, T + 1))
        p = pi(S[t])
        eligibility = x(S[t], A[t]) - p[LEFT] * x(S[t], LEFT) - p[RIGHT] * x(S[t], RIGHT)
        theta += alpha * gamma**t * G * eligibility
