"""Q-learning on CliffWalking that plays a greedy episode without learning after every fourth training episode."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record


def play(env, Q, rng, learn):
    s, _ = env.reset()
    score = 0
    while True:
        a = int(rng.integers(4)) if learn and rng.random() < 0.15 else int(Q[s].argmax())
        s2, r, goal, timeout, _ = env.step(a)
        if learn:
            y = r if goal else r + 0.9 * Q[s2].max()
            Q[s, a] += 0.6 * (y - Q[s, a])
        score += r
        if goal or timeout:
            return score
        s = s2


def main(path):
    rng = np.random.default_rng(30)
    Q = np.zeros((48, 4))
    env = record(gym.make("CliffWalking-v1", max_episode_steps=90), path, q=Q)
    env.reset(seed=30)
    scores = []
    for i in range(1, 25):
        play(env, Q, rng, learn=True)
        if i % 4 == 0:
            scores.append(play(env, Q, rng, learn=False))
    env.close()
    return scores


main(sys.argv[1])
