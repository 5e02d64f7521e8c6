"""What the user can do to a run, beside moving along it. One thread owns a session, and shares only its snapshots."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from pgrl_core.arrays import Floats
from pgrl_core.errors import InputError
from pgrl_core.files.problem_file import is_gym, load_problem
from pgrl_core.learners import change_estimator, change_settings, resolve_settings, switch_algorithm
from pgrl_core.learners.pseudocode import Line
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import Settings
from pgrl_core.settings.catalogue import PARAMETERS
from pgrl_core.timeline import wheel
from pgrl_core.timeline.breakpoints import ERROR_SIZE, Breakpoints
from pgrl_core.timeline.lines import lines_run, moment_after
from pgrl_core.timeline.machines import machine_for
from pgrl_core.timeline.marks import Mark
from pgrl_core.timeline.moment import Moment
from pgrl_core.timeline.opening import Opened, carried_over, open_source, save_run, table_sum
from pgrl_core.timeline.player import Journey, Player
from pgrl_core.timeline.timeline import Timeline
from pgrl_core.timeline.versions import Version, Versions


@dataclass(frozen=True, eq=False)
class Snapshot:
    moment: Moment
    whole_tick: Moment  # the same, unless the user is stepping by line
    line: Line | None  # the latest that ran
    settings: Settings  # those for the next tick
    marks: tuple[Mark, ...]
    ghost: tuple[Mark, ...]
    changed_at: tuple[int, ...]  # ticks
    last_tick: int
    last_episode: int
    breakpoints: Breakpoints
    twin: Timeline | None  # for the analyst to move about in, while the run stands still
    playing: bool
    speed: float
    running: bool  # playing, or on the way to somewhere
    compiled: bool
    can_undo: bool
    can_redo: bool
    notice: str


class _Instant:
    """What is worked out once for each tick that is shown."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline, self.moment = timeline, timeline.moment()
        self.lines = lines_run(self.moment)
        self.partial: dict[Line, Moment] = {}

    @cached_property
    def twin(self) -> Timeline:
        return self.timeline.twin()


