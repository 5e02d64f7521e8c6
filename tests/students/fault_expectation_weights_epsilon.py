"""Expected SARSA on CliffWalking that gives each action the weight epsilon, not epsilon over the number of actions."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record

nS, nA = 48, 4
alpha, gamma, epsilon = 0.4, 0.7, 0.1


def expected_value(q_row):
    weights = np.ones(nA) * epsilon
    weights[np.argmax(q_row)] += 1 - epsilon
    return np.dot(weights, q_row)


np.random.seed(46)
Q = np.zeros((nS, nA))
env = record(gym.make("CliffWalking-v1", max_episode_steps=120), sys.argv[1], q=Q)

for i in range(12):
    s, _ = env.reset(seed=i)
    while True:
        a = np.random.randint(nA) if np.random.random() < epsilon else np.argmax(Q[s])
        ns, r, term, trunc, _ = env.step(a)
        backup = r + (gamma * expected_value(Q[ns]) if not term else 0)
        Q[s][a] += alpha * (backup - Q[s][a])
        if term or trunc:
            break
        s = ns
env.close()
