import csv
import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DATA, make_problem, random_problem, timeline_of
from test_reinforce import dense_features, policy_at, values_by_sweeps

import pgrl_core
from pgrl_core import InputError, UndefinedError
from pgrl_core.analysis.measures import best_objective, target_errors
from pgrl_core.exact import gradient as gradient_module
from pgrl_core.exact.gradient import GradientAnalysis
from pgrl_core.lab.estimators import COMPARED, exact_variance, sampled_variance
from pgrl_core.lab.point import Estimator

seeds = st.integers(0, 10**6)
THETAS = {
    "0": {},
    "p(right)=0.05": {"left": math.log(19)},
    "uneven": {"s0": {"a0": 0.5, "a1": -0.5}, "s1": {"a1": 1}, "s2": {"a0": -1, "a1": 0.25}},
}


def flat(vector):
    return [x for value in vector.values() for x in (value.values() if isinstance(value, dict) else [value])]


@pytest.mark.parametrize("row", list(csv.DictReader((DATA / "gradient-moments.csv").read_text().splitlines())))
def test_reference_moments_from_a_separate_implementation(row):
    source = DATA / row["problem"] if row["problem"].endswith(".toml") else row["problem"]
    found = pgrl_core.gradient(source, THETAS[row["theta"]], row["estimator"], row["baseline"])
    mean = [float(x) for x in row["mean"].split()]
    assert [found.J, found.variance] == pytest.approx([float(row["J"]), float(row["variance"])], rel=1e-8)
    assert flat(found.mean) == pytest.approx(mean, rel=1e-8)
    assert (found.bias > 0) == (row["estimator"] == "no-step-discount")


def test_known_values():
    assert pgrl_core.solve("cliff-walking").start_value == pytest.approx(-13)
    assert pgrl_core.solve("windy-gridworld").start_value == pytest.approx(-15)
    assert pgrl_core.solve("windy-gridworld", epsilon=0.1).start_value == pytest.approx(-17.05, abs=0.005)
    assert pgrl_core.solve("rock-paper-scissors").q["Initial"] == pytest.approx(
        {"Rock": 0.2, "Paper": 0.5, "Scissors": 0.3}
    )
    walk = pgrl_core.evaluate("random-walk").v
    assert [walk[str(s)] for s in range(1, 20)] == pytest.approx(np.arange(-9, 10) / 10)


@pytest.mark.parametrize("p", [1e-7, 0.05, 0.5, 2 - math.sqrt(2), 0.99])
def test_closed_forms_of_the_objective(p):
    logit = math.log(p / (1 - p))
    assert (
        pytest.approx(-2 * (2 - p) / (p * (1 - p)), rel=1e-7)
        == pgrl_core.gradient("short-corridor", {"right": logit}).J
    )
    assert pytest.approx(p / 4) == pgrl_core.gradient("discount-trap", {"a": logit}).J


@pytest.mark.parametrize(
    ("name", "best"), [("short-corridor", -6 - 4 * math.sqrt(2)), ("discount-trap", 0.25), ("rock-paper-scissors", 0.5)]
)
def test_the_best_that_the_features_allow(name, best):
    problem = pgrl_core.load_problem(name)
    assert best_objective(problem, problem.gamma) == pytest.approx(best, rel=1e-9)


@given(seeds, st.sampled_from([None, 1, 4]), st.sampled_from([0, 0.3, 1]))
def test_solve_agrees_with_value_iteration(seed, horizon, epsilon):
    problem = random_problem(seed, horizon)
    v, q = [0.0] * len(problem.states), None
    for _ in range(horizon or 250):
        q = [
            sum(
                problem.probability[o] * (problem.reward[o] + problem.gamma * v[problem.successor[o]])
                for o in problem.outcomes_of(pair)
            )
            for pair in range(problem.pair_count)
        ]
        rows = [[q[pair] for pair in problem.pairs_of(state)] or [0] for state in range(len(v))]
        v = [(1 - epsilon) * max(row) + epsilon * sum(row) / len(row) for row in rows]
    values = pgrl_core.solve(problem, epsilon)
    assert values.q_by_pair == pytest.approx(q, abs=1e-9)
    assert values.start_value == pytest.approx(problem.start @ v, abs=1e-9)


