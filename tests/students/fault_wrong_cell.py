"""3-step SARSA that works out the right target for its oldest pair but applies it to the pair just taken."""

import random
import sys

import numpy as np

from pgrl_core import record


class Stairs:
    def reset(self):
        self.floor = 0
        return self.floor, {}

    def step(self, action):
        self.floor = min(8, max(0, self.floor + (-1, 1, 2)[action]))
        return self.floor, (-0.5, -1.0, -2.5)[action], self.floor == 8, False, {}


def greedy_or_random(floor):
    return random.randrange(3) if random.random() < 0.3 else int(Q[floor].argmax())


random.seed(26)
Q = np.zeros((9, 3))
env = record(Stairs(), sys.argv[1], q=Q)

for _ in range(25):
    state, _ = env.reset()
    action = greedy_or_random(state)
    buffer = []
    top = False
    while not top:
        new_state, reward, top, _, _ = env.step(action)
        new_action = greedy_or_random(new_state)
        buffer.append((state, action, reward))
        while len(buffer) == 3 or (top and buffer):
            G = 0 if top else Q[new_state, new_action]
            for item in buffer[::-1]:
                G = item[2] + 0.9 * G
            buffer.pop(0)
            Q[state, action] += 0.2 * (G - Q[state, action])
        state, action = new_state, new_action
