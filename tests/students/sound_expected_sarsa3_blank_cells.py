"""3-step Expected SARSA on a gambler's problem, with NaN in the cells of stakes that a state does not allow."""

import sys

import numpy as np

from pgrl_core import record

GOAL, STEPS, ALPHA, GAMMA, EPS = 8, 3, 0.15, 0.95, 0.3
rng = np.random.default_rng(6)


class Casino:
    def reset(self):
        self.money = int(rng.integers(1, GOAL))
        return self.money, {}

    def step(self, action):
        stake = action + 1
        self.money += stake if rng.random() < 0.5 else -stake
        return self.money, 1.0 if self.money == GOAL else -0.02, self.money in (0, GOAL), False, {}


def allowed(money):
    return min(money, GOAL - money, 3)


Q = np.full((GOAL + 1, 3), np.nan)
for m in range(1, GOAL):
    Q[m, : allowed(m)] = 0.0
casino = record(Casino(), sys.argv[1], q=Q)

for _ in range(120):
    money, _ = casino.reset()
    history, updated, over = [], 0, False
    while not over:
        bet = int(rng.integers(allowed(money)) if rng.random() < EPS else np.nanargmax(Q[money]))
        after, gain, over, _, _ = casino.step(bet)
        history.append((money, bet, gain))
        money = after
        ready = len(history) if over else len(history) - STEPS + 1
        while updated < ready:
            row = Q[money, : allowed(money)]
            G = 0.0 if over else (1 - EPS) * row.max() + EPS * row.mean()
            for step in history[updated:][::-1]:
                G = step[2] + GAMMA * G
            Q[history[updated][:2]] += ALPHA * (G - Q[history[updated][:2]])
            updated += 1
