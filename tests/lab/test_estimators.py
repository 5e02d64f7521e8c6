"""Exact answers against enumeration, simulation and identities."""

import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DATA, changed, make_problem, moments_of_episode, random_problem, timeline_of

import pgrl_core
from pgrl_core import UndefinedError
from pgrl_core.exact.baselines import exact_baseline
from pgrl_core.exact.gradient import GradientAnalysis
from pgrl_core.exact.many_points import objectives_and_gradients
from pgrl_core.exact.unrolled import causality_matrix, partial_sums, visits
from pgrl_core.lab import estimators, landscape, time_steps
from pgrl_core.lab.point import Estimator, moments_at, sample
from pgrl_core.learners import resolve_settings
from pgrl_core.settings.catalogue import BASELINE, ESTIMATOR
from pgrl_core.timeline.marks import Mark
from pgrl_gui.main import main

seeds = st.integers(0, 10**6)
STEPWISE = [name for name in ESTIMATOR.choices if name != "total-return"]


def random_theta(problem, seed):
    return np.random.default_rng(seed).normal(size=len(problem.features.names))


def mark_at(problem, theta, episode=0, **options):
    return Mark(problem, resolve_settings(problem, "reinforce", options), episode, 0, 0.0, np.array(theta, float), None)


def trajectories(problem, theta, survival=1.0):
    """Every episode within the horizon: its chance, and each step's state, π, ψ and reward."""
    x = np.zeros((problem.pair_count, len(theta)))
    x[problem.features.entry_pair, problem.features.index] = problem.features.value

    def onward(state, chance, steps):
        if problem.terminal[state] or len(steps) == problem.horizon:
            yield chance, steps
            return
        if steps:
            yield chance * (1 - survival), steps
            chance *= survival
        pairs = problem.pairs_of(state)
        policy = np.exp(x[pairs] @ theta) / np.exp(x[pairs] @ theta).sum()
        for pair, p in zip(pairs, policy, strict=True):
            for o in problem.outcomes_of(pair):
                step = state, p, x[pair] - policy @ x[pairs], problem.reward[o]
                yield from onward(problem.successor[o], chance * p * problem.probability[o], [*steps, step])

    return [each for state in np.flatnonzero(problem.start) for each in onward(state, problem.start[state], [])]


def estimate(name, steps, gamma, b):
    gamma, total = 1 if name == "random-stop" else gamma, 0
    for t, (state, p, psi, _) in enumerate(steps):
        to_go = sum(gamma**k * step[3] for k, step in enumerate(steps[t:]))
        total += (
            psi
            * (to_go - b[state])
            * (1 if name == "no-step-discount" else gamma**t)
            * (p if name == "no-inverse-probability" else 1)
        )
    return total


@pytest.mark.parametrize("name", STEPWISE)
@given(seeds)
def test_moments_and_the_optimal_baseline_agree_with_enumeration(name, seed):
    problem = random_problem(seed, horizon=3, noise=False)
    theta, gamma, count = random_theta(problem, seed), problem.gamma, len(problem.states)
    paths = trajectories(problem, theta, gamma if name == "random-stop" else 1)
    chances, b = np.array([chance for chance, _ in paths]), np.arange(count) - 1.0

    def estimates(baseline):
        return np.array([estimate(name, steps, gamma, baseline) for _, steps in paths])

    analysis, each = GradientAnalysis(problem, theta, gamma), estimates(b)
    moments = analysis.moments(name, b)
    assert moments.mean == pytest.approx(chances @ each, abs=1e-10)
    assert moments.variance == pytest.approx(chances @ ((each - chances @ each) ** 2).sum(axis=1), abs=1e-9)
    plain, optimal = estimates(np.zeros(count)), exact_baseline(analysis, "optimal", name)
    for state, unit in enumerate(np.eye(count)):
        z = plain - estimates(unit)
        if (below := chances @ (z * z).sum(axis=1)) > 1e-6:
            assert optimal[state] == pytest.approx(chances @ (plain * z).sum(axis=1) / below, abs=1e-6)


@pytest.mark.parametrize("name", ["reward-to-go", "random-stop", "no-step-discount"])
@given(seeds, st.sampled_from([None, 4]))
def test_nothing_beats_optimal(name, seed, horizon):
    problem = random_problem(seed, horizon)
    analysis = GradientAnalysis(problem, random_theta(problem, seed), problem.gamma)
    best, nudges = exact_baseline(analysis, "optimal", name), np.eye(len(problem.states)) * 0.01
    others = [
        0.0,
        exact_baseline(analysis, "value"),
        exact_baseline(analysis, "weighted"),
        *(best + nudges),
        *(best - nudges),
    ]
    assert analysis.moments(name, best).variance <= min(analysis.moments(name, b).variance for b in others) + 1e-10


