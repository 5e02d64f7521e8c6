"""What all views share: the moment on show, the theme, and what is pointed at and selected."""

from collections.abc import Callable
from typing import Any, NamedTuple

from pgrl_core.analysis.analyst import Analyst
from pgrl_core.errors import PgrlError
from pgrl_core.lab.estimators import COMPARED
from pgrl_core.lab.point import Estimator
from pgrl_core.lab.presets import Preset
from pgrl_core.notation.terms import Target
from pgrl_core.problems.mdp import Problem
from pgrl_core.timeline.moment import Moment
from pgrl_core.timeline.session import Session, Snapshot
from pgrl_gui.theme import Theme
from pgrl_gui.worker import Published, Worker

_READABLE_SPEED = 15  # steps a second
_ARROWS = {"up": "↑", "right": "→", "down": "↓", "left": "←"}


class Lab(NamedTuple):
    """What the user has chosen in the lab's views. None of it is part of the run."""

    compared: tuple[Estimator, ...] = COMPARED
    dragged_baseline: tuple[int, float | None] = (-1, None)  # a state, and its b
    dependence: float = 0.6
    preset: Preset | None = None
    terms: int = 0  # of the sum that μ on the map shows; 0 for all


def _report(session: Session, news: str | PgrlError) -> None:
    if isinstance(news, PgrlError):
        raise news
    session.notice = news


class Stage:
    def __init__(self, worker: Worker, theme: Theme) -> None:
        self.started = False
        self._handled = 0
        self.worker = worker
        self.on_send: Callable[[], object] = bool
        self.analyst = Analyst()
        self.snapshot: Snapshot = worker.published.snapshot
        self.theme = theme
        self.scale = 1.0
        self.hover: Target | None = None
        self.lab = Lab()
        self.wanted_layout = ""  # for the window to switch to
        self.selection: Target | None = None

    @property
    def moment(self) -> Moment:
        return self.snapshot.moment

    @property
    def problem(self) -> Problem:
        return self.snapshot.moment.problem

    @property
    def subject(self) -> object:
        """What no view's arrangement outlives."""
        return self.problem, self.moment.settings.algorithm, self.snapshot.whole_tick.rival is None

    @property
    def caught_up(self) -> bool:
        """Whether the snapshot answers every command that was sent."""
        return self._handled == self.worker.sent

    @property
    def hurried(self) -> bool:
        """Whether the run goes too fast to read its steps."""
        return self.snapshot.running and (not self.snapshot.playing or self.snapshot.speed > _READABLE_SPEED)

    @property
    def selected_state(self) -> int:
        chosen = self.selection
        return self.problem.likeliest_start if chosen is None or chosen.state is None else chosen.state

    @property
    def selected_pair(self) -> int:
        """The one that was clicked, or else the likeliest of the selected state."""
        if self.selection and self.selection.pair is not None:
            return self.selection.pair
        return max(self.problem.pairs_of(self.selected_state), key=self.moment.policy.__getitem__)

    @property
    def has_softmax(self) -> bool:
        return self.moment.algorithm.is_softmax and self.problem.known

    @property
    def has_neuron(self) -> bool:
        return self.moment.trials is not None

    @property
    def estimators(self) -> tuple[Estimator, ...]:
        return tuple(dict.fromkeys([*self.lab.compared, Estimator.of(self.snapshot.settings)]))

    @property
    def has_selected_pair(self) -> bool:
        return self.selection is not None and self.selection.pair is not None

    @property
    def acting_state(self) -> int:
        """Where the agent acts next; between episodes, where it most likely starts."""
        moment = self.snapshot.whole_tick
        return (
            int(moment.tape.states[moment.t]) if moment.begun and moment.end is None else self.problem.likeliest_start
        )

    def send(self, function: Callable[..., object], *arguments: Any) -> None:
        self.worker.send(function, *arguments)
        self.on_send()

    def report(self, news: str | PgrlError) -> None:
        """It shows where the worker's own notices and errors do."""
        self.send(_report, news if isinstance(news, str) else PgrlError(str(news)))  # its traceback holds widgets

    def start(self) -> None:
        self.started = True
        self.worker.start()
        self.analyst.start()

    def close(self) -> None:
        self.worker.close()
        self.analyst.close()

    def show(self, published: Published) -> None:
        snapshot, self._handled = published.snapshot, published.handled
        self.analyst.gentle = snapshot.running
        if snapshot.moment.problem is not self.problem:
            self.selection = self.hover = None
            self.lab = self.lab._replace(dragged_baseline=(-1, None))
        elif self.hover and self.hover.step is not None and snapshot.moment is not self.moment:
            self.hover = None
        self.snapshot = snapshot

    def point_at(self, target: Target | None) -> None:
        self.hover = target and self.completed(target)

    def select(self, target: Target) -> None:
        target = self.completed(target)
        if target.state is not None and not self.problem.terminal[target.state]:
            self.selection = target

    def select_pair(self, pair: int) -> None:
        self.select(Target(pair=pair))

    def select_next_action(self) -> None:
        pairs = self.problem.pairs_of(self.selected_state)
        self.select_pair(pairs[(self.selected_pair - pairs.start + self.has_selected_pair) % len(pairs)])

    def explain(self, pair: int) -> None:
        self.select_pair(pair)
        self.wanted_layout = "Debug"

    def select_neighbour(self, offset: int) -> None:
        states = self.problem.live_states.tolist()
        self.select(Target(states[(states.index(self.selected_state) + offset) % len(states)]))

    def is_lit(self, target: Target) -> bool:
        """Whether this stands for what is pointed at, judged by the most exact thing that both name."""
        if (hover := self.hover) is None:
            return False
        if target.step is not None and hover.step is not None:
            return target.step == hover.step
        if target.pair is not None or hover.pair is not None:
            return target.pair == hover.pair
        return target.state is not None and target.state == hover.state

    def short_action(self, pair: int) -> str:
        name = self.problem.action_name(pair)
        return _ARROWS[name] if self.problem.grid else name

    def size(self, pixels: float) -> int:
        return round(pixels * self.scale)

    def completed(self, target: Target) -> Target:
        state, pair, step = target
        if step is not None and pair is None and step < self.moment.chosen:
            pair = int(self.moment.tape.pairs[step])
        return Target(state if pair is None else int(self.problem.pair_state[pair]), pair, step)
