"""Sound methods that the checker cannot judge are not called wrong, and bugs that resemble them still are."""

from collections import Counter
from itertools import cycle

import gymnasium as gym
import numpy as np
import pytest

import pgrl_core

WORLDS = {
    "cliff": lambda: gym.make("CliffWalking-v1", max_episode_steps=60),
    "lake": lambda: gym.make("FrozenLake-v1", desc=["SFF", "FFF", "HFG"], max_episode_steps=40),
}


def softmax(row):
    weights = np.exp(row - row.max())
    return weights / weights.sum()


class ValueLearner:
    """One-step SARSA, for the others to depart from."""

    keyword, alpha, gamma, epsilon = "q", 0.3, 0.9, 0.3

    def __init__(self, states, rng, dtype):
        self.q, self.rng, self.steps = np.zeros((states, 4), dtype), rng, 0
        self.z, self.memory, self.visits = np.zeros((states, 4)), [], Counter()

    def watched(self):
        return self.q

    def acted_on(self):
        return self.q

    def act(self, s):
        row = self.acted_on()[s]
        return int(self.rng.choice(np.flatnonzero((row == row.max()) | (self.rng.random() < self.epsilon))))

    def begin(self):
        self.z[:], self.episode = 0, []

    def next_value(self, s, a):
        return self.q[s, a]

    def error(self, s, a, r, s2, a2, done):
        return r + self.gamma * self.next_value(s2, a2) * (not done) - self.q[s, a]

    def learn(self, s, a, *rest):
        self.q[s, a] += self.alpha * self.error(s, a, *rest)

    def finish(self):
        pass


class QLearner(ValueLearner):
    def next_value(self, s, a):
        return self.q[s].max()


class AccumulatingTraces(ValueLearner):
    def mark(self, s, a):
        self.z[s, a] += 1

    def learn(self, s, a, *rest):
        self.mark(s, a)
        self.q += self.alpha * self.error(s, a, *rest) * self.z
        self.z *= self.gamma * 0.8


class ReplacingTraces(AccumulatingTraces):
    def mark(self, s, a):
        self.z[s, a] = 1


class Watkins(QLearner, AccumulatingTraces):
    def mark(self, s, a):
        self.z *= self.q[s, a] == self.q[s].max()
        self.z[s, a] += 1


class Dyna(QLearner):
    def learn(self, *step):
        super().learn(*step)
        self.memory.append(step)
        for index in self.rng.integers(len(self.memory), size=5):
            super().learn(*self.memory[index])


class DoubleSum(ValueLearner):
    def __init__(self, *given):
        super().__init__(*given)
        self.other = self.q.copy()

    def acted_on(self):
        return self.q + self.other

    watched = acted_on

    def learn(self, s, a, r, s2, a2, done):
        one, two = (self.q, self.other) if self.rng.random() < 0.5 else (self.other, self.q)
        one[s, a] += self.alpha * (r + self.gamma * two[s2, one[s2].argmax()] * (not done) - one[s, a])


class DoubleMean(DoubleSum):
    def watched(self):
        return self.acted_on() / 2


class DoubleFirst(DoubleSum):
    def watched(self):
        return self.q


class AlphaByStep(QLearner):
    @property
    def alpha(self):
        return max(0.05, 0.5 * 0.999**self.steps)


class AlphaByVisits(ValueLearner):
    def learn(self, s, a, *rest):
        self.visits[s, a] += 1
        self.alpha = 60 / (59 + self.visits[s, a])
        super().learn(s, a, *rest)


class EpsilonByStep(ValueLearner):
    @property
    def epsilon(self):
        return 0.8 * 0.999**self.steps

    def next_value(self, s, a):
        return (1 - self.epsilon) * self.q[s].max() + self.epsilon * self.q[s].mean()


class Boltzmann(ValueLearner):
    def act(self, s):
        return int(self.rng.choice(4, p=softmax(self.q[s].astype(float) / 0.5)))

    def next_value(self, s, a):
        return softmax(self.q[s] / 0.5) @ self.q[s]


class Reinforce(ValueLearner):
    keyword, alpha, temperature = "theta", 0.01, 1

    def policy(self, s):
        return softmax(self.q[s].astype(float) / self.temperature)

    def act(self, s):
        return int(self.rng.choice(4, p=self.policy(s)))

    def psi(self, s, a):
        psi = np.zeros(self.q.shape)
        psi[s] = (np.eye(4)[a] - self.policy(s)) / self.temperature
        return psi

    def learn(self, s, a, r, *rest):
        self.episode.append((s, a, r))

    def finish(self):
        gradient, to_go = np.zeros(self.q.shape), 0.0
        for s, a, r in reversed(self.episode):
            to_go = r + self.gamma * to_go
            gradient += to_go * self.psi(s, a)
        self.q += self.alpha * self.direction(gradient)

    def direction(self, gradient):
        return gradient


class Adam(Reinforce):
    mean = square = count = 0

    def direction(self, gradient):
        self.count += 1
        self.mean, self.square = 0.9 * self.mean + 0.1 * gradient, 0.999 * self.square + 0.001 * gradient**2
        return self.mean / (1 - 0.9**self.count) / (np.sqrt(self.square / (1 - 0.999**self.count)) + 1e-8)


