"""SARSA with sound updates whose search for the best action starts from 0, although all values are negative."""

import random
import sys

from pgrl_core import record


class Swamp:
    def reset(self):
        self.patch, self.moves = 0, 0
        return self.patch, {}

    def step(self, action):  # wade, hop or turn back
        self.patch = max(0, min(5, self.patch + [random.randint(0, 1), 1, -1][action]))
        self.moves += 1
        return self.patch, [-3, -1, -2][action], self.patch == 5, self.moves >= 30, {}


def getAction(state):
    if random.random() < 0.1:
        return random.randint(0, 2)
    bestAction = 0
    bestValue = 0
    for action in range(3):
        if Q[state][action] > bestValue:
            bestValue = Q[state][action]
            bestAction = action
    return bestAction


random.seed(57)
Q = [[0.0, 0.0, 0.0] for _ in range(6)]
swamp = record(Swamp(), sys.argv[1], q=Q)

for _ in range(60):
    state = swamp.reset()[0]
    action = getAction(state)
    while True:
        nextState, reward, dry, tired, _ = swamp.step(action)
        nextAction = getAction(nextState)
        nextValue = 0 if dry else Q[nextState][nextAction]
        Q[state][action] += 0.3 * (reward + 0.9 * nextValue - Q[state][action])
        if dry or tired:
            break
        state, action = nextState, nextAction
