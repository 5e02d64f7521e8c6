"""Tabular REINFORCE that subtracts the gradient of the return as though it were that of a loss."""

import sys

import numpy as np

from pgrl_core import record

rng = np.random.default_rng(41)


class Tree:
    """Three choices of left or right down a binary tree, with a prize at each node."""

    prizes = rng.integers(-2, 5, size=15).tolist()

    def reset(self):
        self.node = 0
        return self.node

    def step(self, side):
        self.node = 2 * self.node + 1 + side
        return self.node, self.prizes[self.node], self.node >= 7


def sgd_step(params, grads, lr=0.05):
    params -= lr * grads


params = np.zeros((15, 2))
tree = record(Tree(), sys.argv[1], theta=params)

for _ in range(60):
    probs = np.exp(params) / np.exp(params).sum(1)[:, None]
    node, path, prizes = tree.reset(), [], []
    for _depth in range(3):
        side = int(rng.choice(2, p=probs[node]))
        path.append((node, side))
        node, prize, _ = tree.step(side)
        prizes.append(prize)

    grads = np.zeros_like(params)
    for t, (node, side) in enumerate(path):
        grads[node] -= sum(prizes[t:]) * probs[node]
        grads[node, side] += sum(prizes[t:])
    sgd_step(params, grads)
