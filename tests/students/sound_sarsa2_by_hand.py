"""2-step SARSA with no environment object, on states that have different actions, reporting each step by hand."""

import random
import sys

from pgrl_core import record

# state -> action -> (reward, possible next states)
WEEK = {
    "home": {"study": (-2, ["library"]), "scroll": (-1, ["home", "home", "cafe"])},
    "cafe": {"chat": (1, ["home", "cafe"]), "study": (-2, ["library"]), "nap": (0, ["done"])},
    "library": {"study": (-2, ["exam", "exam", "cafe"]), "nap": (0, ["home"])},
    "exam": {"sit": (10, ["done"])},
}

random.seed(3)
Q = {s: dict.fromkeys(WEEK[s], 0.0) for s in WEEK}
log = record(None, sys.argv[1], q=Q)


def choose(s):
    best = max(Q[s].values())
    explore = random.random() < 0.2
    return random.choice([a for a in Q[s] if explore or Q[s][a] == best])


for _ in range(70):
    s, a = "home", choose("home")
    waiting = None
    while s != "done":
        r, places = WEEK[s][a]
        s2 = random.choice(places)
        log.report(s, a, r, s2, terminated=s2 == "done")
        a2 = None if s2 == "done" else choose(s2)
        if waiting:
            s0, a0, r0 = waiting
            rest = 0 if s2 == "done" else Q[s2][a2]
            Q[s0][a0] += 0.1 * (r0 + 0.9 * r + 0.81 * rest - Q[s0][a0])
        waiting = (s, a, r)
        s, a = s2, a2
    s0, a0, r0 = waiting
    Q[s0][a0] += 0.1 * (r0 - Q[s0][a0])
