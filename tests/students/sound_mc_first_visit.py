"""First-visit Monte Carlo control on FrozenLake, keeping every return and averaging them."""

import random
import sys
from collections import defaultdict

import gymnasium as gym

from pgrl_core import record

random.seed(12)
gamma, epsilon = 0.9, 0.3
Q = defaultdict(lambda: [0.0, 0.0, 0.0, 0.0])
Returns = defaultdict(list)
env = record(gym.make("FrozenLake-v1", desc=["SFF", "FFH", "FFG"]).unwrapped, sys.argv[1], q=Q)


def generate_episode(seed):
    pairs, rewards = [], []
    state, _ = env.reset(seed=seed)
    done = False
    while not done:
        candidates = [a for a in range(4) if Q[state][a] == max(Q[state])]
        action = random.choice(range(4) if random.random() < epsilon else candidates)
        pairs.append((state, action))
        state, reward, done, _, _ = env.step(action)
        rewards.append(reward)
    return pairs, rewards


for i in range(80):
    pairs, rewards = generate_episode(i)
    G = 0
    for t in range(len(pairs) - 1, -1, -1):
        G = gamma * G + rewards[t]
        if pairs[t] not in pairs[:t]:
            St, At = pairs[t]
            Returns[St, At].append(G)
            Q[St][At] = sum(Returns[St, At]) / len(Returns[St, At])