class RMSprop(Adam):
    def direction(self, gradient):
        self.square = 0.99 * self.square + 0.01 * gradient**2
        return gradient / (np.sqrt(self.square) + 1e-8)


class Momentum(Adam):
    def direction(self, gradient):
        self.mean = 0.9 * self.mean + gradient
        return self.mean


class Tempered(Reinforce):
    temperature = 0.5


class EntropyBonus(Reinforce):
    def direction(self, gradient):
        for s, _, _ in self.episode:
            policy = self.policy(s)
            gradient[s] -= 0.05 * policy * (np.log(policy) - policy @ np.log(policy))
        return gradient


class ClipsTheNorm(Reinforce):
    def direction(self, gradient):
        return gradient / max(1, np.linalg.norm(gradient))


class ActorCritic(Reinforce):
    def learn(self, s, a, r, s2, a2, done):
        error = r + self.gamma * self.visits[s2] * (not done) - self.visits[s]
        self.visits[s] += 0.2 * error
        self.q += 0.1 * error * self.psi(s, a)


class LearnsOnlyWhenExploring(QLearner):
    def learn(self, *step):
        if self.rng.random() < 0.5:
            super().learn(*step)


class MonteCarloInsideTheLoop(ValueLearner):
    def learn(self, s, a, r, *rest):
        self.episode.append((s, a, r))
        to_go = 0.0
        for s, a, r in reversed(self.episode):
            to_go = r + self.gamma * to_go
            self.q[s, a] += self.alpha * (to_go - self.q[s, a])


class TakesTheWorst(ValueLearner):
    def next_value(self, s, a):
        return self.q[s].min() - 0.1


class MaximisesOverTheOldState(ValueLearner):
    def learn(self, s, a, r, s2, a2, done):
        self.q[s, a] += self.alpha * (r + self.gamma * self.q[s].max() * (not done) - self.q[s, a])


class UpdatesTheWholeRow(QLearner):
    def learn(self, s, a, *rest):
        self.q[s] += self.alpha * self.error(s, a, *rest)


class SumsTheRow(ValueLearner):
    def next_value(self, s, a):
        return 0.7 * self.q[s].max() + 0.3 * self.q[s, :3].mean()


class LacksTheOneHot(Reinforce):
    def psi(self, s, a):
        psi = np.zeros(self.q.shape)
        psi[s] = np.eye(4)[a] - self.policy(s)[a]
        return psi


class KeepsTheGradient(Adam):
    def direction(self, gradient):
        self.mean = self.mean + gradient
        return self.mean


def recorded(kind, world, seed, dtype=np.float64):
    env = WORLDS[world]()
    learner = kind(env.observation_space.n, np.random.default_rng(seed), dtype)
    env = pgrl_core.record(env, **{kind.keyword: learner.watched})
    for episode in range(12 if world == "cliff" else 60):
        s, over = env.reset(seed=100 * seed + episode)[0], False
        learner.begin()
        a = learner.act(s)
        while not over:
            s2, r, done, cut, _ = env.step(a)
            learner.steps += 1
            a2 = learner.act(s2)
            learner.learn(s, a, float(r), s2, a2, done)
            s, a, over = s2, a2, done or cut
        learner.finish()
    return env


SOUND = {
    **dict.fromkeys((AccumulatingTraces, ReplacingTraces, Watkins), "eligibility-traces"),
    Dyna: "replay",
    **dict.fromkeys((DoubleSum, DoubleMean, DoubleFirst), "double-learning"),
    **dict.fromkeys((AlphaByStep, AlphaByVisits), "alpha-by-step"),
    **dict.fromkeys((EpsilonByStep, Boltzmann), "other-expectation"),
    **dict.fromkeys((Adam, RMSprop, Momentum), "optimiser"),
    Tempered: "softmax-temperature",
    ActorCritic: "actor-critic",
    EntropyBonus: "entropy-bonus",
}
FAULTY = (
    LearnsOnlyWhenExploring,
    MonteCarloInsideTheLoop,
    TakesTheWorst,
    MaximisesOverTheOldState,
    UpdatesTheWholeRow,
    SumsTheRow,
    LacksTheOneHot,
    KeepsTheGradient,
)


@pytest.mark.parametrize(("kind", "world"), [*zip(SOUND, cycle(WORLDS))])
def test_another_sound_method_is_undetermined_and_named(kind, world):
    report = recorded(kind, world, 0).check()
    assert (report.verdict, report.first_wrong, report.faults) == ("undetermined", None, []), report
    assert SOUND[kind] in report.notes
    assert "cannot judge" in report.headline


@pytest.mark.parametrize(("kind", "world"), [*zip(FAULTY, cycle(WORLDS))])
def test_a_bug_that_resembles_one_is_still_wrong(kind, world):
    report = recorded(kind, world, 0).check()
    assert report.verdict == "wrong", report


@pytest.mark.parametrize("kind", [ValueLearner, QLearner, Reinforce, ClipsTheNorm])
def test_what_can_be_judged_is_correct(kind):
    assert recorded(kind, "lake", 0).check().verdict == "correct"


def test_a_claim_that_the_numbers_contradict_is_wrong():
    assert recorded(AlphaByStep, "cliff", 0).check(alpha=0.5).verdict == "wrong"
    assert recorded(Adam, "cliff", 0).check(algorithm="reinforce", alpha=0.01).verdict == "undetermined"