class Session(Player):
    def __init__(self, opened: Opened, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__(clock)
        self.versions = Versions(Version(opened.timeline), clock)
        self._instant = _Instant(self.timeline)
        self._arrive(opened)

    @property
    def timeline(self) -> Timeline:
        return self.versions.present.timeline

    def snapshot(self) -> Snapshot:
        timeline = self.timeline
        if self._instant.timeline is not timeline or self._instant.moment.tick != timeline.tick:
            self._instant = _Instant(timeline)
        instant = self._instant
        moment, line = instant.moment, instant.lines[-1] if instant.lines else None
        if self.line is not None:
            line = instant.lines[self.line]
            if line not in instant.partial:
                instant.partial[line] = moment_after(moment, line)
            moment = instant.partial[line]
        return Snapshot(
            moment=moment,
            whole_tick=instant.moment,
            line=line,
            settings=timeline.settings,
            marks=tuple(timeline.marks),
            ghost=self.versions.present.ghost,
            changed_at=tuple(timeline.script),
            last_tick=timeline.last_tick,
            last_episode=timeline.last_episode,
            breakpoints=self.breakpoints,
            twin=None if self.running else instant.twin,
            playing=self.playing,
            speed=self.speed,
            running=self.running,
            compiled=self.compiled,
            can_undo=bool(self.versions.past),
            can_redo=bool(self.versions.future),
            notice=self.notice,
        )

    def do_nothing(self) -> None:
        pass

    def within(self, problem: Problem, command: Callable[..., None], *arguments: object) -> None:
        """A command that gives a state, a pair or an outcome by its number, which means nothing in another problem."""
        if problem is not self.timeline.problem:
            raise InputError("The problem has changed since you chose that, so nothing was done.")
        command(self, *arguments)

    # Files and problems.

    def open_file(self, path: str, options: Mapping[str, object] = {}) -> None:
        self.show(open_source(path if is_gym(path) else Path(path), options))

    def show(self, opened: Opened) -> None:
        self._begin(Version(opened.timeline))
        self._arrive(opened)

    def take_up(
        self, version: Version, line: int | None = None, undoable: bool = False, journey: Journey | None = None
    ) -> None:
        """As a lesson does at each click. Only its first is a step of the undo history."""
        self._switch(lambda: self.versions.replace(version) if undoable else setattr(self.versions, "present", version))
        self.line, self._journey = line, journey

    def save(self, path: str) -> None:
        save_run(Path(path), self.timeline, self.breakpoints)
        self.notice = f"Saved as {path}"

    def choose_problem(self, problem: Problem) -> None:
        """With the algorithm and the settings that it suggests."""
        self._begin(Version(Timeline(machine_for(problem, resolve_settings(problem)))))

    def set_up(self, problem: Problem, settings: Settings, notice: str = "") -> None:
        self._begin(Version(Timeline(machine_for(problem, settings))))
        self.notice = notice

    def edit_problem(self, edit: Callable[..., Problem], *arguments: object) -> None:
        """The run starts again, with the same settings."""
        problem = edit(self.timeline.problem, *arguments)
        self._begin(Version(Timeline(machine_for(problem, self.timeline.settings))), ("problem",))

    def revise_problem(self, problem: Problem, notice: str = "") -> None:
        """Another version of the problem. The run starts again, with the settings that the user has chosen."""
        self.set_up(problem, carried_over(self.timeline.problem, self.timeline.settings, problem), notice)

    def reload_problem(self, source: str) -> None:
        """After its file has changed."""
        if self.timeline.problem.source == source and (new := load_problem(source)).text != self.timeline.problem.text:
            playing = self.playing
            self.revise_problem(new, f"{Path(source).name} has changed, so the run starts again. Undo goes back.")
            self.playing = playing

    # Settings.

    def restart(self, settings: Settings | None = None, gesture: tuple[str, ...] = ()) -> None:
        timeline = self.timeline
        ghost = tuple(timeline.marks) if timeline.last_episode else self.versions.present.ghost
        self._begin(Version(Timeline(timeline.machine.restarted(settings or timeline.settings)), ghost), gesture)

    def choose_algorithm(self, name: str) -> None:
        self.restart(switch_algorithm(self.timeline.problem, self.timeline.settings, name))

    def change(self, options: Mapping[str, object]) -> None:
        timeline, tick = self.timeline, self.timeline.tick
        apply = change_estimator if set(options) == {"estimator"} else change_settings
        settings = apply(
            timeline.problem,
            timeline.settings,
            options,
            lambda key: PARAMETERS[key].label if key in PARAMETERS else key,
        )
        if settings == timeline.settings:
            return
        if not timeline.problem.known:  # given steps are learned from afresh
            self.restart(settings, tuple(options))
            self.travel(tick)
        elif tick == 0 or any(PARAMETERS[key].applies == "restart" for key in options):
            playing = self.playing and tick == 0
            self.restart(settings, tuple(options))
            self.playing = playing
        else:
            upcoming = replace(timeline.upcoming, settings=settings, edit=(), actions=(), outcome=None)
            self._rewrite(timeline.branch({tick: upcoming}), tuple(options))

    def compare(self, fault: str | None, acts: bool = False) -> None:
        """Play the run again up to here with a faulty learner beside it, or with none."""
        from pgrl_core.checker.rival import RivalMachine

        timeline = self.timeline
        if not timeline.problem.known:
            raise InputError("A faulty learner needs a problem, not given steps.")
        problem, settings = timeline.problem, timeline.first_settings
        machine = RivalMachine(problem, settings, fault, acts) if fault else machine_for(problem, settings)
        self._begin(Version(Timeline(machine, timeline.script), self.versions.present.ghost))
        self.travel(timeline.tick)

    def to_first_difference(self) -> None:
        rival = self.timeline.moment().rival
        if rival is None:
            self.notice = "No other learner is running. Choose a fault in the Compare layout."
        elif rival.first_difference:
            self.travel(rival.first_difference)
        elif self.timeline.problem.known and not rival.acts:
            self._next_difference()
        else:
            self.notice = "There is no update in which the two differ on the same steps."

    # Taking the wheel.

    def take_action(self, action: str | int) -> None:
        """By name, or by its place among the state's actions."""
        problem = self.timeline.problem

        def pick(state: int) -> int:
            for place, pair in enumerate(problem.pairs_of(state)):
                if action in (place, problem.action_name(pair)):
                    return pair
            names = ", ".join(map(problem.action_name, problem.pairs_of(state)[:9]))
            raise InputError(f"State {problem.states[state]} has no such action. It has {names}.")

        self._intervene(wheel.take_action(self.timeline, pick))

    def take_pair(self, pair: int, outcome: int | None = None) -> None:
        problem = self.timeline.problem

        def pick(state: int) -> int:
            if state != problem.pair_state[pair]:
                raise InputError(f"The agent acts next in state {problem.states[state]}. Choose an action there.")
            return pair

        self._intervene(wheel.take_action(self.timeline, pick, outcome))

    def edit_cell(self, pair: int, typed: object) -> None:
        cells = self.timeline.moment().cells_of(pair)
        if len(cells) != 1:
            raise InputError("This preference is made of several features, or of none, so it is not one cell to edit.")
        self._intervene(wheel.edit_cell(self.timeline, cells[0], typed))

    def move_theta(self, theta: Floats, again: bool = False) -> None:
        moment = self.timeline.moment()
        if not moment.algorithm.learns_policy or len(theta) != len(moment.table):
            return  # it was dragged in a run that has been replaced since
        self._settle()
        self._rewrite(wheel.move_theta(self.timeline, theta, again), ("theta",))

    def play_opponent(self, move: str) -> None:
        """By the move's name, or its first letter."""
        names = [name for name in self.timeline.problem.moves if name == move or name[:1].upper() == move]
        if not names:
            raise InputError("There is no such move here. You can be the opponent in rock-paper-scissors.")
        self._intervene(wheel.play_opponent(self.timeline, self.timeline.problem.moves.index(names[0])))

    # Breakpoints and undo.

    def toggle_breakpoint(self, kind: str, which: object) -> None:
        self.breakpoints = self.breakpoints.toggled(kind, which)

    def set_error_size(self, typed: object) -> None:
        size = ERROR_SIZE.number(typed, lambda _: ERROR_SIZE.label)
        self.breakpoints = replace(
            self.breakpoints, error_size=size, conditions=self.breakpoints.conditions | {"large-error"}
        )

    def clear_breakpoints(self) -> None:
        self.breakpoints = Breakpoints(error_size=self.breakpoints.error_size)

    def undo(self) -> None:
        self._switch(self.versions.undo)

    def redo(self) -> None:
        self._switch(self.versions.redo)

    def _arrive(self, opened: Opened) -> None:
        self.breakpoints, self.notice = opened.breakpoints, opened.notice
        if opened.tick or opened.last_tick:
            self.travel(opened.tick, opened.last_tick, lambda: self._confirm(opened))

    def _confirm(self, opened: Opened) -> None:
        if opened.table_sum is not None and not math.isclose(opened.table_sum, table_sum(self.timeline), rel_tol=1e-9):
            self.notice = "This replay has come out differently from the run that was saved."

    def _begin(self, version: Version, gesture: tuple[str, ...] = ()) -> None:
        self._switch(lambda: self.versions.replace(version, gesture))

    def _intervene(self, timeline: Timeline) -> None:
        self._settle()
        self._rewrite(timeline)

    def _rewrite(self, timeline: Timeline, gesture: tuple[str, ...] = ()) -> None:
        if self.timeline.tick < self.timeline.last_tick:
            self.notice = "This change replaced what came after this moment. Undo brings it back."
        self.versions.replace(Version(timeline, self.versions.present.ghost), gesture)
        self._forget_pace()

    def _switch(self, exchange: Callable[[], None]) -> None:
        problem = self.timeline.problem
        self._settle()
        exchange()
        self._forget_pace()
        if self.timeline.problem is not problem:
            self.breakpoints = replace(self.breakpoints, states=frozenset(), pairs=frozenset())
