"""2-step SARSA, reported by hand, that reuses its loop index and so discounts the Q term by gamma to the n - 1."""

import random
import sys

from pgrl_core import record

random.seed(16)
LAST, N, GAMMA = 9, 2, 0.7
Q = [[0.0, 0.0] for _ in range(LAST + 1)]
log = record(None, sys.argv[1], q=Q)

for _ in range(40):
    # a board game: action 0 walks one square, action 1 rolls a die and pays a fee
    squares, moves, points = [0], [], []
    while squares[-1] != LAST:
        here = squares[-1]
        move = random.getrandbits(1) if random.random() < 0.3 else int(Q[here][1] > Q[here][0])
        there = min(LAST, here + (random.randint(0, 3) if move else 1))
        point = 6 * (there == LAST) - 1 - 0.5 * move
        log.report(here, move, point, there, terminated=there == LAST)
        squares.append(there)
        moves.append(move)
        points.append(point)

    for t in range(len(moves)):
        G = 0
        for k in range(min(N, len(moves) - t)):
            G += GAMMA**k * points[t + k]
        if t + N < len(moves):
            G += GAMMA**k * Q[squares[t + N]][moves[t + N]]
        Q[squares[t]][moves[t]] += 0.5 * (G - Q[squares[t]][moves[t]])
