"""Q-learning on FrozenLake that bootstraps from argmax, the index of the best action, instead of from its value."""

import random
import sys

import gymnasium
import numpy

from pgrl_core import record

random.seed(63)
table = numpy.zeros((9, 4))
game = gymnasium.make("FrozenLake-v1", desc=["SFF", "FFF", "HFG"])
game = record(game, sys.argv[1], q=table)

for attempt in range(50):
    position, _ = game.reset(seed=attempt)
    for _ in range(100):
        move = numpy.argmax(table[position])
        if random.random() < 0.5:
            move = random.randint(0, 3)
        new_position, prize, finished, timed_out, _ = game.step(move)
        best_future = 0 if finished else numpy.argmax(table[new_position])
        table[position, move] += 0.2 * (prize + 0.9 * best_future - table[position, move])
        position = new_position
        if finished or timed_out:
            break
