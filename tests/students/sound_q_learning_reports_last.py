"""Q-learning on a reward matrix with None for missing doors, reporting each step by hand after its update."""

import random
import sys

from pgrl_core import record

X = None
REWARD = [
    [X, -1, X, -2, X],
    [-1, X, -1, -1, X],
    [X, -1, X, X, 20],
    [-2, -1, X, X, 10],
    [X, X, X, X, X],
]
OUTSIDE = 4

random.seed(2)
Q = [[None if r is None else 0.0 for r in row] for row in REWARD]
log = record(None, sys.argv[1], q=Q)

for _ in range(60):
    room = random.randrange(4)
    while room != OUTSIDE:
        doors = [d for d in range(5) if Q[room][d] is not None]
        door = random.choice(doors) if random.random() < 0.4 else max(doors, key=Q[room].__getitem__)
        ahead = max((x for x in Q[door] if x is not None), default=0.0)
        Q[room][door] += 0.25 * (REWARD[room][door] + 0.8 * ahead - Q[room][door])
        log.report(room, door, REWARD[room][door], door, terminated=door == OUTSIDE)
        room = door
