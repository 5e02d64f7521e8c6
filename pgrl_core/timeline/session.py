"""What the transport and the settings do to a run. One thread owns a session, and shares only its snapshots."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pgrl_core.engine.compiler import compiled_if_ready
from pgrl_core.files.problem_file import load_problem
from pgrl_core.learners import change_estimator, change_settings, resolve_settings, switch_algorithm
from pgrl_core.numerals import count_of
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import PARAMETERS, Parameter, Settings
from pgrl_core.timeline.marks import Mark
from pgrl_core.timeline.moment import Moment
from pgrl_core.timeline.pace import Pace
from pgrl_core.timeline.timeline import Timeline

SPEEDS = (0.5, 1, 2, 4, 8, 15, 30, 60, 200, 1_000, 5_000, 30_000, 200_000, 2_000_000, math.inf)  # ticks a second
DEFAULT_SPEED = 4
SEARCH_LIMIT = 50_000_000  # ticks, when looking for an update that changes a value
_EPISODE = Parameter("episode", "Episode", "Where to go.", limits=(0, 10**12), whole=True)
_SLICE = 0.004  # seconds
_UNDO_DEPTH, _UNDO_BUDGET = 100, 200_000_000  # versions, bytes
_SAME_GESTURE = 1.0  # seconds between changes to one setting that are undone together


class Version(NamedTuple):
    timeline: Timeline
    ghost: tuple[Mark, ...]  # of the run before the last restart


@dataclass(frozen=True, eq=False)
class Snapshot:
    moment: Moment
    settings: Settings  # those for the next tick
    marks: tuple[Mark, ...]
    ghost: tuple[Mark, ...]
    changed_at: tuple[int, ...]  # ticks
    last_tick: int
    last_episode: int
    playing: bool
    speed: float
    running: bool  # playing, or on the way to somewhere
    compiled: bool
    can_undo: bool
    can_redo: bool
    notice: str


class Session:
    def __init__(self, problem: Problem, settings: Settings, clock: Callable[[], float] = time.monotonic) -> None:
        self.timeline = Timeline(problem, settings)
        self.ghost: tuple[Mark, ...] = ()
        self.playing = False
        self.speed: float = DEFAULT_SPEED
        self.notice = ""
        self._clock = clock
        self._undo: list[Version] = []
        self._redo: list[Version] = []
        self._gesture: tuple[tuple[str, ...], float] = ((), -math.inf)
        self._due_at = 0.0  # of the next tick, while playing
        self._goal_episode = 0
        self._search_until = 0  # a tick
        self._pace = Pace(_SLICE)
        self._moment: tuple[Timeline, Moment] | None = None

    @property
    def running(self) -> bool:
        return self.playing or bool(self._goal_episode or self._search_until)

    @property
    def compiled(self) -> bool:
        return compiled_if_ready(self.timeline.machine.rule) is not None

    def snapshot(self) -> Snapshot:
        timeline = self.timeline
        if self._moment is None or self._moment[0] is not timeline or self._moment[1].tick != timeline.tick:
            self._moment = timeline, timeline.moment()
        return Snapshot(
            moment=self._moment[1],
            settings=timeline.settings,
            marks=tuple(timeline.marks),
            ghost=self.ghost,
            changed_at=tuple(timeline.changes),
            last_tick=timeline.last_tick,
            last_episode=timeline.last_episode,
            playing=self.playing,
            speed=self.speed,
            running=self.running,
            compiled=self.compiled,
            can_undo=bool(self._undo),
            can_redo=bool(self._redo),
            notice=self.notice,
        )

    # Moving.

    def pause(self) -> None:
        self.playing, self._goal_episode, self._search_until = False, 0, 0

    def toggle_play(self) -> None:
        was_running = self.running
        self.pause()
        self.playing, self._due_at = not was_running, self._clock()

    def set_speed(self, ticks_a_second: float) -> None:
        self.speed = ticks_a_second
        self._due_at = min(self._due_at, self._clock() + 1 / ticks_a_second)

    def step(self) -> None:
        self.pause()
        self.timeline.advance(1)

    def step_back(self) -> None:
        self.seek(self.timeline.tick - 1)

    def seek(self, tick: int) -> None:
        self.pause()
        self.timeline.seek(tick)

    def rewind(self) -> None:
        self.seek(0)

    def to_latest(self) -> None:
        self.seek(self.timeline.last_tick)

    def seek_episode(self, episode: int) -> None:
        """To the end of this episode, learning on if the run has not been there."""
        self.pause()
        if episode <= self.timeline.last_episode:
            self.timeline.seek_episode(episode)
        else:
            self.to_latest()
            self._goal_episode = episode

    def go_to_episode(self, typed: str) -> None:
        self.seek_episode(int(_EPISODE.number(typed)))

    def next_episode(self) -> None:
        self.seek_episode(max(self._goal_episode, self.timeline.episodes) + 1)

    def previous_episode(self) -> None:
        self.seek_episode(self.timeline.moment().episode - 1)

    def next_change(self) -> None:
        self.pause()
        self._search_until = self.timeline.tick + SEARCH_LIMIT

    def work(self) -> float | None:
        """Do a few milliseconds of what is under way. Gives the seconds until more is due, or None if nothing is."""
        if not self.running:
            return None
        timeline, now = self.timeline, self._clock()
        paced = self.playing and math.isfinite(self.speed)
        if paced and now < self._due_at:
            return self._due_at - now
        due = 1 + int((now - self._due_at) * self.speed) if paced else math.inf
        with self._pace.slice(lambda: timeline.tick, due) as ticks:
            arrived = timeline.advance(ticks, self._goal_episode, to_change=bool(self._search_until))
        if arrived:
            self.pause()
        elif 0 < self._search_until <= timeline.tick:
            self.pause()
            self.notice = f"No update changed a value in {count_of(SEARCH_LIMIT, 'step')}."
        if paced:
            self._due_at = max(self._due_at + ticks / self.speed, now - 0.1)
        if not self.compiled:  # plain Python holds the interpreter's lock, which the window needs too
            return 2 * _SLICE
        return max(self._due_at - now, _SLICE) if paced and ticks == due else 0.0

    # Changing.

    def do_nothing(self) -> None:
        pass

    def open_file(self, path: str) -> None:
        self.choose_problem(load_problem(Path(path)))

    def choose_problem(self, problem: Problem) -> None:
        """With the algorithm and the settings that it suggests."""
        timeline = Timeline(problem, resolve_settings(problem))
        self.pause()
        self._replace(Version(timeline, ()))

    def restart(self, settings: Settings | None = None, gesture: tuple[str, ...] = ()) -> None:
        timeline = self.timeline
        self.pause()
        ghost = tuple(timeline.marks) if timeline.last_episode else self.ghost
        self._replace(Version(Timeline(timeline.problem, settings or timeline.settings), ghost), gesture)

    def choose_algorithm(self, name: str) -> None:
        self.restart(switch_algorithm(self.timeline.problem, self.timeline.settings, name))

    def change(self, options: Mapping[str, object]) -> None:
        timeline = self.timeline
        apply = change_estimator if set(options) == {"estimator"} else change_settings
        settings = apply(timeline.problem, timeline.settings, options, lambda key: PARAMETERS[key].label)
        if settings == timeline.settings:
            return
        if any(PARAMETERS[key].applies == "restart" for key in options):
            self.restart(settings, tuple(options))
            return
        if timeline.tick < timeline.last_tick:
            self.notice = "This change replaced what came after this moment. Undo brings it back."
        ghost = tuple(timeline.marks) if timeline.tick == 0 and timeline.last_episode else self.ghost
        self._replace(Version(timeline.branch(settings), ghost), tuple(options))

    def undo(self) -> None:
        self._exchange(self._undo, self._redo)

    def redo(self) -> None:
        self._exchange(self._redo, self._undo)

    def _replace(self, version: Version, gesture: tuple[str, ...] = ()) -> None:
        last_gesture, when = self._gesture
        self._gesture = gesture, self._clock()
        loses_future = self.timeline.tick < self.timeline.last_tick
        if loses_future or not (gesture and gesture == last_gesture and self._clock() - when < _SAME_GESTURE):
            self._undo.append(Version(self.timeline, self.ghost))
        self._redo.clear()
        del self._undo[:-_UNDO_DEPTH]
        while len(self._undo) > 1 and sum(each.timeline.keyframes.size for each in self._undo) > _UNDO_BUDGET:
            del self._undo[0]
        self._enter(version)

    def _exchange(self, source: list[Version], destination: list[Version]) -> None:
        if source:
            self.pause()
            self._gesture = (), -math.inf
            destination.append(Version(self.timeline, self.ghost))
            self._enter(source.pop())

    def _enter(self, version: Version) -> None:
        self.timeline, self.ghost = version
        self._pace = Pace(_SLICE)
