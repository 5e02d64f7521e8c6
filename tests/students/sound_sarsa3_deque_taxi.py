"""3-step SARSA on Taxi with a deque and a float32 table; at the time limit every pending pair bootstraps."""

import random
import sys
from collections import deque

import gymnasium
import numpy as np

from pgrl_core import record


class NStepSarsa:
    def __init__(self, n_states, n_actions, n=3, lr=0.25, discount=0.9, epsilon=0.15):
        self.q = np.zeros((n_states, n_actions), dtype=np.float32)
        self.n, self.lr, self.discount, self.epsilon = n, lr, discount, epsilon
        self.memory = deque()

    def act(self, obs):
        row = self.q[obs].tolist()
        if random.random() < self.epsilon:
            return random.randrange(len(row))
        return random.choice([i for i, x in enumerate(row) if x == max(row)])

    def learn_oldest(self, tail):
        ret = 0.0 if tail is None else self.q[tail]
        for _, _, r in reversed(self.memory):
            ret = r + self.discount * ret
        s, a, _ = self.memory.popleft()
        self.q[s, a] += self.lr * (ret - self.q[s, a])

    def run_episode(self, env, seed):
        obs, _ = env.reset(seed=seed)
        act = self.act(obs)
        over = False
        while not over:
            new_obs, rew, term, trunc, _ = env.step(act)
            self.memory.append((obs, act, rew))
            obs, act, over = new_obs, self.act(new_obs), term or trunc
            while len(self.memory) == self.n or (over and self.memory):
                self.learn_oldest(None if term else (obs, act))


if __name__ == "__main__":
    random.seed(11)
    agent = NStepSarsa(500, 6)
    taxi = record(gymnasium.make("Taxi-v4"), sys.argv[1], q=agent.q)
    for i in range(8):
        agent.run_episode(taxi, i)
    taxi.close()
