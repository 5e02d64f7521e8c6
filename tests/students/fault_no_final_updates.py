"""4-step SARSA with a sliding window that is thrown away at the goal with three updates still pending."""

import random
import sys
from collections import defaultdict, deque

import gymnasium as gym

from pgrl_core import record

N_STEPS = 4
STEP_SIZE = 0.3
GAMMA = 0.9

random.seed(9)
Q = defaultdict(float)
env = record(gym.make("CliffWalking-v1"), sys.argv[1], q=Q)


def eps_greedy(s, eps=0.1):
    if random.random() < eps:
        return random.randrange(4)
    return max((Q[s, a], random.random(), a) for a in range(4))[2]


for ep in range(8):
    window = deque()
    s, _ = env.reset(seed=ep)
    a = eps_greedy(s)
    done = False
    while not done:
        s_new, r, done, _, _ = env.step(a)
        window.append(((s, a), r))
        s, a = s_new, eps_greedy(s_new)
        if len(window) == N_STEPS:
            G = sum(GAMMA**i * rew for i, (_, rew) in enumerate(window))
            if not done:
                G += GAMMA**N_STEPS * Q[s, a]
            oldest, _ = window.popleft()
            Q[oldest] += STEP_SIZE * (G - Q[oldest])
env.close()
