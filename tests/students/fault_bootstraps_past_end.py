"""Q-learning on Blackjack that bootstraps after the hand is over, from a final observation that is also a live one."""

import random
import sys
from collections import defaultdict

import gymnasium as gym
import numpy as np

from pgrl_core import record


class BlackjackAgent:
    def __init__(self, learning_rate, epsilon, discount_factor):
        self.q_values = defaultdict(lambda: np.zeros(2))
        self.lr = learning_rate
        self.epsilon = epsilon
        self.discount_factor = discount_factor

    def get_action(self, obs):
        if random.random() < self.epsilon:
            return random.randint(0, 1)
        return int(np.argmax(self.q_values[obs]))

    def update(self, obs, action, reward, next_obs):
        future_q_value = np.max(self.q_values[next_obs])
        temporal_difference = reward + self.discount_factor * future_q_value - self.q_values[obs][action]
        self.q_values[obs][action] += self.lr * temporal_difference


random.seed(21)
agent = BlackjackAgent(learning_rate=0.1, epsilon=0.2, discount_factor=0.95)
env = record(gym.make("Blackjack-v1"), sys.argv[1], q=agent.q_values)
for hand in range(220):
    obs, info = env.reset(seed=hand)
    terminated = False
    while not terminated:
        action = agent.get_action(obs)
        next_obs, reward, terminated, truncated, info = env.step(action)
        agent.update(obs, action, reward, next_obs)
        obs = next_obs
env.close()
