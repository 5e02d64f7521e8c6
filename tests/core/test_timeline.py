import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import bits, changed, line_problem, moments_of_episode, random_problem, timeline_of

import pgrl_core
from pgrl_core.engine import compiler, machine
from pgrl_core.learners import ALGORITHMS, resolve_settings
from pgrl_core.timeline import keyframes
from pgrl_core.timeline.bulk import run_many

SETUPS = [
    ("sarsa", {"n": 3}),
    ("sarsa", {"n": "inf"}),
    ("expected-sarsa", {"n": 2}),
    ("q-learning", {}),
    ("reinforce", {"baseline": "learned"}),
    ("reinforce", {"baseline": "value"}),
    ("reinforce", {"estimator": "total-return", "baseline": "mean"}),
]


def shown(timeline):
    """All that a view could read."""
    moment = timeline.moment()
    t, summed = moment.t, moment.end is not None
    tape = [
        moment.tape.states.tolist() * moment.begun,
        moment.tape.pairs[: moment.chosen].tolist(),
        moment.tape.rewards[1:].tolist(),
    ]
    return bits(timeline)[:3], tape, moment.tape.returns[: t * summed].tolist(), moment.value_update, moment.settings


@pytest.mark.parametrize(("algorithm", "options"), SETUPS)
@given(st.integers(0, 10**6))
def test_steps_slices_bulk_and_plain_python_agree_bit_for_bit(algorithm, options, seed):
    def fresh():
        return timeline_of(problem, algorithm, seed=seed, step_limit=6, **options)

    problem, rng = random_problem(seed), random.Random(seed)
    stepped, sliced, plain = fresh(), fresh(), fresh()
    returns = [moments_of_episode(stepped)[-1].tape.returns[0] for _ in range(12)]
    while not sliced.advance(rng.randint(1, 9), to_episode=12):
        pass
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(machine, "compiled_if_ready", lambda rule: None)
        plain.advance(stepped.tick)
    assert bits(stepped) == bits(sliced) == bits(plain)
    bulk = run_many(problem, stepped.settings, episodes=12, runs=1)
    assert bulk.first_table.tobytes() == stepped.moment().table.tobytes()
    assert bulk.mean_discounted_return.tolist() == returns


@pytest.mark.parametrize(("algorithm", "options"), SETUPS)
@pytest.mark.parametrize("budget", [20_000, 10**8])
def test_seeking_finds_every_moment_as_it_was_across_changes(algorithm, options, budget, monkeypatch):
    monkeypatch.setattr(keyframes, "SPACING", 3e-5)
    monkeypatch.setattr(keyframes, "BUDGET", budget)
    timeline, rng = timeline_of("slippery-grid", algorithm, **options), random.Random(1)
    seen, ends = [shown(timeline)], {0: 0}
    for tick in range(1, 901):
        if tick % 170 == 0:
            timeline = changed(timeline, alpha=rng.random() / 4, gamma=rng.random())
        timeline.advance(1)
        seen.append(shown(timeline))
        ends.setdefault(timeline.episodes, tick)
    assert timeline.keyframes.size <= budget
    for tick in [*rng.sample(range(901), 150), *range(520, 495, -1)]:
        timeline.seek(tick)
        assert shown(timeline) == seen[tick]
    for episode in rng.sample(sorted(ends), len(ends)):
        timeline.seek_episode(episode)
        assert timeline.tick == ends[episode]


def test_alpha_applies_at_once_and_n_from_the_next_episode():
    timeline = timeline_of(line_problem([1, 1, 1, 1]), n=1, alpha=0.5)
    timeline.advance(1)
    timeline = changed(timeline, alpha=1, n=3)
    assert [(m.update.last - m.update.tau, m.update.new) for m in moments_of_episode(timeline)] == [(1, 1)] * 3
    assert [m.update and m.update.last - m.update.tau for m in moments_of_episode(timeline)] == [None, None, 3, 3, 2, 1]


def test_gamma_applies_to_the_updates_still_pending_after_the_end():
    timeline = timeline_of(line_problem([1, 2, 4]), n="inf", alpha=1)
    timeline.advance(4)
    timeline = changed(timeline, gamma=0.5)
    timeline.advance(2)
    assert timeline.moment().table.tolist() == [7, 4, 4]


def test_marks_stay_few_and_add_up_to_the_returns():
    timeline = timeline_of("noisy-bandit")
    timeline.advance(10**7, to_episode=2**20)
    assert len(timeline.marks) == 256 * 13 + 1
    returns = pgrl_core.run("noisy-bandit", "sarsa", episodes=2**20).mean_return.cumsum()
    assert [mark.return_total for mark in timeline.marks[1:]] == [
        returns[mark.episode - 1] for mark in timeline.marks[1:]
    ]


def test_a_divergence_stops_the_run_and_keeps_its_history():
    timeline = timeline_of("cliff-walking", alpha=50)
    assert timeline.advance(10**6)
    failed_at = timeline.tick
    assert "diverged" in timeline.moment().failure
    timeline.seek(failed_at - 1)
    assert timeline.moment().failure is None
    assert np.abs(timeline.moment().table).max() < 1e100
    timeline.advance(5)
    assert timeline.tick == failed_at


def test_runs_are_independent_and_do_not_depend_on_threads_or_their_number():
    problem = pgrl_core.load_problem("slippery-grid")
    settings = resolve_settings(problem)
    one, two = (run_many(problem, settings, 50, 40, True, threads=threads) for threads in (1, 3))
    assert one.mean_return.tolist() == two.mean_return.tolist()
    assert one.mean_return == pytest.approx(one.returns.mean(axis=0))
    assert len({tuple(row) for row in one.returns}) == 40
    assert (run_many(problem, settings, 50, 3, True).returns == one.returns[:3]).all()


def test_failed_runs_are_counted_and_left_out_of_the_means():
    results = pgrl_core.run("slippery-grid", episodes=400, runs=30, alpha=4, keep_returns=True)
    finished = ~np.isnan(results.returns)
    assert results.failed_runs == (~finished[:, -1]).sum() > 0
    alive = finished.any(axis=0)
    assert results.mean_return[alive] == pytest.approx(np.nanmean(results.returns[:, alive], axis=0))
    assert np.isnan(results.mean_return[~alive]).all()


def test_the_private_numba_option_still_removes_reference_counting():
    dispatcher = compiler._compile(ALGORITHMS["sarsa"].rule, None)
    assert "call void @NRT_incref" not in dispatcher.inspect_llvm(dispatcher.signatures[0])
    assert not dispatcher.overloads[dispatcher.signatures[0]].target_context.enable_nrt


def test_a_damaged_cache_is_thrown_away(tmp_path, monkeypatch):
    import shutil

    rule = ALGORITHMS["q-learning"].rule
    good = compiler.cache_folder(rule)
    monkeypatch.setenv("PGRL_CACHE_DIR", str(tmp_path))
    shutil.copytree(good, compiler.cache_folder(rule))
    for file in tmp_path.rglob("*.nb?"):
        file.write_bytes(b"damaged")
    monkeypatch.setattr(compiler, "_ready", {})
    assert pgrl_core.run(line_problem([1, 2]), "q-learning", episodes=1).mean_return.tolist() == [3]
    assert not any(file.read_bytes() == b"damaged" for file in tmp_path.rglob("*.nb?"))
