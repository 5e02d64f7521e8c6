import json
import random

import numpy as np
import pytest
from support import DATA, bits, line_problem, timeline_of

from pgrl_core import InputError
from pgrl_core.checker.faults import faults_for
from pgrl_core.engine import compiler
from pgrl_core.timeline import keyframes
from pgrl_core.timeline.history import history
from pgrl_core.timeline.lines import variables
from pgrl_core.timeline.opening import Opened, open_source
from pgrl_core.timeline.session import Session


def session_on(problem="ten-states", algorithm="sarsa", **options):
    return Session(Opened(timeline_of(problem, algorithm, **options)))


def do(session, command, *arguments):
    getattr(session, command)(*arguments)
    while session.work() is not None:
        pass
    return session.snapshot()


def pair_named(session, name):
    problem = session.timeline.problem
    return [problem.pair_name(pair) for pair in range(problem.pair_count)].index(name)


def test_line_by_line_through_the_exercises_third_update():
    session = session_on()
    do(session, "travel", 3)
    cell, seen = pair_named(session, "3, a1"), []
    for _ in range(11):
        now = do(session, "next_line")
        shown = dict(variables(now.whole_tick, now.line))
        seen.append((now.line.key, now.moment.t, shown["τ"], shown["G"], now.moment.table[cell]))
    assert seen[1:3] == [("running", 3, "?", "?", 3), ("take", 4, "?", "?", 3)]
    assert seen[-4:] == [
        ("rewards", 4, "2", "3.6", 3),
        ("bootstraps", 4, "2", "3.6", 3),
        ("bootstrap", 4, "2", "13.32", 3),
        ("update", 4, "2", "13.32", pytest.approx(8.16)),
    ]
    assert [do(session, "previous_line").line.key for _ in range(11)] == [key for key, *_ in seen[-2::-1]] + ["update"]
    assert session.timeline.tick == 3


def greedy_set(moment, table, state):
    values = [moment.value_of(pair, table) for pair in moment.problem.pairs_of(state)]
    best = {place for place, value in enumerate(values) if value == max(values)}
    return best if len(best) == 1 or not moment.algorithm.learns_policy else None


def largest_error(moment):
    if moment.value_update:
        return abs(moment.update.target - moment.update.old)
    return np.abs(moment.tape.returns - moment.tape.baselines)[: moment.t].max()


HAPPENS = {
    ("conditions", "episode-end"): lambda m: m.episode_done,
    ("conditions", "exploration"): lambda m: m.acted and m.tape.explored[m.t - 1],
    ("conditions", "large-error"): lambda m: m.update and largest_error(m) > 1,
    ("conditions", "greedy-change"): lambda m: any(
        greedy_set(m, m.table, state) != greedy_set(m, m.table_before, state) for state in m.problem.live_states
    ),
    ("states", 3): lambda m: m.acted and m.state == 3,
    ("pairs", 20): lambda m: 20 in m.tape.pairs[m.just_updated.start : m.just_updated.stop],
    ("lines", "rewards"): lambda m: m.update,
}


@pytest.mark.parametrize(
    ("algorithm", "breakpoint"),
    [(a, b) for a in ("sarsa", "reinforce") for b in HAPPENS if (a, b[1]) != ("reinforce", "exploration")],
)
def test_breakpoints_stop_where_stepping_sees_them_in_both_directions(algorithm, breakpoint, monkeypatch):
    monkeypatch.setattr(keyframes, "SPACING", 1e-4)
    stepped, wanted = timeline_of("slippery-grid", algorithm), []
    while len(wanted) < 12:
        stepped.advance(1)
        wanted += [stepped.tick] * bool(HAPPENS[breakpoint](stepped.moment()))
    session = session_on("slippery-grid", algorithm)
    session.toggle_breakpoint(*breakpoint)
    assert [do(session, "next_breakpoint").moment.tick for _ in wanted] == wanted
    assert [do(session, "previous_breakpoint").moment.tick for _ in wanted[1:]] == wanted[-2::-1]
    assert "No breakpoint" in do(session, "previous_breakpoint").notice


def test_a_values_history_adds_up_to_it():
    session = session_on(line_problem([4]), alpha=0.5)
    do(session, "travel", 2)
    do(session, "edit_cell", 0, "8")
    do(session, "step")
    found = history(session.snapshot().twin, 4, 0)
    assert [(cause.tick, cause.share) for cause in found.causes] == [(4, 0.5), (3, 0.5), (2, 0), (1, 0)]
    assert "".join(span.text for span in found.causes[0].arithmetic).startswith("6 ← 8 + 0.5 × [ 4 − 8 ]")
    do(session, "travel", 100_000)
    found = history(session.snapshot().twin, 100_000, 0, count=100)
    assert ([cause.tick for cause in found.causes], found.start) == (list(range(100_000, 99_900, -1)), None)


