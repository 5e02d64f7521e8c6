"""REINFORCE that sums its gradient over five episodes, with a constant baseline and no discount on the step."""

import sys

import numpy as np

from pgrl_core import record


class Orchard:
    """Walk right or down a 3 by 3 orchard, picking the fruit on the way."""

    fruit = ((0, 1, 0), (2, 0, 4), (1, 3, 1))

    def reset(self):
        self.row = self.col = 0
        return (0, 0), {}

    def step(self, down):
        self.row += down
        self.col += 1 - down
        left = max(self.row, self.col) == 3
        picked = 0 if left else self.fruit[self.row][self.col]
        return (self.row, self.col), picked, left, False, {}


np.random.seed(5)
prefs = np.zeros((4, 4, 2))
accumulated = np.zeros_like(prefs)
env = record(Orchard(), sys.argv[1], theta=prefs)

for episode in range(1, 101):
    tree, _ = env.reset()
    stack, left = [], False
    while not left:
        probs = np.exp(prefs[tree]) / np.sum(np.exp(prefs[tree]))
        a = np.random.choice(2, p=probs)
        new_tree, r, left, _, _ = env.step(a)
        stack.append((tree, np.identity(2)[a] - probs, r))
        tree = new_tree
    ret = 0
    while stack:
        tree, direction, r = stack.pop()
        ret = 0.8 * ret + r
        accumulated[tree] += (ret - 1.5) * direction
    if episode % 5 == 0:
        prefs += 0.03 * accumulated
        accumulated.fill(0)
