"""5-step SARSA that plays a whole episode first and then makes its updates in order."""

import random
import sys

from pgrl_core import record


class RandomWalk:
    """Nine cells in a row; both ends finish the episode."""

    def reset(self):
        self.cell = 4
        return self.cell

    def step(self, action):
        move = 1 if action == 1 else -1
        self.cell += move if random.random() < 0.8 else -move
        return self.cell, {0: -1.0, 8: 2.0}.get(self.cell, -0.05), self.cell in (0, 8)


random.seed(5)
N = 5
table = [[0.0, 0.0] for _ in range(9)]
walk = record(RandomWalk(), sys.argv[1], q=table)

for _ in range(60):
    states, actions, rewards = [], [], []
    s, done = walk.reset(), False
    while not done:
        left, right = table[s]
        a = random.randint(0, 1) if random.random() < 0.2 or left == right else int(right > left)
        states.append(s)
        actions.append(a)
        s, r, done = walk.step(a)
        rewards.append(r)

    for t, (s, a) in enumerate(zip(states, actions, strict=True)):
        g = sum(0.9**k * r for k, r in enumerate(rewards[t : t + N]))
        if t + N < len(states):
            g += 0.9**N * table[states[t + N]][actions[t + N]]
        table[s][a] += 0.2 * (g - table[s][a])
