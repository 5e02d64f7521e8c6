"""Monte Carlo control on Blackjack with a four-axis table and incremental averages."""

import sys

import gymnasium as gym
import numpy as np

from pgrl_core import record


def index(hand):
    total, dealer, ace = hand
    return int(total), int(dealer), int(ace)


rng = np.random.default_rng(52)
Q = np.zeros((32, 11, 2, 2))
N = np.zeros_like(Q)
table = record(gym.make("Blackjack-v1", sab=True), sys.argv[1], q=Q, state=index)

for deal in range(1, 401):
    eps = 20 / (20 + deal)
    hand, _ = table.reset(seed=deal)
    seen = []
    finished = False
    while not finished:
        s = index(hand)
        hit = int(rng.integers(2) if rng.random() < eps else Q[s].argmax())
        seen.append((*s, hit))
        hand, payoff, finished, _, _ = table.step(hit)
    # only the last step pays, and there is no discount
    for cell in seen:
        N[cell] += 1
        Q[cell] += (payoff - Q[cell]) / N[cell]

table.close()
