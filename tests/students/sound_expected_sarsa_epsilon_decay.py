"""Expected SARSA on CliffWalking with a list of lists and an epsilon that decays each episode."""

import random
import sys

import gymnasium

from pgrl_core import record

random.seed(17)
learningRate = 0.5
discount = 0.9
explorationRate = 0.6

qValues = [[0.0] * 4 for _ in range(48)]
env = gymnasium.wrappers.TimeLimit(gymnasium.make("CliffWalking-v1"), 100)
env = record(env, sys.argv[1], q=qValues)

for episodeNumber in range(25):
    state, info = env.reset(seed=episodeNumber)
    finished = False
    while not finished:
        if random.uniform(0, 1) < explorationRate:
            action = random.randint(0, 3)
        else:
            action = qValues[state].index(max(qValues[state]))
        newState, reward, reachedGoal, outOfTime, info = env.step(action)
        target = reward
        if not reachedGoal:
            row = qValues[newState]
            target += discount * ((1 - explorationRate) * max(row) + explorationRate * sum(row) / 4)
        qValues[state][action] += learningRate * (target - qValues[state][action])
        state = newState
        finished = reachedGoal or outOfTime
    explorationRate = max(0.05, explorationRate * 0.88)
