"""Q-learning on Taxi in one flat loop over a budget of steps, which runs out in the middle of an episode."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record

TOTAL_TIMESTEPS = 1730

env = gym.make("Taxi-v4")
q = np.zeros((env.observation_space.n, env.action_space.n))
env = record(env, sys.argv[1], q=q)
env.action_space.seed(1)
np.random.seed(1)

obs, info = env.reset(seed=1)
for _ in range(TOTAL_TIMESTEPS):
    action = env.action_space.sample() if np.random.random() < 0.2 else np.argmax(q[obs])
    next_obs, reward, terminated, truncated, info = env.step(action)

    td_error = reward + 0.95 * np.max(q[next_obs]) * (not terminated) - q[obs, action]
    q[obs, action] += 0.7 * td_error

    obs = next_obs
    if terminated or truncated:
        obs, info = env.reset()
