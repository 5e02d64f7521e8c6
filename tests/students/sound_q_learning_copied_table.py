"""Q-learning whose agent replaces its table by an updated copy, so the recorder is given a function."""

import random
import sys
from dataclasses import dataclass, field

from pgrl_core import record


class KeyAndDoor:
    def observe(self):
        return {"position": self.position, "key": self.key}

    def reset(self):
        self.position, self.key = 2, False
        return self.observe(), {}

    def step(self, action):
        self.position = max(0, min(4, self.position + {"left": -1, "right": 1}[action]))
        self.key = self.key or self.position == 0
        out = self.key and self.position == 4
        return self.observe(), 3.0 if out else -0.1, out, False, {}


def encode(obs):
    return f"{obs['position']}{'k' if obs['key'] else ''}"


@dataclass
class Agent:
    step_size: float = 0.35
    gamma: float = 0.9
    epsilon: float = 0.2
    table: dict = field(default_factory=dict)

    def row(self, key):
        return self.table.get(key, {"left": 0.0, "right": 0.0})

    def decide(self, key):
        options = random.sample(["left", "right"], 2)
        return options[0] if random.random() < self.epsilon else max(options, key=self.row(key).get)

    def observe(self, key, action, reward, next_key, end):
        target = reward + (0 if end else self.gamma * max(self.row(next_key).values()))
        old = self.row(key)
        self.table = {**self.table, key: {**old, action: old[action] + self.step_size * (target - old[action])}}


random.seed(14)
agent = Agent()
world = record(KeyAndDoor(), sys.argv[1], q=lambda: agent.table, state=encode, actions=["left", "right"])
for _ in range(40):
    here, end = encode(world.reset()[0]), False
    while not end:
        choice = agent.decide(here)
        obs, reward, end, _, _ = world.step(choice)
        agent.observe(here, choice, reward, encode(obs), end)
        here = encode(obs)
