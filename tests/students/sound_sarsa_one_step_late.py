"""SARSA with a dict keyed by pairs that updates each pair only after the next action has been carried out."""

import random
import sys

from pgrl_core import record

MOVES = {"N": (0, -1), "S": (0, 1), "E": (1, 0), "W": (-1, 0)}


class Room:
    def reset(self):
        self.x, self.y = 0, 0
        return (self.x, self.y)

    def step(self, move):
        dx, dy = MOVES[move]
        self.x = min(3, max(0, self.x + dx))
        self.y = min(2, max(0, self.y + dy))
        at_door = (self.x, self.y) == (3, 2)
        return (self.x, self.y), 5 if at_door else -1, at_door, {}


def pick(pos):
    options = list(MOVES)
    random.shuffle(options)
    if random.random() < 0.1:
        return options[0]
    return max(options, key=lambda m: q.get((pos, m), 0.0))


def nudge(key, target):
    old = q.get(key, 0.0)
    q[key] = old + 0.4 * (target - old)


random.seed(8)
q = {}
room = record(Room(), sys.argv[1], q=q, actions=list(MOVES))
for _ in range(40):
    pos, done = room.reset(), False
    previous, previous_reward = None, 0
    while not done:
        move = pick(pos)
        new_pos, reward, done, _ = room.step(move)
        if previous is not None:
            nudge(previous, previous_reward + 0.95 * q.get((pos, move), 0.0))
        previous, previous_reward, pos = (pos, move), reward, new_pos
    nudge(previous, previous_reward)
