"""Any other problem drawn as a graph: states, their actions, and arrows to the outcomes."""

import cmath

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from pgrl_core.arrays import Floats
from pgrl_core.numerals import show_number
from pgrl_core.problems.actor import BERNOULLI
from pgrl_core.timeline.arithmetic import Target
from pgrl_gui.drawing.shapes import box, draw_arrowhead, draw_rounded, pen
from pgrl_gui.drawing.text import colour, draw_label, draw_text, text_width
from pgrl_gui.maps.graph_layout import action_points, state_points
from pgrl_gui.stage import Stage

_MOST_STATES, _MOST_PAIRS, _MOST_OUTCOMES = 120, 160, 400  # for drawing names, actions and arrows
_MOST_LABELS = 45  # of arrows
_LABEL_SHARES = (0.42, 0.52, 0.32, 0.62, 0.7, 0.24)  # in order of preference


def _point(z: complex) -> QPointF:
    return QPointF(z.real, z.imag)


class GraphMap:
    """With too many of them to read, the actions and arrows are left out, and then the names."""

    def __init__(self, stage: Stage, area: QRectF) -> None:
        self._stage, self._problem = stage, (problem := stage.problem)
        width, height = max(area.width() * 0.84 - 24, 1), max(area.height() * 0.66 - 16, 1)
        self._centre = complex(area.center().x(), area.center().y())
        self._states = state_points(problem, width, height) + self._centre
        if len(problem.states) <= _MOST_STATES:
            gaps = np.abs(self._states[:, None] - self._states[None, :])
            spacing = float(gaps[gaps > 0].min(initial=width))
        else:
            spacing = (width * height / len(problem.states)) ** 0.5 / 2
        self._named = len(problem.states) <= _MOST_STATES and spacing >= 24
        self._detailed = self._named and problem.pair_count <= _MOST_PAIRS and len(problem.successor) <= _MOST_OUTCOMES
        self._detailed &= problem.actor is None or problem.actor.family == BERNOULLI  # or its answers are numbers
        has_choices = problem.pair_count > len(problem.live_states)
        self._radius = max(
            1.0, min(spacing * (0.19 if has_choices and self._detailed else 0.3), stage.size(27), height / 6)
        )
        self.text_size = round(min(max(self._radius * 0.62, 10), stage.size(16)))
        self.line_width = round(min(max(self._radius / 7, 1.5), 4), 1)
        self._has_node = (problem.action_counts[problem.pair_state] > 1) & self._detailed
        self._actions = self._states[problem.pair_state]
        if self._detailed:
            widths = [self._node_width(problem.action_name(pair)) for pair in range(problem.pair_count)]
            reach = min(spacing / 2, height / 2.2)
            points = action_points(problem, self._states, reach, widths, 1.6 * self.text_size)
            edge = np.array(widths) / 2 + 2
            x = np.clip(points.real, area.left() + edge, area.right() - edge)
            self._actions = x + 1j * np.clip(points.imag, area.top() + self.text_size, area.bottom() - self.text_size)
        self._label_shares = self._spread_labels() if self._detailed and len(problem.successor) <= _MOST_LABELS else []

    def paint_background(self, painter: QPainter) -> None:
        problem, theme = self._problem, self._stage.theme
        for outcome in self._real_outcomes() * self._detailed:
            path = self._arrow(outcome)
            painter.strokePath(path, pen(theme.faint, 1.2))
            tip, before = self._arrival(path, self.state_rect(problem.successor[outcome]))
            draw_arrowhead(painter, tip, cmath.phase(complex((tip - before).x(), (tip - before).y())), 8, theme.faint)
        if not self._named:
            for state in range(len(problem.states)):
                painter.fillRect(self.state_rect(state), colour(theme.lit if problem.terminal[state] else theme.line))

    def paint_policy(self, painter: QPainter, policy: Floats) -> None:
        """The line to each action is as thick as the action is likely. The nodes go on top of the lines."""
        problem, theme = self._problem, self._stage.theme
        for pair in np.flatnonzero(self._has_node).tolist():
            painter.setPen(pen(theme.faint, round(0.6 + 2.2 * self.line_width * policy[pair], 1)))
            painter.drawLine(_point(self._states[problem.pair_state[pair]]), _point(self._actions[pair]))

    def paint_nodes(self, painter: QPainter) -> None:
        problem, theme = self._problem, self._stage.theme
        for outcome in self._real_outcomes() * bool(self._label_shares):
            self._paint_outcome_label(painter, outcome)
        for pair in np.flatnonzero(self._has_node).tolist():
            draw_rounded(painter, rect := self.pair_rect(pair), 4, theme.window)
            draw_text(painter, rect, problem.action_name(pair), self.text_size, theme.text)
        for state in range(len(problem.states) * self._named):
            ends = problem.terminal[state]
            fill, rect = theme.tint(theme.lit, 0.35) if ends else theme.raised, self.state_rect(state)
            draw_rounded(
                painter, rect, 4 if ends else self._radius, fill, theme.muted, 2.4 if problem.start[state] else 1
            )
            draw_text(painter, rect, problem.states[state], self.text_size, theme.text, bold=True)

    def paint_agent(self, painter: QPainter, state: int) -> None:
        theme, rect = self._stage.theme, self.state_rect(state).adjusted(-2, -2, 2, 2)
        draw_rounded(painter, rect, 5 if self._problem.terminal[state] else rect.height() / 2, theme.accent)
        if self._named:
            draw_text(painter, rect, self._problem.states[state], self.text_size, theme.panel, bold=True)

    def state_rect(self, state: int) -> QRectF:
        width = self._node_width(self._problem.states[state]) + 4 if self._named else 0
        return box(_point(self._states[state]), max(width, 2 * self._radius), 2 * self._radius)

    def pair_rect(self, pair: int) -> QRectF:
        if not self._has_node[pair]:
            return self.state_rect(self._problem.pair_state[pair]).adjusted(-4, -3, 4, 3)
        return box(_point(self._actions[pair]), self._node_width(self._problem.action_name(pair)), 1.6 * self.text_size)

    def pair_label(self, pair: int) -> str:
        problem = self._problem
        return (
            problem.action_name(pair)
            if self._has_node[pair]
            else problem.states[problem.pair_state[pair]] * self._named
        )

    def step_path(self, outcome: int) -> QPainterPath:
        path = QPainterPath(_point(self._states[self._problem.outcome_state[outcome]]))
        path.connectPath(self._arrow(outcome))
        return path

    def reward_point(self, outcome: int) -> QPointF:
        pair, path = self._problem.outcome_pair[outcome], self._arrow(outcome)
        if self._has_node[pair]:
            return path.pointAtPercent(self._label_shares[outcome] if self._label_shares else 0.4)
        middle = path.pointAtPercent(0.5)
        bulge = middle - (path.pointAtPercent(0) + path.pointAtPercent(1)) / 2
        return middle + bulge * (self.text_size / max(bulge.manhattanLength(), self.text_size / 2))

    def target_at(self, point: QPointF) -> Target | None:
        z = complex(point.x(), point.y())
        state, pair = int(np.abs(self._states - z).argmin()), int(np.abs(self._actions - z).argmin())
        if self._has_node[pair] and self.pair_rect(pair).contains(point):
            return Target(int(self._problem.pair_state[pair]), pair)
        return Target(state) if self.state_rect(state).contains(point) else None

    def _real_outcomes(self) -> list[int]:
        observed = self._problem.observed
        return list(range(len(self._problem.successor))) if observed is None else np.flatnonzero(observed).tolist()

    def _spread_labels(self) -> list[float]:
        """How far along its arrow each label sits: where it covers the fewest nodes and other labels."""
        problem, size = self._problem, self.text_size
        taken = [*map(self.state_rect, range(len(problem.states))), *map(self.pair_rect, range(problem.pair_count))]
        shares: list[float] = []
        for outcome in range(len(problem.successor)):
            path = self._arrow(outcome)
            if twin := next(([shares[each]] for each in range(outcome) if self._arrow(each) == path), None):
                shares += twin
                continue
            places = {share: box(path.pointAtPercent(share), 2.4 * size, 1.2 * size) for share in _LABEL_SHARES}
            covered = {share: sum(map(rect.intersects, taken)) for share, rect in places.items()}
            shares.append(best := min(covered, key=covered.__getitem__))
            taken.append(places[best])
        return shares

    def _node_width(self, name: str) -> float:
        return min(text_width(name, self.text_size, True), 7 * self.text_size) + 0.9 * self.text_size

    def _arrow(self, outcome: int) -> QPainterPath:
        """From the action to the next state. It bends, so that arrows there and back are both seen."""
        problem = self._problem
        pair, successor = problem.outcome_pair[outcome], problem.successor[outcome]
        start, end = self._actions[pair], self._states[successor]
        path = QPainterPath(_point(start))
        twins = (
            0 if problem.moves else int((problem.successor[problem.first_outcome[pair] : outcome] == successor).sum())
        )
        if start == end:
            loop = (3.2 + twins) * self._radius
            path.cubicTo(_point(start + loop * (-0.7 - 1j)), _point(start + loop * (0.7 - 1j)), _point(end))
            return path
        bend = 0.6 if successor == problem.outcome_state[outcome] else 0.0 if self._has_node[pair] else 0.25
        if not self._has_node[pair] and len(problem.outcomes_of(pair)) == 1:
            bend = 0.08
        path.quadTo(_point((start + end) / 2 + 1j * (end - start) * (bend + 0.3 * twins)), _point(end))
        return path

    @staticmethod
    def _arrival(path: QPainterPath, node: QRectF) -> tuple[QPointF, QPointF]:
        """Where the path meets the node, and a point just before."""
        outline = QPainterPath()
        outline.addRoundedRect(node.adjusted(-1, -1, 1, 1), node.height() / 2, node.height() / 2)
        share = next((x for x in np.linspace(1, 0.05, 96).tolist() if not outline.contains(path.pointAtPercent(x))), 1)
        return path.pointAtPercent(share), path.pointAtPercent(share - 0.04)

    def _paint_outcome_label(self, painter: QPainter, outcome: int) -> None:
        problem, theme, size = self._problem, self._stage.theme, max(9, self.text_size - 3)
        reward, noise, chance = problem.reward[outcome], problem.noise[outcome], problem.probability[outcome]
        if problem.moves:  # moves that lead to one state share an arrow
            alike = [
                each
                for each in problem.outcomes_of(problem.outcome_pair[outcome])
                if problem.successor[each] == problem.successor[outcome]
            ]
            chance = round(float(problem.probability[alike].sum()), 9)
            if outcome != alike[0]:
                return
        parts = [f"{chance:.0%}" if round(chance, 2) == chance else f"p {chance:.3g}"] * int(
            chance < 1 and self._radius > 15 and problem.known
        )
        if reward or noise:
            parts.append(show_number(reward, signed=True) + f" ± {show_number(noise)}" * bool(noise))
        if label := ": ".join(parts):
            centre = self.reward_point(outcome)
            draw_rounded(painter, box(centre, text_width(label, size) + 4, 1.2 * size), 3, theme.panel)
            draw_label(painter, centre, label, size, theme.muted)