@pytest.mark.parametrize("name", ESTIMATOR.choices)
@pytest.mark.parametrize("seed", [3, 4])
def test_the_learners_own_estimates_have_the_exact_mean_and_variance(name, seed):
    problem = random_problem(seed, gamma=0.8, features="pair")
    mark, estimator, count = mark_at(problem, random_theta(problem, seed)), Estimator(name, 0.5), 200_000
    exact, sums = moments_at(mark, estimator), next(sample(mark, estimator, count)).work.gradient_sum
    assert np.linalg.norm(sums[:-1] / count - exact.mean) <= 4 * math.sqrt(exact.variance / count)
    assert sums[-1] / count == pytest.approx(exact.variance + exact.mean @ exact.mean, rel=0.05)


def test_the_intervals_cover_about_as_often_as_they_claim():
    problem, estimator = pgrl_core.load_problem("short-corridor"), Estimator("reward-to-go", "none")
    intervals = [estimators.sampled_variance(mark_at(problem, [0, 0], episode), estimator) for episode in range(200)]
    assert np.mean([low < 1466 < high for _, low, high in intervals]) > 0.86


@pytest.mark.parametrize("baseline", ["value", "weighted", "optimal"])
@pytest.mark.parametrize("name", STEPWISE)
def test_every_estimator_learns_with_every_exact_baseline(name, baseline):
    timeline = timeline_of("ten-states", "reinforce", estimator=name, baseline=baseline)
    for _ in range(3):
        last = moments_of_episode(timeline)[-1]
        wanted = exact_baseline(GradientAnalysis(last.problem, last.update.old_theta, 0.9), baseline, name)
        assert last.tape.baselines[: last.t] == pytest.approx(wanted[last.tape.states[: last.t]])
    bulk = pgrl_core.run(
        "ten-states", "reinforce", 3, 40 if name == "random-stop" else 1, estimator=name, baseline=baseline
    )
    assert (bulk.first_table.tobytes(), bulk.failed_runs) == (last.table.tobytes(), 0)


@pytest.mark.parametrize(
    ("schedule", "sizes"), [("constant", [1, 1]), ("inverse", [1, 1 / 2]), ("inverse-root", [1, 2**-0.5])]
)
def test_a_batch_is_averaged_and_the_step_size_falls(schedule, sizes):
    timeline = timeline_of("noisy-bandit", "reinforce", alpha=0.1, batch=3, schedule=schedule, schedule_scale=1)
    theta = np.zeros(4)
    for size in sizes:
        episodes, policy = [moments_of_episode(timeline)[-1] for _ in range(3)], np.exp(theta) / np.exp(theta).sum()
        assert episodes[1].table == pytest.approx(theta)
        theta = theta + 0.1 * size * np.mean(
            [m.tape.rewards[1] * (np.eye(4)[m.tape.pairs[0]] - policy) for m in episodes], axis=0
        )
        assert episodes[2].table == pytest.approx(theta)
    timeline.advance(4)
    assert moments_of_episode(changed(timeline, batch=1))[-1].update.step_size <= 0.1 / 3  # the three that were waiting


@given(seeds)
def test_the_causality_matrix_agrees_with_enumeration(seed):
    problem = random_problem(seed, horizon=3, noise=False)
    theta, direction, wanted = random_theta(problem, seed), random_theta(problem, seed + 1), np.zeros((3, 3))
    for chance, steps in trajectories(problem, theta):
        wanted[: len(steps), : len(steps)] += chance * np.outer(
            [step[2] @ direction for step in steps], [step[3] for step in steps]
        )
    matrix = causality_matrix(GradientAnalysis(problem, theta, problem.gamma), direction, 6)
    assert matrix == pytest.approx(wanted, abs=1e-10)
    assert not np.tril(matrix, -1).any()


def test_sampled_causality_and_both_ways_of_sampling_mu():
    problem = pgrl_core.load_problem("ten-states")
    mark, direction = mark_at(problem, random_theta(problem, 0)), random_theta(problem, 1)
    analysis = GradientAnalysis(problem, mark.table, 0.9)
    means, errors = time_steps.sampled_causality(mark, direction, 4)
    assert (np.abs(means - causality_matrix(analysis, direction, 4)) <= 4 * errors).all()
    for name in ("random-stop", "reward-to-go"):
        assert time_steps.sampled_weights(mark, name) == pytest.approx(0.1 * visits(analysis, 0.9), abs=0.006)


