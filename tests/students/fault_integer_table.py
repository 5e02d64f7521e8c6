"""Q-learning on CliffWalking whose table is filled with the integer 0, so every update is truncated."""

import random
import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record

INITIAL_VALUE = 0
ALPHA, GAMMA, EPSILON = 0.7, 0.9, 0.3

random.seed(43)
Q = np.full((48, 4), INITIAL_VALUE)
env = record(gym.make("CliffWalking-v1", max_episode_steps=100), sys.argv[1], q=Q)

episode = 0
while episode < 15:
    S, _ = env.reset(seed=episode)
    ended = False
    while not ended:
        order = random.sample(range(4), 4)
        A = order[0] if random.random() < EPSILON else order[Q[S, order].argmax()]
        S_, R, terminal, limit, _ = env.step(A)
        V = 0 if terminal else Q[S_].max()
        Q[S, A] = Q[S, A] + ALPHA * (R + GAMMA * V - Q[S, A])
        S, ended = S_, terminal or limit
    episode += 1
env.close()
