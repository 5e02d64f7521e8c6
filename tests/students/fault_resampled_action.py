"""SARSA on CliffWalking that draws one action for the target and then draws again to act."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record


def choose_action(Q, state, eps):
    if np.random.uniform() < eps:
        return np.random.choice(4)
    return np.argmax(Q[state])


def run_episode(env, Q, alpha, gamma, eps):
    state, _ = env.reset(seed=0)
    for _ in range(120):
        action = choose_action(Q, state, eps)
        state2, reward, terminated, _, _ = env.step(action)
        action2 = choose_action(Q, state2, eps)
        predict = Q[state, action]
        target = reward if terminated else reward + gamma * Q[state2, action2]
        Q[state, action] += alpha * (target - predict)
        if terminated:
            break
        state = state2


np.random.seed(10)
Q = np.zeros((48, 4))
env = record(gym.make("CliffWalking-v1"), sys.argv[1], q=Q)
for _ in range(15):
    run_episode(env, Q, alpha=0.5, gamma=0.95, eps=0.2)
