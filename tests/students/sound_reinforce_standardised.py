"""REINFORCE on CliffWalking with float32 logits, standardised returns and no discount on the step."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record


class Policy:
    def __init__(self, n_obs, n_act):
        self.logits = np.zeros((n_obs, n_act), dtype=np.float32)
        self.rng = np.random.default_rng(543)
        self.saved, self.rewards = [], []

    def select_action(self, obs):
        e = np.exp(self.logits[obs] - self.logits[obs].max())
        probs = e / e.sum()
        action = int(self.rng.choice(len(probs), p=probs))
        dlog = -probs
        dlog[action] += 1
        self.saved.append((obs, dlog))
        return action

    def finish_episode(self, lr=0.05, gamma=0.99):
        running, returns = 0, []
        for r in self.rewards[::-1]:
            running = r + gamma * running
            returns.insert(0, running)
        returns = np.array(returns)
        returns = (returns - returns.mean()) / (returns.std() + 1e-8)
        for (obs, dlog), ret in zip(self.saved, returns, strict=True):
            self.logits[obs] += lr * ret * dlog
        self.saved, self.rewards = [], []


policy = Policy(48, 4)
env = record(gym.make("CliffWalking-v1", max_episode_steps=40), sys.argv[1], theta=policy.logits)
for i_episode in range(25):
    obs, _ = env.reset(seed=i_episode)
    while True:
        obs, reward, terminated, truncated, _ = env.step(policy.select_action(obs))
        policy.rewards.append(reward)
        if terminated or truncated:
            break
    policy.finish_episode()
env.close()