@given(seeds, st.sampled_from([None, 5]))
def test_the_partial_sums_and_many_points_reach_finite_differences(seed, horizon):
    problem = random_problem(seed, horizon)
    theta, direction, gamma = random_theta(problem, seed), random_theta(problem, seed + 1), problem.gamma
    values, gradients = objectives_and_gradients(problem, theta + np.outer([-1e-5, 0, 1e-5], direction), gamma)
    analysis, slope = GradientAnalysis(problem, theta, gamma), (values[2] - values[0]) / 2e-5
    assert values[1] == pytest.approx(analysis.objective)
    assert [gradients[1] @ direction, partial_sums(analysis, direction, 400, gamma)[-1]] == pytest.approx(
        [slope] * 2, abs=1e-6
    )


def test_the_views_on_problems_with_known_answers():
    corridor, trap = pgrl_core.load_problem("short-corridor"), pgrl_core.load_problem("discount-trap")
    plane = landscape.plane_of(corridor, 0)
    curve = landscape.terrain(plane, corridor, landscape.slice_key(plane, np.zeros(2)), 1.0).series[0]
    assert curve.y == pytest.approx(-2 * (2 - curve.x) / (curve.x * (1 - curve.x)))
    biased = mark_at(trap, [0, 0], estimator="no-step-discount")
    arrows = {each.name: (each.x[1], each.y[1]) for each in estimators.cloud_chart(trap, biased, False).series}
    assert arrows == {"∇J": (0.0625, -0.0625), "exact mean": (-0.125, 0.125)}
    assert estimators.estimator_sheet(trap, biased, (Estimator("no-step-discount", "none"),)).rows[0][2:4] == (
        "180°",
        "0.35938",
    )
    weights = time_steps.weights_chart(trap, biased, False)
    assert (weights.series[0].y.tolist(), "away 25%" in weights.remark) == ([0.5, 0.25], True)
    bandit = pgrl_core.load_problem("noisy-bandit")
    parabola = estimators.parabola_chart(bandit, mark_at(bandit, [0] * 4), 0, 2.0)
    curve, means = parabola.series[0], np.array([3, 4, 5, 3.5])
    assert curve.y == pytest.approx([0.75 * (((means - b) ** 2).mean() + 1) - means.var() / 4 for b in curve.x])
    assert "stays at" in parabola.remark


@pytest.mark.parametrize("gamma", [0, 0.9, 1])
@pytest.mark.parametrize("size", [0, 1000, -1000])
@pytest.mark.parametrize("name", ESTIMATOR.choices)
def test_awkward_points_give_numbers_or_a_reason(gamma, size, name):
    rows = [
        ("a", "stay", "a", -1),
        ("a", "go", "b", 2),
        ("b", "only", "end", 1),
        ("lost", "x", "lost", 1),
        ("lost", "y", "lost"),
    ]
    problem = make_problem(rows, gamma=gamma)
    mark, plane = mark_at(problem, [size, 0, 0, 0, 0], estimator=name), landscape.plane_of(problem, 0)
    every = tuple(each for b in BASELINE.choices if (each := Estimator(name, b)).allowed)
    for view in (
        lambda: estimators.estimator_sheet(problem, mark, every),
        lambda: estimators.cloud_chart(problem, mark, size != 1000),
        *(lambda state=state: estimators.parabola_chart(problem, mark, state, None) for state in range(3)),
        lambda: landscape.with_path(
            landscape.terrain(plane, problem, landscape.slice_key(plane, mark.table), gamma),
            plane,
            [mark],
            mark.table,
            None,
        ),
        lambda: time_steps.causality_sheet(problem, mark, True),
        lambda: time_steps.weights_chart(problem, mark, size != 1000),
        lambda: time_steps.partial_sums_chart(problem, mark),
    ):
        try:
            drawn = view()
        except UndefinedError as reason:
            assert "because" in str(reason)  # noqa: PT017
            continue
        assert "nan" not in drawn.remark + str(getattr(drawn, "rows", "")) and "—" not in drawn.remark  # noqa: PT018
        assert all(np.isfinite([each.x, each.y]).all() for each in getattr(drawn, "series", ()))


def test_the_command(capsys, tmp_path):
    words = ["gradient", str(DATA / "three-states.toml"), "--theta", str(DATA / "three-states-theta.csv"), "--json"]
    assert main([*words, "--baseline", "optimal"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert [found["J"], found["variance"], found["mean"]["s0"]["a1"]] == pytest.approx(
        [7.327989763, 115.0905647, 2.971365111]
    )
    for text in ("feature;value\nLeft;2,944438979", "right,left\n0,2.944438979"):
        (tmp_path / "theta.csv").write_text(text)
        main(["gradient", "short-corridor", "--theta", str(tmp_path / "theta.csv"), "--json"])
        assert json.loads(capsys.readouterr().out)["gradient"]["right"] == pytest.approx(75.89473684)
    assert main([*words, "--estimator", "total-return", "--baseline", "weighted"]) == 2
    assert "one weight for the whole episode" in capsys.readouterr().err
