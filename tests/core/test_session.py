import math

import pytest
from support import bits, line_problem, timeline_of

from pgrl_core import InputError, load_problem
from pgrl_core.timeline import player
from pgrl_core.timeline.opening import Opened
from pgrl_core.timeline.session import Session


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


def session_on(problem, clock, **options):
    problem = load_problem(problem) if isinstance(problem, str) else problem
    return Session(Opened(timeline_of(problem, problem.algorithm, **options)), clock)


def finish(session):
    while session.work() is not None:
        pass


@pytest.mark.parametrize("speed", [0.5, 4, 1000])
def test_playing_keeps_to_the_speed(clock, speed):
    session = session_on("cliff-walking", clock)
    session.set_speed(speed)
    session.toggle_play()
    while clock.now < 19.999:
        clock.now += max(session.work(), 1e-5)
    assert session.timeline.tick == pytest.approx(20 * speed, rel=0.01)


def test_moving_by_episodes_lands_on_their_last_updates(clock):
    session = session_on(line_problem([0, 0, 1]), clock, n=2)
    for _ in range(3):
        session.next_episode()
    finish(session)
    assert session.timeline.tick == 12
    session.step()
    ticks = []
    for _ in range(5):
        session.previous_episode()
        ticks.append(session.timeline.tick)
    assert ticks == [12, 8, 4, 0, 0]


def test_next_change_skips_updates_that_change_nothing(clock):
    session = session_on(line_problem([0, 0, 1]), clock)
    ticks = []
    for _ in range(3):
        session.next_change()
        finish(session)
        ticks.append(session.timeline.tick)
    assert ticks == [3, 5, 6]


def test_next_change_gives_up_and_says_so(clock, monkeypatch):
    monkeypatch.setattr(player, "SEARCH_LIMIT", 1000)
    session = session_on(line_problem([0, 0]), clock)
    session.next_change()
    finish(session)
    assert "No update changed" in session.snapshot().notice


def test_a_change_in_the_past_replaces_the_future_and_undo_brings_it_back(clock):
    session = session_on("cliff-walking", clock, alpha=0.5)
    session.seek_episode(30)
    finish(session)
    future = bits(session.timeline)
    session.seek(100)
    session.change({"alpha": "0,25"})
    snapshot = session.snapshot()
    assert (snapshot.last_tick, snapshot.settings.alpha, snapshot.moment.settings.alpha) == (100, 0.25, 0.5)
    session.undo()
    session.to_latest()
    assert bits(session.timeline) == future
    session.redo()
    assert (session.timeline.last_tick, session.timeline.settings.alpha) == (100, 0.25)


def test_a_drag_is_undone_at_once(clock):
    session = session_on("cliff-walking", clock, alpha=0.5)
    for alpha in (0.4, 0.3, 0.2):
        clock.now += 0.1
        session.step()
        session.change({"alpha": alpha})
    clock.now += 5
    session.change({"alpha": 0.1})
    undone = []
    while session.snapshot().can_undo:
        session.undo()
        undone.append(session.timeline.settings.alpha)
    assert undone == [0.2, 0.5]


def test_restart_repeats_the_run_and_leaves_a_ghost(clock):
    session = session_on("slippery-grid", clock)
    session.seek_episode(9)
    finish(session)
    first = bits(session.timeline)
    session.restart()
    assert (session.timeline.tick, session.snapshot().ghost[-1].episode) == (0, 9)
    session.seek_episode(9)
    finish(session)
    assert bits(session.timeline) == first


def test_switching_algorithm_keeps_what_the_user_chose_and_can_use(clock):
    session = session_on("cliff-walking", clock, alpha=0.3, n=math.inf, seed=7)
    session.choose_algorithm("q-learning")
    assert (session.timeline.settings.alpha, session.timeline.settings.n) == (0.3, 1)
    session.choose_algorithm("reinforce")
    assert (session.timeline.settings.alpha, session.timeline.settings.seed) == (1e-7, 7)
    session.change({"estimator": "total-return"})
    assert session.timeline.settings.baseline == "none"


def test_a_bad_setting_changes_nothing(clock):
    session = session_on("cliff-walking", clock)
    session.step()
    with pytest.raises(InputError, match="Discount: must be a number from 0 to 1, not 2"):
        session.change({"gamma": "2"})
    assert (session.timeline.tick, session.snapshot().can_undo) == (1, False)


def test_slices_that_stop_early_do_not_make_the_next_slice_long():
    session = session_on("noisy-bandit", Clock())
    for _ in range(100):
        session.next_episode()
        finish(session)
    session.set_speed(float("inf"))
    session.toggle_play()
    session.work()
    assert 200 < session.timeline.tick <= 208  # two ticks an episode, and at most four times the last slice
