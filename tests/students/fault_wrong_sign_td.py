"""Q-learning on Taxi that defines its error as prediction minus target and then adds it."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record

np.random.seed(39)
action_values = np.zeros((500, 6), np.float32)
env = record(gym.make("Taxi-v4", max_episode_steps=40), sys.argv[1], q=action_values)
losses = []

for epoch in range(20):
    observation, _ = env.reset(seed=epoch)
    running = True
    while running:
        greedy = np.random.rand() > 0.3
        action = action_values[observation].argmax() if greedy else np.random.randint(6)
        following, reward, terminated, truncated, _ = env.step(action)

        prediction = action_values[observation, action]
        label = reward + (0 if terminated else 0.9 * action_values[following].max())
        error = prediction - label
        action_values[observation, action] += 0.05 * error
        losses.append(error**2)

        observation, running = following, not (terminated or truncated)
