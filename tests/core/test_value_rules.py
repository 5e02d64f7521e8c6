import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import line_problem, make_problem, moments_of_episode, random_problem, timeline_of

import pgrl_core


def updates_of_episode(timeline):
    return [moment.update for moment in moments_of_episode(timeline) if moment.update]


def test_the_two_step_exercise():
    timeline = timeline_of("ten-states")
    moments = moments_of_episode(timeline)
    problem, last = timeline.problem, moments[-1]
    assert [problem.pair_name(pair) for pair in last.tape.pairs[:6]] == [
        "1, a2",
        "2, a2",
        "3, a1",
        "5, a1",
        "6, a1",
        "8, a2",
    ]
    assert last.tape.rewards[1:].tolist() == [1, 1, 0, 4, 1, 1]
    assert [moment.update and moment.update.tau for moment in moments] == [None, 0, 1, 2, 3, 4, 5]
    after = problem.named_pairs(last.table)
    assert [after[str(s)]["a1"] for s in range(1, 11)] == pytest.approx([0, 5, 8.16, 4, 7.88, 6.95, 10, 11, 9, 10])
    assert [after[str(s)]["a2"] for s in range(1, 11)] == pytest.approx([2.665, 3.43, 3, 2, 1, 4, 2, 3.5, 11, 10])


TENS = "[initial.q]\n0 = { go = 10 }\n1 = { go = 20 }\n2 = { go = 40 }"


@pytest.mark.parametrize(
    ("n", "targets", "ticks"),
    [
        (1, [1 + 10, 2 + 20, 4], 3),
        (2, [1 + 1 + 10, 2 + 2, 4], 4),
        (3, [1 + 1 + 1, 2 + 2, 4], 5),
        (4, [1 + 1 + 1, 2 + 2, 4], 6),
        (math.inf, [1 + 1 + 1, 2 + 2, 4], 6),
    ],
)
def test_n_below_at_and_above_the_episodes_length(n, targets, ticks):
    timeline = timeline_of(line_problem([1, 2, 4], gamma=0.5, extra=TENS), n=n, alpha=1)
    assert [update.target for update in updates_of_episode(timeline)] == targets
    assert timeline.moment().table.tolist() == targets
    assert timeline.tick == ticks


def test_a_pair_revisited_inside_the_window_reads_the_newest_value():
    loop = make_problem([("a", "go", "a", 1)], gamma=0.5, extra="horizon = 4")
    updates = updates_of_episode(timeline_of(loop, n=2, alpha=0.5))
    # Targets 1.5 + Q/4 twice, then 1.5 and 1.
    assert [update.new for update in updates] == [0.75, 1.21875, 1.359375, 1.1796875]


@pytest.mark.parametrize("algorithm", ["sarsa", "expected-sarsa", "q-learning"])
def test_a_cut_off_bootstraps_and_a_horizon_does_not(algorithm):
    cut = timeline_of(line_problem([1, 2, 4], gamma=0.5, extra=TENS), algorithm, step_limit=2)
    ended = timeline_of(line_problem([1, 2, 4], gamma=0.5, extra="horizon = 2\n" + TENS), algorithm)
    assert updates_of_episode(cut)[-1].target == 2 + 20
    assert updates_of_episode(ended)[-1].target == 2
    assert (cut.moment().cut_offs, ended.moment().cut_offs) == (1, 0)


def test_an_end_on_the_step_limit_is_terminal():
    timeline = timeline_of(line_problem([1, 2, 4], extra=TENS), step_limit=3)
    assert updates_of_episode(timeline)[-1].target == 4
    assert timeline.moment().cut_offs == 0


