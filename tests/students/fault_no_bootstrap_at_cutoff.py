"""Q-learning on Taxi that folds the time limit into done and so treats it as terminal."""

import random
import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record

alpha = 0.6
gamma = 0.9
epsilon = 0.1

random.seed(42)
qtable = np.zeros((500, 6))
env = record(gym.make("Taxi-v4", max_episode_steps=60), sys.argv[1], q=qtable)

for i in range(30):
    state, info = env.reset(seed=i % 3)
    done = False

    while not done:
        action = random.randint(0, 5) if random.uniform(0, 1) < epsilon else np.argmax(qtable[state])
        next_state, reward, terminated, truncated, info = env.step(action)
        done = terminated or truncated

        old_value = qtable[state, action]
        next_max = 0 if done else np.max(qtable[next_state])
        qtable[state, action] = (1 - alpha) * old_value + alpha * (reward + gamma * next_max)
        state = next_state

env.close()
