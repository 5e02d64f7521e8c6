"""Expected SARSA on FrozenLake, sharing the greedy probability among ties, with the table made inside train()."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record


def action_probabilities(row: np.ndarray, epsilon: float) -> np.ndarray:
    greedy = row == row.max()
    return epsilon / len(row) + (1 - epsilon) * greedy / greedy.sum()


def train(env, episodes: int, alpha: float, gamma: float, epsilon: float) -> np.ndarray:
    rng = np.random.default_rng(13)
    Q = np.ones((env.observation_space.n, env.action_space.n))
    env.watch(Q)
    for k in range(episodes):
        state, _ = env.reset(seed=100 + k)
        terminated = truncated = False
        while not (terminated or truncated):
            action = rng.choice(4, p=action_probabilities(Q[state], epsilon))
            nxt, reward, terminated, truncated, _ = env.step(action)
            expectation = 0.0 if terminated else action_probabilities(Q[nxt], epsilon) @ Q[nxt]
            Q[state, action] += alpha * (reward + gamma * expectation - Q[state, action])
            state = nxt
    return Q


if __name__ == "__main__":
    env = record(gym.make("FrozenLake-v1"), sys.argv[1])
    train(env, episodes=100, alpha=0.4, gamma=0.95, epsilon=0.2)
    env.close()
