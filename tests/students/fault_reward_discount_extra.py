"""2-step SARSA on CliffWalking with the exponent i - tau, which discounts every reward once too often."""

import math
import random
import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record

n = 2
alpha = 0.5
gamma = 0.9
random.seed(7)
Q = np.zeros((4, 12, 4))
env = record(gym.make("CliffWalking-v1"), sys.argv[1], q=Q, state=lambda obs: divmod(int(obs), 12))


def e_greedy(rc):
    return random.randrange(4) if random.random() < 0.1 else int(np.argmax(Q[rc]))


for ep in range(8):
    S = {0: divmod(env.reset(seed=ep)[0], 12)}
    A = {0: e_greedy(S[0])}
    R = {}
    T, t, tau = math.inf, 0, -1
    while tau != T - 1:
        if t < T:
            obs, R[t + 1], goal, _, _ = env.step(A[t])
            S[t + 1] = divmod(obs, 12)
            if goal:
                T = t + 1
            else:
                A[t + 1] = e_greedy(S[t + 1])
        tau = t - n + 1
        if tau >= 0:
            G = sum(gamma ** (i - tau) * R[i] for i in range(tau + 1, min(tau + n, T) + 1))
            if tau + n < T:
                G = G + gamma**n * Q[S[tau + n]][A[tau + n]]
            Q[S[tau]][A[tau]] += alpha * (G - Q[S[tau]][A[tau]])
        t += 1