@pytest.mark.parametrize("algorithm", ["sarsa", "q-learning", "reinforce"])
def test_steering_is_part_of_the_run_and_can_be_undone(algorithm):
    session = session_on("cliff-walking", algorithm)
    route = ["up", *["right"] * 11, "down"]
    for action in route:
        moment = do(session, "take_action", action).moment
    assert (moment.ending, moment.tape.rewards.sum()) == ("terminal", -13)
    do(session, "travel", 500)
    end = bits(session.timeline)
    do(session, "rewind")
    do(session, "to_latest")
    assert bits(session.timeline) == end
    assert do(session, "undo").moment.t == 12


def test_sarsa_bootstraps_from_the_action_that_the_user_then_takes():
    session = session_on(n=1)
    do(session, "take_action", "a2")
    table = do(session, "take_action", "a2").moment.table
    assert table[pair_named(session, "1, a2")] == 1 + 0.5 * (1 + 0.9 * 1 - 1)  # Q(2, a2) = 1, though a1 is greedy at 5


def test_forcing_an_outcome():
    session = session_on("rock-paper-scissors", "reinforce")
    for _ in range(12):
        moment = do(session, "take_pair", 0, 2).moment  # Rock, against Scissors
        assert moment.problem.states[moment.state] == "Win"
        do(session, "next_episode")
    with pytest.raises(InputError, match="acts next in state Initial"):
        session.take_pair(3)


@pytest.mark.parametrize(
    ("algorithm", "options"), [("sarsa", {"n": 3}), ("expected-sarsa", {"n": 2}), ("q-learning", {}), ("reinforce", {})]
)
def test_a_faulty_learner_leaves_the_sound_one_alone(algorithm, options):
    plain = session_on("ten-states", algorithm, step_limit=7, **options)
    table = do(plain, "travel", 150).moment.table
    same = []
    for fault in faults_for(plain.timeline.settings):
        moment = do(plain, "compare", fault.name).moment
        assert (moment.tick, moment.table.tobytes()) == (150, table.tobytes())
        same += [fault.name] * np.allclose(moment.rival.table, table)
    assert set(same) <= {"bootstraps-past-end", "skips-short-episodes", "carries-over"}  # no terminal row; n too small


def test_the_first_difference_of_the_exercise(monkeypatch):
    tables = []
    for ready in (compiler._ready, {}):  # compiled, and as plain Python
        monkeypatch.setattr(compiler, "_ready", ready)
        session = session_on()
        do(session, "compare", "no-final-updates")
        moment = do(session, "to_first_difference").moment
        cell = pair_named(session, "8, a2")
        assert (moment.tick, moment.table[cell], moment.rival.table[cell]) == (7, 3.5, 6)
        do(session, "travel", 300)
        tables.append(do(session, "seek", 200).moment.rival.table.tobytes())
    assert tables[0] == tables[1]


def test_a_faulty_learner_that_acts_has_a_worse_curve():
    session = session_on("slippery-grid")
    do(session, "compare", "wrong-sign", True)
    mark = do(session, "seek_episode", 128).marks[128]
    assert mark.rival.return_total < mark.return_total - 128


def test_a_saved_run_opens_at_the_same_moment(tmp_path):
    session, rng = session_on("slippery-grid", n="inf"), random.Random(0)
    do(session, "compare", "last-visit")
    for command in [
        ("take_action", "right"),
        ("edit_cell", 3, "-7"),
        ("change", {"alpha": "1/3"}),
        ("take_action", 0),
    ] * 3:
        do(session, *command)
        do(session, "travel", session.timeline.tick + rng.randrange(30))
    session.toggle_breakpoint("pairs", 4)
    do(session, "step_back")
    session.save(str(tmp_path / "mine.pgrl"))
    opened = Session(open_source(tmp_path / "mine.pgrl"))
    assert do(opened, "do_nothing").notice == ""
    assert opened.breakpoints == session.breakpoints
    for name in ("registers", "tables"):
        assert getattr(opened.timeline.machine, name).tolist() == getattr(session.timeline.machine, name).tolist()
    assert opened.timeline.last_tick == session.timeline.last_tick


def test_a_run_saved_in_format_1_still_opens():
    snapshot = do(Session(open_source(DATA / "formats/run-1.pgrl")), "do_nothing")
    assert (snapshot.notice, snapshot.moment.tick) == ("", 5)
    assert snapshot.moment.update.new == pytest.approx(3 + 0.5 * (0.9 * 4 + 0.81 * 20 - 3))  # Q(6, a1) was edited to 20


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    (path := tmp_path / "mine.pgrl").write_text("old")

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        session_on().save(str(path))
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ({"format": 2}, "format 2, from a newer PGRL"),
        ({"interventions": [{"after": 1, "edit": [[999, 0]]}]}, "does not suit"),
        ({"interventions": [{"after": 1, "settings": {"algorithm": "reinforce"}}]}, "only a restart"),
        ({"breakpoints": {"states": [99]}}, "does not suit"),
        ({"fault": "os.system"}, "there is no fault"),
        ({"tik": 1}, 'Did you mean "tick"'),
    ],
)
def test_a_damaged_run_is_refused(changed, message, tmp_path):
    (path := tmp_path / "bad.pgrl").write_text(
        json.dumps(json.loads((DATA / "formats/run-1.pgrl").read_text("utf-8")) | changed)
    )
    with pytest.raises(InputError, match=message):
        open_source(path)
