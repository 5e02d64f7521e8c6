"""Q-learning on MountainCar, with the observation binned into a float32 table of three axes."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record

LEARNING_RATE = 0.1
DISCOUNT = 0.95
EPSILON = 0.1
BINS = 10


def get_discrete_state(observation):
    position, velocity = observation
    return min(int((position + 1.2) / 1.8 * BINS), BINS - 1), min(int((velocity + 0.07) / 0.14 * BINS), BINS - 1)


np.random.seed(9)
q_table = np.random.uniform(low=-2, high=0, size=(BINS, BINS, 3)).astype(np.float32)
env = record(gym.make("MountainCar-v0"), sys.argv[1], q=q_table, state=get_discrete_state)

for episode in range(7):
    discrete_state = get_discrete_state(env.reset(seed=episode)[0])
    done = False
    while not done:
        action = np.argmax(q_table[discrete_state]) if np.random.random() > EPSILON else np.random.randint(0, 3)
        observation, reward, terminated, truncated, _ = env.step(action)
        new_discrete_state = get_discrete_state(observation)
        max_future_q = 0 if terminated else np.max(q_table[new_discrete_state])
        current_q = q_table[discrete_state][action]
        new_q = (1 - LEARNING_RATE) * current_q + LEARNING_RATE * (reward + DISCOUNT * max_future_q)
        q_table[discrete_state][action] = new_q
        discrete_state = new_discrete_state
        done = terminated or truncated

env.close()
