"""REINFORCE with state values learned from earlier episodes as its baseline, both tables attached inside train()."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record


def rollout(env, pi, rng):
    obs, _ = env.reset(seed=int(rng.integers(10_000)))
    while True:
        act = rng.choice(4, p=pi[obs])
        new, rew, term, trunc, _ = env.step(act)
        yield obs, act, rew
        if term or trunc:
            return
        obs = new


def train(env, lr_actor=0.4, lr_critic=0.2, gamma=0.9):
    rng = np.random.default_rng(77)
    theta = rng.normal(scale=0.1, size=(6, 4))
    V = np.zeros(6)
    env.watch(theta=theta, v=V)
    for _ in range(80):
        pi = np.exp(theta) / np.exp(theta).sum(axis=1, keepdims=True)
        obs, acts, rews = map(np.array, zip(*rollout(env, pi, rng), strict=True))
        powers = gamma ** np.arange(len(rews))
        returns = np.cumsum((powers * rews)[::-1])[::-1] / powers
        advantages = returns - V[obs]
        np.add.at(theta, obs, lr_actor * (powers * advantages)[:, None] * (np.eye(4)[acts] - pi[obs]))
        for o, g in zip(obs, returns, strict=True):
            V[o] += lr_critic * (g - V[o])


train(record(gym.make("FrozenLake-v1", desc=["SFF", "HFG"]), sys.argv[1]))
