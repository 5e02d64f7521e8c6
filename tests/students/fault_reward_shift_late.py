"""3-step SARSA that copies the textbook's reward indices onto a list that starts at R1, taking each one step late."""

import sys

import numpy as np

from pgrl_core import record

TOLLS = [0, -1, -4, -2, -1, -6, -3, 10]
prng = np.random.RandomState(8)


class TollRoad:
    def reset(self):
        self.km = 0
        return self.km

    def step(self, lane):
        self.km = min(7, self.km + 1 + lane * prng.randint(2))
        return self.km, TOLLS[self.km] - lane, self.km == 7, {}


def update_all(Q, S, A, R, n=3, alpha=0.2, gamma=0.9):
    T = len(A)
    for tau in range(T):
        window = R[tau + 1 : tau + n + 1]
        G = np.dot(window, gamma ** np.arange(len(window)))
        if tau + n < T:
            G += gamma**n * Q[S[tau + n], A[tau + n]]
        Q[S[tau], A[tau]] += alpha * (G - Q[S[tau], A[tau]])


Q = np.zeros((8, 2))
env = record(TollRoad(), sys.argv[1], q=Q)
for _ in range(50):
    S, A, R = [env.reset()], [], []
    arrived = False
    while not arrived:
        A.append(prng.randint(2) if prng.rand() < 0.25 else int(Q[S[-1]].argmax()))
        km, toll, arrived, _ = env.step(A[-1])
        S.append(km)
        R.append(toll)
    update_all(Q, S, A, R)