@given(seeds, st.sampled_from([None, 3]))
def test_the_gradient_agrees_with_finite_differences(seed, horizon):
    problem = random_problem(seed, horizon)
    theta = np.random.default_rng(seed).normal(size=len(problem.features.names))

    def objective(at):
        return problem.start @ values_by_sweeps(problem, at, problem.gamma)

    slopes = [(objective(theta + step) - objective(theta - step)) / 2e-5 for step in 1e-5 * np.eye(len(theta))]
    analysis = GradientAnalysis(problem, theta, problem.gamma)
    assert analysis.objective == pytest.approx(objective(theta), abs=1e-10)
    assert analysis.gradient() == pytest.approx(slopes, abs=1e-6)
    for estimator in ("total-return", "reward-to-go"):
        assert analysis.moments(estimator, 1.5).mean == pytest.approx(slopes, abs=1e-6)


def all_paths(problem, policy, state, length, first_pair=None):
    """(chance, [(state, pair, reward)], last state). Noise is ±σ, which has the same first two moments."""
    if length == 0 or problem.terminal[state]:
        yield 1.0, [], state
        return
    choices = zip(policy(state), problem.pairs_of(state), strict=True) if first_pair is None else [(1, first_pair)]
    for chance, pair in choices:
        for o, sign in itertools.product(problem.outcomes_of(pair), (1, -1)):
            step = state, pair, problem.reward[o] + sign * problem.noise[o]
            for later, steps, last in all_paths(problem, policy, problem.successor[o], length - 1):
                yield chance * problem.probability[o] / 2 * later, [step, *steps], last


@pytest.mark.parametrize("estimator", ["total-return", "reward-to-go"])
@given(seeds)
def test_the_variance_agrees_with_listing_every_episode(estimator, seed):
    problem = random_problem(seed, horizon=3)
    x, gamma, rng = dense_features(problem), problem.gamma, np.random.default_rng(seed)
    theta = rng.normal(size=x.shape[1])
    b = rng.normal(size=len(problem.states))
    policies = {state: policy_at(problem, theta, state) for state in problem.live_states}
    mean, square = 0, 0
    for start in np.flatnonzero(problem.start):
        for chance, steps, _ in all_paths(problem, policies.get, start, 3):
            to_go = [sum(gamma**k * step[2] for k, step in enumerate(steps[t:])) for t in range(len(steps))]
            estimate = sum(
                (x[pair] - policies[state] @ x[problem.pairs_of(state)])
                * (to_go[0] - b[0] if estimator == "total-return" else gamma**t * (to_go[t] - b[state]))
                for t, (state, pair, _) in enumerate(steps)
            )
            mean += problem.start[start] * chance * estimate
            square += problem.start[start] * chance * estimate @ estimate
    moments = GradientAnalysis(problem, theta, gamma).moments(estimator, b[0] if estimator == "total-return" else b)
    assert moments.variance == pytest.approx(square - mean @ mean, abs=1e-9)


@pytest.mark.parametrize("baseline", ["none", "optimal"])
def test_sparse_factors_and_the_dense_inverse_agree(monkeypatch, baseline):
    dense = pgrl_core.gradient("slippery-grid", baseline=baseline)
    monkeypatch.setattr("pgrl_core.exact.chain._MOST_STATES_INVERTED", 0)
    assert pgrl_core.gradient("slippery-grid", baseline=baseline).variance == pytest.approx(dense.variance, rel=1e-10)


def test_the_variance_does_not_depend_on_how_features_are_split(monkeypatch):
    monkeypatch.setattr(gradient_module, "_BLOCK_NUMBERS", 4)
    found = pgrl_core.gradient(DATA / "three-states.toml", THETAS["uneven"], "total-return")
    assert found.variance == pytest.approx(707.2689684)


@pytest.mark.parametrize("name", ["slippery-grid", "noisy-bandit", "rock-paper-scissors"])
@pytest.mark.parametrize(
    "estimator", [*COMPARED, Estimator("total-return", "mean"), Estimator("reward-to-go", "learned")]
)
def test_sampled_variance_approaches_the_exact_one(name, estimator):
    timeline = timeline_of(name, "reinforce", baseline="learned")
    timeline.advance(10**6, to_episode=20)
    mark = timeline.marks[-1]
    assert sampled_variance(mark, estimator, 10_000)[0] == pytest.approx(exact_variance(mark, estimator), rel=0.04)


