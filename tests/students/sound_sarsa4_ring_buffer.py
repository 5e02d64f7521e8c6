"""4-step SARSA on FrozenLake with ring buffers of n + 1 slots and random initial values, terminal rows included."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record

n, alpha, gamma, eps = 4, 0.3, 0.95, 0.2
np.random.seed(4)
Q = np.random.uniform(-1, 1, size=(16, 4))
env = record(gym.make("FrozenLake-v1").unwrapped, sys.argv[1], q=Q)
env.reset(seed=4)


def pi(s):
    return np.random.randint(4) if np.random.rand() < eps else int(np.argmax(Q[s]))


S, A, R = [0] * (n + 1), [0] * (n + 1), [0.0] * (n + 1)
for _ in range(80):
    S[0], _ = env.reset()
    A[0] = pi(S[0])
    T = float("inf")
    t = 0
    while True:
        if t < T:
            k = (t + 1) % (n + 1)
            S[k], R[k], terminal, _, _ = env.step(A[t % (n + 1)])
            if terminal:
                T = t + 1
            else:
                A[k] = pi(S[k])
        tau = t - n + 1
        if tau >= 0:
            G = sum(gamma ** (i - tau - 1) * R[i % (n + 1)] for i in range(tau + 1, min(tau + n, T) + 1))
            if tau + n < T:
                G += gamma**n * Q[S[(tau + n) % (n + 1)], A[(tau + n) % (n + 1)]]
            cell = S[tau % (n + 1)], A[tau % (n + 1)]
            Q[cell] += alpha * (G - Q[cell])
        if tau == T - 1:
            break
        t += 1
