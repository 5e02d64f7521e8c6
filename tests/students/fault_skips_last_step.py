"""Q-learning in a small maze that breaks out of the loop on the terminal step before updating."""

import random
import sys

from pgrl_core import record

MAZE = ["S..#", ".#..", "...G"]
STEP = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
OPEN = [(i, j) for i, line in enumerate(MAZE) for j, ch in enumerate(line) if ch != "#"]


class Maze:
    def reset(self):
        self.at = (0, 0)
        return self.at

    def step(self, name):
        wanted = (self.at[0] + STEP[name][0], self.at[1] + STEP[name][1])
        if wanted in OPEN:
            self.at = wanted
        won = MAZE[self.at[0]][self.at[1]] == "G"
        return self.at, 10 if won else -1, won


random.seed(1)
Q = {square: dict.fromkeys(STEP, 0.0) for square in OPEN}
maze = record(Maze(), sys.argv[1], q=Q)

for _ in range(35):
    square = maze.reset()
    while True:
        name = random.choice(list(STEP)) if random.random() < 0.2 else max(STEP, key=Q[square].get)
        new_square, reward, won = maze.step(name)
        if won:
            break
        Q[square][name] += 0.5 * (reward + 0.9 * max(Q[new_square].values()) - Q[square][name])
        square = new_square
