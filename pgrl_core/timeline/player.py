"""Moving along a timeline: by line, tick, update or episode, playing, and running to breakpoints."""

import math
from collections.abc import Callable, Iterator

from pgrl_core.engine import events
from pgrl_core.engine.compiler import compiled_if_ready
from pgrl_core.engine.events import Watch
from pgrl_core.numerals import count_of
from pgrl_core.settings.parameter import Parameter
from pgrl_core.timeline.breakpoints import Breakpoints
from pgrl_core.timeline.lines import lines_run
from pgrl_core.timeline.pace import Pace
from pgrl_core.timeline.timeline import NOTHING, Timeline

SPEEDS = (0.5, 1, 2, 4, 8, 15, 30, 60, 200, 1_000, 5_000, 30_000, 200_000, 2_000_000, math.inf)  # ticks a second
DEFAULT_SPEED = 4
SEARCH_LIMIT = 50_000_000  # ticks, when looking for an update that changes a value
_EPISODE = Parameter("episode", "Episode", "Where to go.", limits=(0, 10**12), whole=True)
_SLICE = 0.004  # seconds

Journey = Iterator[None]  # does a few milliseconds of work each time that it is resumed


class Player:
    def __init__(self, clock: Callable[[], float]) -> None:
        self.playing = False
        self.speed: float = DEFAULT_SPEED
        self.notice = ""
        self.breakpoints = Breakpoints()
        self.line: int | None = None  # among those that the latest tick ran; None after its last
        self._clock = clock
        self._due_at = 0.0  # of the next tick, while playing
        self._goal_episode = 0
        self._journey: Journey | None = None
        self._pace = Pace(_SLICE)

    @property
    def timeline(self) -> Timeline:
        raise NotImplementedError

    @property
    def running(self) -> bool:
        return self.playing or self._journey is not None

    @property
    def compiled(self) -> bool:
        return compiled_if_ready(self.timeline.machine.rule) is not None

    def pause(self) -> None:
        self.playing, self._goal_episode, self._journey = False, 0, None

    def toggle_play(self) -> None:
        was_running = self.running
        self._settle()
        self.playing, self._due_at = not was_running, self._clock()

    def set_speed(self, ticks_a_second: float) -> None:
        self.speed = ticks_a_second
        self._due_at = min(self._due_at, self._clock() + 1 / ticks_a_second)

    def step(self) -> None:
        ticks = int(self.line is None)
        self._settle()
        self.timeline.advance(ticks)

    def step_back(self) -> None:
        self.seek(self.timeline.tick - 1)

    def next_line(self) -> None:
        line, tick = self.line, self.timeline.tick
        self.step()
        if line is not None or self.timeline.tick > tick:
            self._stop_at_line(0 if line is None else line + 1)

    def previous_line(self) -> None:
        line = len(lines_run(self.timeline.moment())) - 1 if self.line is None else self.line
        self.pause()
        if line > 0:
            self.line = line - 1
        else:
            self.step_back()

    def seek(self, tick: int) -> None:
        self._settle()
        self.timeline.seek(tick)

    def rewind(self) -> None:
        self.seek(0)

    def to_latest(self) -> None:
        self.seek(self.timeline.last_tick)

    def travel(self, tick: int, by_way_of: int = 0, then: Callable[[], object] = bool) -> None:
        """To any tick, learning on as far as need be."""
        self._set_out(self._travel(tick, max(tick, by_way_of), then))

    def seek_episode(self, episode: int) -> None:
        """To the end of this episode, learning on if the run has not been there."""
        self._settle()
        if episode <= self.timeline.last_episode:
            self.timeline.seek_episode(episode)
        else:
            self.to_latest()
            self._set_out(self._forward(to_episode=episode))
            self._goal_episode = episode

    def go_to_episode(self, typed: str) -> None:
        self.seek_episode(int(_EPISODE.number(typed)))

    def next_episode(self) -> None:
        unfinished = self.line is not None and self.timeline.moment().episode_done
        self.seek_episode(max(self._goal_episode, self.timeline.episodes) + (not unfinished))

    def previous_episode(self) -> None:
        self.seek_episode(self.timeline.moment().episode - 1)

    def next_update(self) -> None:
        self._next(events.LEARNED)

    def previous_update(self) -> None:
        self._set_out(self._backward(Watch(events.LEARNED), "No update came before this moment."))

    def next_change(self) -> None:
        self._next(events.CHANGED)

    def previous_change(self) -> None:
        self._set_out(self._backward(Watch(events.CHANGED), "No update changed a value before this moment."))

    def next_breakpoint(self) -> None:
        later = [line for line in self._marked_lines() if self.line is not None and line > self.line]
        if later:
            self._stop_at_line(later[0])
        elif self._has_breakpoints():
            self._set_out(self._forward(self._watch(), then=lambda: self._stop_at_marked_line(0)))

    def previous_breakpoint(self) -> None:
        now = len(lines_run(self.timeline.moment())) - 1 if self.line is None else self.line
        if earlier := [line for line in self._marked_lines() if line < now]:
            self._stop_at_line(earlier[-1])
        elif self._has_breakpoints():
            nothing = "No breakpoint was met before this moment."
            self._set_out(self._backward(self._watch(), nothing, lambda: self._stop_at_marked_line(-1)))

    def work(self) -> float | None:
        """Do a few milliseconds of what is under way. Gives the seconds until more is due, or None if nothing is."""
        if not self.running:
            return None
        wait = 0.0
        if self.playing:
            wait = self._play()
        elif self._journey and next(self._journey, True):
            self.pause()
        return wait if self.compiled else max(wait, 2 * _SLICE)  # plain Python holds the lock that the window needs

    def _play(self) -> float:
        now, paced = self._clock(), math.isfinite(self.speed)
        if paced and now < self._due_at:
            return self._due_at - now
        due, before = 1 + int((now - self._due_at) * self.speed) if paced else math.inf, self.timeline.tick
        if self._slice(due, watch=self._watch()):
            self.pause()
            if not self.timeline.stopped:
                self._stop_at_marked_line(0)
                self.notice = "Stopped at a breakpoint."
        ticks = self.timeline.tick - before
        if paced:
            self._due_at = max(self._due_at + ticks / self.speed, now - 0.1)
        return max(self._due_at - now, _SLICE) if ticks == due else 0.0

    def _slice(self, at_most: float = math.inf, to_episode: int = 0, watch: Watch = NOTHING) -> bool:
        timeline = self.timeline
        with self._pace.slice(lambda: timeline.tick, at_most) as ticks:
            return timeline.advance(ticks, to_episode, watch)

    def _next(self, event: int) -> None:
        if self.line is not None and self.timeline.moment().events & event:
            self._settle()
        else:
            self._set_out(
                self._forward(Watch(event), give_up=f"No update changed a value in {count_of(SEARCH_LIMIT, 'step')}.")
            )

    def _next_difference(self) -> None:
        nothing = f"The two learners agreed for {count_of(SEARCH_LIMIT, 'more step')}."
        self._set_out(self._forward(Watch(events.DIFFERED), give_up=nothing))

    def _forget_pace(self) -> None:
        self._pace = Pace(_SLICE)

    def _forward(
        self, watch: Watch = NOTHING, to_episode: int = 0, give_up: str = "", then: Callable[[], object] = bool
    ) -> Journey:
        start, limit = self.timeline.tick, SEARCH_LIMIT if give_up else math.inf
        while not self._slice(start + limit - self.timeline.tick, to_episode, watch):
            if self.timeline.tick >= start + limit:
                self.notice = give_up
                return
            yield
        if not self.timeline.stopped:
            then()

    def _backward(self, watch: Watch, nothing: str, then: Callable[[], object] = bool) -> Journey:
        for hits in self.timeline.hits_back_from(self.timeline.tick - 1, watch):
            if hits:
                self.timeline.seek(hits[0])
                then()
                return
            yield
        self.notice = nothing

    def _travel(self, tick: int, furthest: int, then: Callable[[], object]) -> Journey:
        self.timeline.seek(furthest)
        while self.timeline.tick < furthest and not self._slice(furthest - self.timeline.tick):
            yield
        self.timeline.seek(tick)
        then()

    def _set_out(self, journey: Journey) -> None:
        self._settle()
        self._journey = journey

    def _settle(self) -> None:
        """Stand still, with the latest tick complete."""
        self.pause()
        self.line = None

    def _watch(self) -> Watch:
        return self.breakpoints.watch(self.timeline.machine.algorithm)

    def _has_breakpoints(self) -> bool:
        if not self._watch().events:
            self.notice = "There is no breakpoint. Set one in the Debug layout, or select a cell and press F9."
        return bool(self._watch().events)

    def _marked_lines(self) -> list[int]:
        lines = lines_run(self.timeline.moment())
        return [index for index, line in enumerate(lines) if line.key in self.breakpoints.lines]

    def _stop_at_marked_line(self, which: int) -> None:
        if marked := self._marked_lines():
            self._stop_at_line(marked[which])

    def _stop_at_line(self, index: int) -> None:
        self.line = index if index < len(lines_run(self.timeline.moment())) - 1 else None
