import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import make_problem, moments_of_episode, random_problem, timeline_of

import pgrl_core
from pgrl_core import InputError


def dense_features(problem):
    x = np.zeros((problem.pair_count, len(problem.features.names)))
    x[problem.features.entry_pair, problem.features.index] = problem.features.value
    return x


def policy_at(problem, theta, state):
    weights = np.exp(dense_features(problem)[problem.pairs_of(state)] @ theta)
    return weights / weights.sum()


def values_by_sweeps(problem, theta, gamma):
    step, reward = np.zeros((len(problem.states),) * 2), np.zeros(len(problem.states))
    for state in problem.live_states:
        for chance, pair in zip(policy_at(problem, theta, state), problem.pairs_of(state), strict=True):
            for o in problem.outcomes_of(pair):
                step[state, problem.successor[o]] += chance * problem.probability[o]
                reward[state] += chance * problem.probability[o] * problem.reward[o]
    v = np.zeros(len(problem.states))
    for _ in range(problem.horizon or 400):
        v = reward + gamma * step @ v
    return v


@pytest.mark.parametrize("estimator", ["reward-to-go", "total-return"])
@pytest.mark.parametrize("seed", range(8))
def test_one_update_by_hand(estimator, seed):
    timeline = timeline_of("discount-trap", "reinforce", estimator=estimator, alpha=1, seed=seed)
    last = moments_of_episode(timeline)[-1]
    actions = "".join(timeline.problem.action_name(pair) for pair in last.tape.pairs[:2])
    # ψ is ±(½, −½); G₀ is ¼, 1, −¾ or 0, and γG₁ is −¾ or 0.
    by_hand = {
        "reward-to-go": {"aa": 0.125 - 0.375, "ab": 0.5, "ba": 0.375 - 0.375, "bb": 0},
        "total-return": {"aa": 0.25, "ab": 0, "ba": 0, "bb": 0},
    }[estimator][actions]
    assert last.table.tolist() == [by_hand, -by_hand]
    assert timeline.tick == 3


@pytest.mark.parametrize(
    ("estimator", "baseline"),
    [("total-return", b) for b in ("none", "mean", 2.5)]
    + [("reward-to-go", b) for b in ("none", "mean", "learned", "value", -1.0)],
)
@given(st.integers(0, 10**6), st.sampled_from([None, 3]), st.sampled_from([2, 99]))
def test_agrees_with_the_formula_on_random_problems(estimator, baseline, seed, horizon, step_limit):
    problem = random_problem(seed, horizon)
    options = {"estimator": estimator, "baseline": baseline, "baseline_alpha": 0.25, "step_limit": step_limit}
    timeline = timeline_of(problem, "reinforce", seed=seed, alpha=0.02, **options)
    x, gamma = dense_features(problem), problem.gamma
    theta, learned, past = np.zeros(x.shape[1]), np.zeros(len(problem.states)), []
    for _ in range(4):
        episode = moments_of_episode(timeline)[-1]
        states, pairs, rewards = episode.tape.states[:-1], episode.tape.pairs, episode.tape.rewards[1:]
        to_go = [sum(gamma**k * r for k, r in enumerate(rewards[t:])) for t in range(episode.end)]
        tables = {"learned": learned.copy(), "value": values_by_sweeps(problem, theta, gamma)}
        constant = {"none": 0, "mean": np.mean(past or [0])}.get(baseline, baseline)
        estimate = np.zeros_like(theta)
        for t, state in enumerate(states):
            psi = x[pairs[t]] - policy_at(problem, theta, state) @ x[problem.pairs_of(state)]
            b = tables[baseline][state] if baseline in tables else constant
            estimate += psi * (to_go[0] - b if estimator == "total-return" else gamma**t * (to_go[t] - b))
            learned[state] += 0.25 * (to_go[t] - learned[state])
            assert [episode.eligibility(t).get(f, 0) for f in range(len(psi))] == pytest.approx(psi, abs=1e-12)
        assert episode.update.old_theta == pytest.approx(theta, abs=1e-10)
        theta += 0.02 * estimate
        past.append(to_go[0])
        assert episode.table == pytest.approx(theta, abs=1e-10)


@pytest.mark.parametrize("baseline", ["learned", "value"])
def test_total_return_refuses_a_baseline_that_depends_on_the_state(baseline):
    with pytest.raises(InputError, match="one weight for the whole episode"):
        pgrl_core.run("short-corridor", estimator="total-return", baseline=baseline)


def test_a_baseline_speeds_up_the_corridor():
    def median(**settings):
        return np.median(
            pgrl_core.run("short-corridor", episodes=1000, runs=200, keep_returns=True, **settings)
            .returns[:, 100:200]
            .mean(axis=1)
        )

    plain, with_baseline = median(alpha=2**-13), median(alpha=2**-9, baseline="learned", baseline_alpha=2**-6)
    assert plain < -20 < -13.5 < with_baseline


def test_an_undefined_value_baseline_stops_the_run_and_leaves_theta_alone():
    problem = make_problem([("a", "x", "a", 1), ("a", "y", "a", 2)])
    timeline = timeline_of(problem, "reinforce", baseline="value", step_limit=5)
    assert timeline.advance(100)
    assert "undefined" in timeline.moment().failure
    assert timeline.moment().table.tolist() == [0, 0]


@pytest.mark.parametrize("name", sorted(set(pgrl_core.built_in_problems()) - {"random-walk"}))
@pytest.mark.parametrize("algorithm", ["sarsa", "expected-sarsa", "q-learning", "reinforce"])
def test_each_problem_visibly_learns_at_its_suggested_settings(name, algorithm):
    runs = 4 if name in ("cliff-walking", "windy-gridworld") else 400
    returns = pgrl_core.run(name, algorithm, episodes=1000, runs=runs).mean_discounted_return
    first = returns[: 5 if runs == 4 else 1].mean()
    assert returns[-200:].mean() > first + 0.15 * abs(first)


def test_the_random_walk_learns_its_values():
    learned = pgrl_core.run("random-walk", episodes=2000, alpha=0.01).table
    assert [learned[str(s)]["step"] for s in range(1, 20)] == pytest.approx(np.arange(-9, 10) / 10, abs=0.15)
