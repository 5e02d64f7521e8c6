"""2-step SARSA on CliffWalking that pads its rewards with a dummy R0 and then sums from tau, one step early."""

import random
import sys

import gymnasium as gym

from pgrl_core import record

random.seed(19)
Q = {s: [0.0] * 4 for s in range(48)}
env = record(gym.make("CliffWalking-v1"), sys.argv[1], q=Q)
n, alpha, gamma = 2, 0.4, 0.95


def next_action(s):
    if random.random() < 0.1:
        return random.choice([0, 1, 2, 3])
    return random.choice([a for a, value in enumerate(Q[s]) if value == max(Q[s])])


def backup(tau, end, bootstrap):
    G = 0
    for i in range(tau, end):
        G += gamma ** (i - tau) * rewards[i]
    if bootstrap:
        G += gamma**n * Q[states[end]][actions[end]]
    Q[states[tau]][actions[tau]] += alpha * (G - Q[states[tau]][actions[tau]])


for episode in range(5):
    states, rewards = [env.reset(seed=episode)[0]], [0]
    actions = [next_action(states[0])]
    t = 0
    while True:
        s, r, terminal, _, _ = env.step(actions[t])
        states.append(s)
        rewards.append(r)
        t += 1
        if terminal:
            break
        actions.append(next_action(s))
        if t >= n:
            backup(t - n, t, bootstrap=True)
    for tau in range(max(0, t - n), t):
        backup(tau, t, bootstrap=False)
env.close()
