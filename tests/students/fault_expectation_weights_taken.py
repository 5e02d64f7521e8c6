"""Expected SARSA on FrozenLake that gives the greedy share to the next action taken, not to the best one."""

import random
import sys

import gymnasium as gym

from pgrl_core import record

EPS = 0.3
ACTIONS = range(4)
random.seed(47)
Q = {s: [random.random() for _ in ACTIONS] for s in range(16)}
env = record(gym.make("FrozenLake-v1").unwrapped, sys.argv[1], q=Q)


def behaviour(s):
    return random.choice(ACTIONS) if random.random() < EPS else Q[s].index(max(Q[s]))


for number in range(60):
    state, _ = env.reset(seed=number)
    action = behaviour(state)
    done = False
    while not done:
        next_state, reward, done, _, _ = env.step(action)
        next_action = behaviour(next_state)
        expected_q = 0
        if not done:
            for a in ACTIONS:
                if a == next_action:
                    expected_q += (1 - EPS + EPS / 4) * Q[next_state][a]
                else:
                    expected_q += EPS / 4 * Q[next_state][a]
        Q[state][action] += 0.25 * (reward + 0.9 * expected_q - Q[state][action])
        state, action = next_state, next_action
