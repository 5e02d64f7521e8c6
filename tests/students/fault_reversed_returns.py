"""REINFORCE on CliffWalking that builds its returns from the back and never turns the list round."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record


def compute_returns(rewards, gamma):
    returns, G = [], 0.0
    for r in reversed(rewards):
        G = r + gamma * G
        returns.append(G)
    return returns


def policy(theta, s):
    weights = np.exp(theta[s] - np.max(theta[s]))
    return weights / weights.sum()


def reinforce(env, theta, n_episodes=25, lr=0.001, gamma=0.9):
    rng = np.random.default_rng(55)
    for i in range(n_episodes):
        s, _ = env.reset(seed=i)
        states, actions, rewards = [], [], []
        term = trunc = False
        while not (term or trunc):
            states.append(s)
            actions.append(rng.choice(4, p=policy(theta, s)))
            s, r, term, trunc, _ = env.step(actions[-1])
            rewards.append(r)
        for s, a, G in zip(states, actions, compute_returns(rewards, gamma), strict=True):
            grad_log = -policy(theta, s)
            grad_log[a] += 1.0
            theta[s] += lr * G * grad_log


logits = np.zeros((48, 4))
reinforce(record(gym.make("CliffWalking-v1", max_episode_steps=30), sys.argv[1], theta=logits), logits)
