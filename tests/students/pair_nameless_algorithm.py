"""4-step SARSA from course notes with two slips: it updates only if tau > 0, and keeps 4 slots where 5 are needed."""

import sys

import numpy as np

from pgrl_core import record

rng = np.random.default_rng(58)


class TenStates:
    def reset(self):
        self.s = 0
        return self.s

    def step(self, a):
        self.s = min(9, self.s + int(rng.integers(0, 2)) + a)
        return self.s, float((3 * self.s + a) % 5 - 2), self.s == 9


def mu(s):
    return int(rng.integers(2) if rng.random() < 0.2 else Q[s].argmax())


alpha, gamma = 0.5, 0.9
Q = np.array([[0, 5, 3, 4, 6, 12, 10, 11, 9, 0], [1, 1, 3, 2, 1, 4, 2, 6, 11, 0]], dtype=float).T
env = record(TenStates(), sys.argv[1], q=Q)
S, A, R = np.zeros(4, int), np.zeros(4, int), np.zeros(4)

for _ in range(30):
    S[0] = env.reset()
    A[0] = mu(S[0])
    T = np.inf
    for t in range(10_000):
        if t < T:
            S[(t + 1) % 4], R[(t + 1) % 4], terminal = env.step(int(A[t % 4]))
            if terminal:
                T = t + 1
            else:
                A[(t + 1) % 4] = mu(S[(t + 1) % 4])
        tau = t - 3
        if tau > 0:
            X = sum(gamma ** (i - tau - 1) * R[i % 4] for i in range(tau + 1, min(tau + 4, T) + 1))
            if tau + 4 < T:
                X += gamma**4 * Q[S[(tau + 4) % 4], A[(tau + 4) % 4]]
            Q[S[tau % 4], A[tau % 4]] += alpha * (X - Q[S[tau % 4], A[tau % 4]])
        if tau == T - 1:
            break
