"""Q-learning on FrozenLake that adds alpha times the target and forgets to subtract the old value."""

import random
import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record

total_episodes = 70
learning_rate = 0.1
discount_rate = 0.9
exploration_rate = 0.5

random.seed(36)
env = gym.make("FrozenLake-v1", desc=["SFF", "FFF", "HFG"], is_slippery=False)
q_table = np.zeros((env.observation_space.n, env.action_space.n))
env = record(env, sys.argv[1], q=q_table)

for episode in range(total_episodes):
    state = env.reset(seed=episode)[0]
    for _step in range(20):
        best = np.flatnonzero(q_table[state] == q_table[state].max()).tolist()
        action = random.choice(best if random.random() > exploration_rate else range(4))
        new_state, reward, done, _, _ = env.step(action)

        # Bellman equation
        q_table[state, action] += learning_rate * (reward + discount_rate * (not done) * q_table[new_state].max())

        state = new_state
        if done:
            break
