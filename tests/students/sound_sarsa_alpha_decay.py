"""SARSA on Blackjack with a defaultdict of arrays and a step size that shrinks each episode."""

import sys
from collections import defaultdict

import gymnasium as gym
import numpy as np

from pgrl_core import record


def make_policy(Q, epsilon, rng):
    def policy(obs):
        probs = np.ones(2) * epsilon / 2
        probs[np.argmax(Q[obs])] += 1 - epsilon
        return int(rng.random() >= probs[0])

    return policy


def sarsa(env, Q, num_episodes, discount_factor=0.9, epsilon=0.25):
    policy = make_policy(Q, epsilon, np.random.default_rng(7))
    for i_episode in range(num_episodes):
        alpha = max(0.05, 0.6 * 0.99**i_episode)
        obs, _ = env.reset(seed=7 if i_episode == 0 else None)
        action = policy(obs)
        while True:
            next_obs, reward, done, _, _ = env.step(action)
            if done:
                Q[obs][action] += alpha * (reward - Q[obs][action])
                break
            next_action = policy(next_obs)
            td_target = reward + discount_factor * Q[next_obs][next_action]
            Q[obs][action] += alpha * (td_target - Q[obs][action])
            obs, action = next_obs, next_action


Q = defaultdict(lambda: np.zeros(2))
sarsa(record(gym.make("Blackjack-v1"), sys.argv[1], q=Q), Q, 220)
