"""One run that can be moved through in both directions. Going back is replay from a keyframe."""

import time
from bisect import bisect_right
from copy import copy

from pgrl_core.engine.machine import Machine
from pgrl_core.engine.memory import AT_CHANGE, AT_EPISODE, RUNNING
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import Settings
from pgrl_core.timeline.keyframes import Keyframes
from pgrl_core.timeline.marks import MARKED_EPISODES, make_mark
from pgrl_core.timeline.moment import Moment, capture

_NEARBY = 64  # ticks


class Timeline:
    def __init__(self, problem: Problem, settings: Settings) -> None:
        self.problem = problem
        self.machine = Machine(problem, settings)
        self.changes: dict[int, Settings] = {}  # in force after each of these ticks, which are in order
        self.keyframes = Keyframes(self.machine.save())
        self.marks = [make_mark(self.machine, 0)]
        self.last_tick = 0  # the furthest that the run has been
        self.last_episode = 0  # finished by then
        self._since_keyframe = 0.0  # seconds

    @property
    def tick(self) -> int:
        return int(self.machine.reg.tick)

    @property
    def episodes(self) -> int:
        return int(self.machine.reg.episodes)

    @property
    def settings(self) -> Settings:
        """Those for the next tick."""
        return self.changes.get(self.tick, self.machine.settings)

    @property
    def failed(self) -> bool:
        return bool(self.machine.reg.halt != RUNNING)

    def moment(self) -> Moment:
        return capture(self.machine)

    def advance(self, ticks: int, to_episode: int = 0, to_change: bool = False) -> bool:
        """Go on for so many ticks. True if the end of that episode, a changed value or a failure came first."""
        machine, reg = self.machine, self.machine.reg
        goal = self.tick + ticks
        boundaries = [*self.changes, *([self.last_tick] if self.last_tick > self.tick else [])]
        boundaries.sort()
        while (tick := self.tick) < goal and not self.failed:
            if tick in self.changes:
                machine.apply(self.changes[tick])
            stop = min([goal, *boundaries[(after := bisect_right(boundaries, tick)) : after + 1]])
            next_mark = int(MARKED_EPISODES[len(self.marks)])
            reg.stop_episode, reg.stop_at_change = min(to_episode or next_mark, next_mark), to_change
            began = time.perf_counter()
            machine.drive(stop - tick)
            halt = reg.halt
            reg.stop_episode, reg.stop_at_change = 0, False
            if halt in (AT_EPISODE, AT_CHANGE):
                reg.halt = RUNNING
            if self.tick > self.last_tick:
                self._extend(time.perf_counter() - began)
            if halt == AT_CHANGE or (halt == AT_EPISODE and self.episodes == to_episode):
                return True
        return self.failed

    def seek(self, tick: int) -> None:
        """To any tick that the run has reached."""
        tick = max(0, min(tick, self.last_tick))
        keyframe = self.keyframes.at_or_before(tick)
        if not keyframe.tick <= self.tick <= tick:
            self.machine.restore(keyframe)
        if tick - self.tick > 2 * _NEARBY:
            self.advance(tick - self.tick - _NEARBY)
            self.keyframes.keep_nearby(self.machine.save())
        self.advance(tick - self.tick)

    def seek_episode(self, episode: int) -> None:
        """To the last tick of an episode that the run has finished; for 0, to the start."""
        if episode <= 0:
            self.seek(0)
            return
        keyframe = self.keyframes.before_end_of(episode)
        if self.episodes >= episode or self.tick < keyframe.tick:
            self.machine.restore(keyframe)
        self.advance(self.last_tick - self.tick, to_episode=episode)

    def branch(self, settings: Settings) -> "Timeline":
        """A run with the same past, these settings from here on, and no future yet."""
        tick = self.tick
        if tick == 0:
            return Timeline(self.problem, settings)
        other = copy(self)
        other.machine = Machine(self.problem, self.machine.settings)
        other.machine.restore(self.machine.save())
        other.changes = {when: change for when, change in self.changes.items() if when < tick} | {tick: settings}
        other.keyframes = self.keyframes.up_to(tick)
        other.marks = self.marks[: bisect_right(self.marks, tick, key=lambda mark: mark.tick)]
        other.last_tick, other.last_episode = tick, self.episodes
        other._since_keyframe = self._since_keyframe if tick == self.last_tick else self.keyframes.spacing
        return other

    def _extend(self, seconds: float) -> None:
        self.last_tick, self.last_episode = self.tick, self.episodes
        if self.last_episode == MARKED_EPISODES[len(self.marks)]:
            self.marks.append(make_mark(self.machine, len(self.marks)))
        self._since_keyframe += seconds
        if self._since_keyframe >= self.keyframes.spacing:
            self.keyframes.add(self.machine.save())
            self._since_keyframe = 0.0