def textbook_episode(problem, q, episode, settings):
    """Sutton and Barto's box, with powers of γ and nothing shared with the product."""
    gamma, length = settings.gamma, episode.end
    for tau in range(length):
        last = int(min(tau + settings.n, length))
        target = sum(gamma ** (i - tau - 1) * episode.tape.rewards[i] for i in range(tau + 1, last + 1))
        if last < length or episode.ending == "cut off":
            row = [q[pair] for pair in problem.pairs_of(episode.tape.states[last])]
            if settings.algorithm == "sarsa":
                estimate = q[episode.tape.pairs[last]]
            elif settings.algorithm == "q-learning":
                estimate = max(row)
            else:
                greedy = row.index(max(row))
                chances = [
                    settings.epsilon / len(row) + (1 - settings.epsilon) * (a == greedy) for a in range(len(row))
                ]
                estimate = sum(p * value for p, value in zip(chances, row, strict=True))
            target += gamma ** (last - tau) * estimate
        q[episode.tape.pairs[tau]] += settings.alpha * (target - q[episode.tape.pairs[tau]])


@pytest.mark.parametrize("algorithm", ["sarsa", "expected-sarsa", "q-learning"])
@given(
    st.integers(0, 10**6), st.sampled_from([1, 2, 3, 5, math.inf]), st.sampled_from([None, 4]), st.sampled_from([3, 99])
)
def test_agrees_with_the_textbook_on_random_problems(algorithm, seed, n, horizon, step_limit):
    problem = random_problem(seed, horizon)
    n = 1 if algorithm == "q-learning" else n
    timeline = timeline_of(problem, algorithm, n=n, seed=seed, alpha=0.3, epsilon=0.4, step_limit=step_limit)
    q = [0.0] * problem.pair_count
    for _ in range(8):
        moments = moments_of_episode(timeline)
        assert [moment.update.tau for moment in moments if moment.update] == list(range(moments[-1].end))
        textbook_episode(problem, q, moments[-1], timeline.settings)
        assert moments[-1].table == pytest.approx(q, abs=1e-12)


def test_acting_is_epsilon_greedy_with_fair_ties():
    rows = [("a", action, "end") for action in "wxyz"]
    problem = make_problem(rows, extra="[initial.q]\na = { w = 1, x = 0, y = 1, z = -1 }")
    timeline, counts = timeline_of(problem, alpha=0, epsilon=0.2), np.zeros(4)
    for _ in range(8000):
        timeline.advance(1)
        pair = timeline.machine.tape.pairs[0]
        counts[pair] += 1
        assert timeline.machine.tape.explored[0] == (pair in (1, 3))
    assert counts / 8000 == pytest.approx([0.45, 0.05, 0.45, 0.05], abs=0.02)


def test_outcomes_and_noise_have_their_stated_distribution():
    problem = make_problem([("a", "go", "end", 100, 0.3, 2), ("a", "go", "end", 0, 0.6), ("a", "go", "end", -100, 0.1)])
    returns = pgrl_core.run(problem, episodes=40_000, keep_returns=True).returns[0]
    noisy = returns[returns > 50]
    assert [len(noisy) / 40_000, np.mean(returns == -100)] == pytest.approx([0.3, 0.1], abs=0.01)
    assert [noisy.mean(), noisy.std()] == pytest.approx([100, 2], abs=0.06)


@pytest.mark.parametrize(
    ("algorithm", "expected"), [("sarsa", -26.8), ("q-learning", -50.3), ("expected-sarsa", -20.9)]
)
def test_on_and_off_policy_on_the_cliff(algorithm, expected):
    results = pgrl_core.run("cliff-walking", algorithm, episodes=500, runs=1000, alpha=0.5, epsilon=0.1)
    assert results.mean_return[400:].mean() == pytest.approx(expected, abs=1.0)


def test_sarsa_in_the_wind():
    lengths = -pgrl_core.run("windy-gridworld", episodes=1000, runs=200, keep_returns=True).returns
    assert (lengths.cumsum(axis=1) <= 8000).sum(axis=1).mean() == pytest.approx(160, abs=6)
    assert lengths[:, 150:170].mean() == pytest.approx(23, abs=1)
    assert lengths[:, 800:].mean() == pytest.approx(19.5, abs=0.5)
