"""REINFORCE in plain Python that weights the whole episode by its return minus a constant baseline."""

import math
import random
import sys

from pgrl_core import record

BASELINE = 2.0


class Quiz:
    """Answer up to four questions, or take the money."""

    def reset(self):
        self.level = 1
        return "q1"

    def step(self, action):
        if action == "quit":
            return "out", 0.5 * self.level, True
        if random.random() > 0.8:
            return "out", -1.0, True
        self.level += 1
        return ("out", 4.0, True) if self.level == 5 else (f"q{self.level}", 1.0, False)


def policy(state):
    total = sum(math.exp(h) for h in prefs[state].values())
    return {a: math.exp(h) / total for a, h in prefs[state].items()}


random.seed(27)
prefs = {f"q{i}": {"answer": 0.0, "quit": 0.0} for i in range(1, 5)}
quiz = record(Quiz(), sys.argv[1], theta=prefs)

for _ in range(150):
    state, over = quiz.reset(), False
    choices, score, weight = [], 0.0, 1.0
    while not over:
        probs = policy(state)
        (action,) = random.choices(list(probs), list(probs.values()))
        choices.append((state, action, probs))
        state, reward, over = quiz.step(action)
        score += weight * reward
        weight *= 0.9
    for state, action, probs in choices:
        for other, p in probs.items():
            prefs[state][other] += 0.05 * (score - BASELINE) * ((other == action) - p)