@pytest.mark.parametrize("algorithm", ["sarsa", "expected-sarsa", "q-learning"])
@given(seeds)
def test_target_bias_and_variance_agree_with_listing_every_path(algorithm, seed):
    problem = random_problem(seed, horizon=3)
    timeline = timeline_of(problem, algorithm, epsilon=0.3, seed=seed)
    timeline.advance(30)
    moment, gamma = timeline.moment(), problem.gamma

    def policy(state):
        row = moment.table[problem.pairs_of(state)]
        return 0.3 / len(row) + 0.7 * (row == row.max()) / (row == row.max()).sum()

    def targets(n):
        for chance, steps, last in all_paths(problem, policy, 0, n, first_pair=0):
            rewards, row = sum(gamma**k * step[2] for k, step in enumerate(steps)), moment.table[problem.pairs_of(last)]
            if problem.terminal[last] or n == 3:
                yield chance, rewards
            elif algorithm == "sarsa":
                yield from zip(chance * policy(last), rewards + gamma**n * row, strict=True)
            else:
                yield chance, rewards + gamma**n * (row.max() if algorithm == "q-learning" else policy(last) @ row)

    errors = target_errors(problem, moment, moment.settings, 0)
    listed = [np.array(list(targets(n))).T for n in (1, 2, 3)]
    means = np.array([chances @ values for chances, values in listed])
    truth = pgrl_core.solve(problem).q_by_pair[0] if algorithm == "q-learning" else means[-1]
    assert errors.bias[:3] == pytest.approx(means - truth, abs=1e-9)
    assert errors.variance[:3] == pytest.approx(
        [chances @ values**2 for chances, values in listed] - means**2, abs=1e-9
    )
    assert errors.variance[-1] == errors.variance[2]


def test_the_target_of_a_geometric_episode():
    problem = make_problem([("a", "go", "a", 1, 0.5), ("a", "go", "end", 1, 0.5)])
    moment = timeline_of(problem).moment()
    errors = target_errors(problem, moment, moment.settings, 0)
    assert errors.bias[[0, 1, -1]] == pytest.approx([-1, -0.5, 0])
    assert errors.variance[[0, 1, -1]] == pytest.approx([0, 0.25, 2])


TRAP = [("a", "safe", "end", 1), ("a", "risky", "pit"), ("pit", "stay", "pit", -1)]


def test_a_sum_without_end_is_undefined_and_names_the_state():
    problem = make_problem(TRAP)
    for ask in (pgrl_core.solve, pgrl_core.evaluate, pgrl_core.gradient):
        with pytest.raises(UndefinedError, match="undefined, because state pit never reaches an end"):
            ask(problem)
    values = pgrl_core.evaluate(problem, {"a": {"safe": 1}})
    assert values.start_value == 1
    assert math.isnan(values.v["pit"])
    assert pgrl_core.solve(problem, gamma=0.5).v["pit"] == pytest.approx(-2)


def test_total_return_needs_an_end_even_with_discounting():
    with pytest.raises(UndefinedError, match="pit"):
        pgrl_core.gradient(make_problem(TRAP, gamma=0.5), estimator="total-return")


@pytest.mark.parametrize(("loop", "leave", "reason"), [(1, 0, "without limit"), (0, -1, "avoids the cost")])
def test_a_best_policy_that_never_ends(loop, leave, reason):
    with pytest.raises(UndefinedError, match=reason):
        pgrl_core.solve(make_problem([("a", "stay", "a", loop), ("a", "go", "end", leave)]))


def test_a_free_loop_that_gains_nothing_is_harmless():
    assert pgrl_core.solve(make_problem([("a", "stay", "a", 0), ("a", "go", "end", 1)])).start_value == 1


def test_an_answer_that_would_have_no_correct_digits_is_refused():
    with pytest.raises(UndefinedError, match="almost never"):
        pgrl_core.gradient("short-corridor", {"left": 40})


@pytest.mark.parametrize(
    "policy", [{"1": {"right": 0.5}}, {"1": {"right": 2, "left": -1}}, {"9": {}}, {"1": {"up": 1}}]
)
def test_evaluate_refuses_what_is_no_policy(policy):
    with pytest.raises(InputError, match="policy"):
        pgrl_core.evaluate("short-corridor", policy)
