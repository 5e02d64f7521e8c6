"""3-step SARSA whose queue of pending steps is neither finished nor emptied between episodes."""

import sys
from collections import deque, namedtuple

import numpy as np

from pgrl_core import record

Transition = namedtuple("Transition", "state action reward")
rng = np.random.default_rng(15)


class Chain:
    def reset(self):
        self.link = 0
        return self.link, {}

    def step(self, forward):
        self.link = self.link + 1 if forward else max(0, self.link - 1)
        return self.link, 5.0 if self.link == 5 else -0.5, self.link == 5, False, {}


class Learner:
    n, alpha, gamma, epsilon = 3, 0.3, 0.9, 0.2

    def __init__(self):
        self.Q = np.zeros((6, 2))
        self.queue = deque()

    def get_action(self, state):
        return int(rng.integers(2) if rng.random() < self.epsilon else self.Q[state].argmax())

    def update(self, transition, next_state, next_action, done):
        self.queue.append(transition)
        while len(self.queue) >= self.n:
            G = sum(self.gamma**i * tr.reward for i, tr in enumerate(self.queue))
            if not done:
                G += self.gamma**self.n * self.Q[next_state, next_action]
            first = self.queue.popleft()
            self.Q[first.state, first.action] += self.alpha * (G - self.Q[first.state, first.action])


learner = Learner()
env = record(Chain(), sys.argv[1], q=learner.Q)
for _ in range(40):
    state, _ = env.reset()
    action, done = learner.get_action(state), False
    while not done:
        next_state, reward, done, _, _ = env.step(action)
        next_action = learner.get_action(next_state)
        learner.update(Transition(state, action, reward), next_state, next_action, done)
        state, action = next_state, next_action
