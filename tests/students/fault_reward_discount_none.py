"""4-step SARSA on Taxi that adds up the rewards without discounting them, though it discounts the Q term."""

import sys
from collections import deque

import gymnasium as gym
import numpy as np

from pgrl_core import record

HP = {"n": 4, "lr": 0.2, "gamma": 0.9, "eps": 0.2}


def main():
    rng = np.random.default_rng(24)
    Q = np.zeros((500, 6))
    env = record(gym.make("Taxi-v4", max_episode_steps=100), sys.argv[1], q=Q)

    def policy(s):
        return rng.integers(6) if rng.random() < HP["eps"] else Q[s].argmax()

    for ep in range(12):
        cells, rewards = deque(), deque()
        s, _ = env.reset(seed=ep)
        a = policy(s)
        term = trunc = False
        while not (term or trunc):
            cells.append((s, a))
            s, r, term, trunc, _ = env.step(a)
            rewards.append(r)
            a = policy(s)
            keep = 0 if term or trunc else HP["n"] - 1
            while len(cells) > keep:
                G = sum(rewards)
                if not term:
                    G += HP["gamma"] ** len(rewards) * Q[s, a]
                cell = cells.popleft()
                rewards.popleft()
                Q[cell] += HP["lr"] * (G - Q[cell])
    env.close()


if __name__ == "__main__":
    main()
