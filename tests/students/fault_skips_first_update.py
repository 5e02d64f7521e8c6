"""3-step SARSA on CliffWalking that tests tau > 0, so the first pair of each episode is never updated."""

import itertools
import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record


def n_step_sarsa(env, Q, n, alpha, gamma, epsilon, episodes):
    rng = np.random.default_rng(2)

    def act(s):
        return int(rng.integers(4) if rng.random() < epsilon else Q[s].argmax())

    for ep in range(episodes):
        states = [env.reset(seed=ep)[0]]
        actions = [act(states[0])]
        rewards = [0]
        T = sys.maxsize
        for t in itertools.count():
            if t < T:
                s, r, terminated, _, _ = env.step(actions[t])
                states.append(s)
                rewards.append(r)
                if terminated:
                    T = t + 1
                else:
                    actions.append(act(s))
            tau = t - n + 1
            if tau > 0:
                G = 0
                for i in range(tau + 1, min(tau + n, T) + 1):
                    G += gamma ** (i - tau - 1) * rewards[i]
                if tau + n < T:
                    G += gamma**n * Q[states[tau + n], actions[tau + n]]
                Q[states[tau], actions[tau]] += alpha * (G - Q[states[tau], actions[tau]])
            if tau == T - 1:
                break


Q = np.zeros((48, 4))
n_step_sarsa(record(gym.make("CliffWalking-v1"), sys.argv[1], q=Q), Q, 3, 0.4, 0.95, 0.1, 8)
