"""The problem as a map, with the policy, the agent, its trail and the latest update."""

from collections.abc import Hashable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from pgrl_core.arrays import Floats
from pgrl_core.notation.terms import Role, Target
from pgrl_core.numerals import show_number
from pgrl_core.timeline.session import Session
from pgrl_gui.drawing.layer import Layer
from pgrl_gui.drawing.shapes import EXPLORED_SIGN, box, draw_breakpoint, draw_rounded, pen
from pgrl_gui.drawing.text import draw_label, draw_text, text_width
from pgrl_gui.maps.graph_map import GraphMap
from pgrl_gui.maps.grid_map import GridMap
from pgrl_gui.maps.lens import Lens
from pgrl_gui.maps.map import Map
from pgrl_gui.maps.shades import Shades
from pgrl_gui.stage import Stage
from pgrl_gui.views.view import Canvas

_TRAIL = 24  # steps
_CRAMPED, _MANY_STATES = 40, 80  # pixels between states, and states; then the buttons for zooming are offered
_SMALLEST_FOR_REWARDS = 16  # pixels between states
_MOST_MARKED = 48  # rewards or pairs of one role


class WorldView(Canvas):
    _background: Layer
    _foreground: Layer

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self.lens = Lens[Map](self.viewport(), self.refresh, Qt.MouseButton.LeftButton | Qt.MouseButton.MiddleButton)
        self.control = self._zoom_buttons = self.lens.buttons(self.zoom_by)
        self._layers_for = -1
        self._states: tuple[str, ...] = ()
        self._followed: tuple[int, int] = -1, -1  # the tick and the selected state

    @property
    def map(self) -> Map:
        return self.lens.picture

    def title(self) -> str:
        return f"World · {self.stage.problem.title}{' · colour is max Q' * self._shaded}"

    def shown(self) -> Hashable:
        return super().shown(), self.lens.version

    def arrange(self) -> None:
        stage, problem = self.stage, self.stage.problem
        if problem.states is not self._states:
            if len(problem.states) != len(self._states):
                self.lens.reset()
            self._states = problem.states
        self.lens.show((problem, stage.scale, stage.theme.name), self._make_map)
        self._follow()
        if self._layers_for != self.lens.version:
            self._layers_for, size = self.lens.version, (self.area.width(), self.area.height())
            self._background = Layer(*size, self.map.paint_background)
            self._foreground = Layer(*size, self.map.paint_foreground)
            cramped = self.map.spacing < _CRAMPED and len(problem.states) > _MANY_STATES
            if self._zoom_buttons.parent():
                self._zoom_buttons.setVisible(cramped or self.lens.zoom > 1)

    def zoom_by(self, factor: float) -> None:
        """About the selected state, or else the agent, if it is in view."""
        stage, agent = self.stage, self.stage.moment.state
        self.arrange()
        centre = self.map.state_rect(stage.selected_state if stage.selection or agent is None else agent).center()
        self.lens.zoom_by(factor, centre if self.area.contains(centre) else None)

    def pan_by(self, right: int, down: int) -> None:
        self.lens.pan(QPointF(-right * self.area.width(), -down * self.area.height()) / 4)

    def paint(self, painter: QPainter) -> None:
        stage = self.stage
        self._background.draw(painter)
        shades = Shades(self._best_values()) if self._shaded else None
        if shades:
            self.map.paint_shades(painter, shades.colours)
        self.paint_underneath(painter)
        if self.map.has_foreground:
            self._foreground.draw(painter)
        self.paint_run(painter)
        if shades:
            shades.draw_bar(painter, self.area, stage.theme, stage.size(11))

    def paint_underneath(self, painter: QPainter) -> None:
        if self.map.shows_policy:
            self.map.paint_policy(painter, self.stage.moment.policy)
        self._paint_trail(painter)

    def paint_run(self, painter: QPainter) -> None:
        stage, moment = self.stage, self.stage.moment
        selected = self.map.state_rect(stage.selected_state)
        draw_rounded(
            painter,
            selected.adjusted(-1, -1, 1, 1) if stage.problem.grid else selected.adjusted(-5, -5, 5, 5),
            6,
            None,
            stage.theme.tint(stage.theme.accent, 0.6),
        )
        self._mark_pairs(painter)
        if moment.state is not None:
            self.map.paint_agent(painter, moment.state)
        self._mark_rewards(painter)
        self._mark_exploration(painter)
        for state in stage.snapshot.breakpoints.states:
            draw_breakpoint(painter, self.map.state_rect(state).topRight() + QPointF(-7, 7), stage.theme)

    def activate(self, target: Target) -> None:
        if target.pair is not None:
            self.stage.send(Session.within, self.stage.problem, Session.take_pair, target.pair)

    def target_at(self, point: QPointF) -> Target | None:
        return super().target_at(point) or self.map.target_at(point)

    def lit_rects(self) -> list[QRectF]:
        state, pair, _ = self.stage.hover or Target()
        own = [self.map.pair_rect(pair)] if pair is not None else [] if state is None else [self.map.state_rect(state)]
        return own + [
            shape.rect for shape in self.shapes if shape.role is Role.REWARD and self.stage.is_lit(shape.target)
        ]

    @property
    def _shaded(self) -> bool:
        """Without room for the policy, colour shows what has been learned."""
        moment = self.stage.moment
        return not self.map.shows_policy and not moment.algorithm.learns_policy and moment.problem.known

    def _best_values(self) -> Floats:
        """NaN where nothing has been learned yet."""
        moment = self.stage.moment
        touched = moment.problem.max_by_state(np.abs(moment.table)) > 0
        return np.where(touched, moment.problem.max_by_state(moment.table), np.nan)

    def _make_map(self, area: QRectF, zoom: float) -> Map:
        stage, grid = self.stage, self.stage.problem.grid
        return GridMap(stage, grid, area, zoom) if grid else GraphMap(stage, stage.problem, area, zoom)

    def _follow(self) -> None:
        """A state that is newly selected comes into view, and so does the agent while its steps can be read."""
        stage, (tick, selected) = self.stage, self._followed
        self._followed = stage.moment.tick, stage.selected_state
        if stage.selected_state != selected:
            self.lens.reveal(self.map.state_rect(stage.selected_state))
        elif stage.moment.tick != tick and stage.moment.state is not None and not stage.hurried:
            self.lens.reveal(self.map.state_rect(stage.moment.state))

    def _paint_trail(self, painter: QPainter) -> None:
        moment, theme = self.stage.moment, self.stage.theme
        latest = {int(moment.tape.outcomes[t]): t for t in range(max(0, moment.t - _TRAIL), moment.t)}
        for outcome, t in sorted(latest.items(), key=lambda item: item[1]):
            explored = moment.tape.explored[t]
            strength = round(0.85 - 0.65 * (moment.t - 1 - t) / _TRAIL, 2)
            ink = theme.tint(theme.explored if explored else theme.accent, strength)
            style = Qt.PenStyle.DashLine if explored else Qt.PenStyle.SolidLine
            painter.strokePath(self.map.step_path(outcome), pen(ink, self.map.line_width, style))

    def _mark_pairs(self, painter: QPainter) -> None:
        moment = self.stage.moment

        def latest_pairs(steps: range) -> list[int]:
            return list(dict.fromkeys(moment.tape.pairs[steps.start : steps.stop][::-1].tolist()))[:_MOST_MARKED]

        updated = latest_pairs(moment.just_updated)
        for role, pairs in (
            (Role.PENDING, latest_pairs(moment.pending)),
            (Role.BOOTSTRAP, list(moment.bootstrap_weights)[:_MOST_MARKED]),
            (Role.UPDATED, updated),
        ):
            for pair in pairs:
                rect = self.map.pair_rect(pair)
                reach = rect.height() * (0.5 if pair in updated else 0.15) * (role is Role.BOOTSTRAP)
                target = Target(int(moment.problem.pair_state[pair]), pair)
                self.mark(painter, rect.adjusted(-reach, 0, reach, 0), role, target)
                draw_text(painter, rect, self.map.pair_label(pair), self.map.text_size, self.stage.theme.text)

    def _mark_rewards(self, painter: QPainter) -> None:
        """Those of the update; without one, the latest reward in plain text."""
        moment, size = self.stage.moment, self.map.text_size - 1
        window = moment.window or range(moment.t)[-1:]
        outcomes = moment.tape.outcomes[window.start : window.stop]
        for outcome in list(dict.fromkeys(outcomes.tolist()))[:_MOST_MARKED]:
            steps = window.start + np.flatnonzero(outcomes == outcome)
            rewards = [show_number(reward, 3, signed=True) for reward in moment.tape.rewards[steps[:3] + 1]]
            if moment.problem.noise[outcome] or moment.trials is not None:
                label = ", ".join(rewards) + ", …" * (len(steps) > 3)
            else:
                label = f"{len(steps)} × " * (len(steps) > 1 and not moment.algorithm.learns_policy) + rewards[0]
            rect = box(self.map.reward_point(outcome), text_width(label, size) + 0.8 * size, 1.35 * size)
            rect.moveBottom(min(rect.bottom(), self.area.bottom() - 2))
            if self.map.spacing < _SMALLEST_FOR_REWARDS:
                rect, label = box(rect.center(), 9, 6), ""
            if (
                moment.algorithm.learns_policy
                and not moment.problem.grid
                and any(rect.intersects(each.rect) for each in self.shapes)
            ):
                continue  # a whole episode is marked, and there is no room
            self.map.paint_tie(painter, outcome, self.stage.theme.reward if moment.update else self.stage.theme.faint)
            if moment.update:
                self.mark(painter, rect, Role.REWARD, Target(step=int(steps[-1])))
            else:
                draw_rounded(painter, rect, 3, self.stage.theme.panel)
            draw_label(painter, rect.center(), label, size, self.stage.theme.text)

    def _mark_exploration(self, painter: QPainter) -> None:
        moment = self.stage.moment
        for t in range(max(0, moment.chosen - _TRAIL), moment.chosen):
            if moment.tape.explored[t] and self.map.spacing >= _SMALLEST_FOR_REWARDS:
                corner = self.map.pair_rect(int(moment.tape.pairs[t])).topLeft()
                draw_label(painter, corner, EXPLORED_SIGN, self.map.text_size + 1, self.stage.theme.explored)
