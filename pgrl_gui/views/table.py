"""The heatmap of Q, or of an exact answer, with the latest update marked on it."""

from collections.abc import Callable, Hashable

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QComboBox

from pgrl_core.analysis.analyst import Answer
from pgrl_core.analysis.measures import best_values, policy_values
from pgrl_core.arrays import Floats
from pgrl_core.learners.softmax import preferences
from pgrl_core.numerals import show_number
from pgrl_core.timeline.arithmetic import Role, Target
from pgrl_gui.cell_menu import ask_for_value
from pgrl_gui.drawing.colour_scale import ColourScale
from pgrl_gui.drawing.shapes import draw_breakpoint, draw_rounded
from pgrl_gui.drawing.text import colour, draw_label, draw_paragraph, draw_text, fitted_number, text_width
from pgrl_gui.stage import Stage
from pgrl_gui.views.state_rows import StateRows
from pgrl_gui.views.view import Shape

Source = Callable[[Stage], Answer[Floats]]
_MOST_SHARED_COLUMNS = 8


def _best(stage: Stage, epsilon: float = 0.0) -> Answer[Floats]:
    values, reason, current = stage.analyst.latest(
        "table", best_values, stage.problem, stage.snapshot.settings.gamma, epsilon
    )
    return Answer(values.q_by_pair if values and current else None, reason, current)


def _present_policy(stage: Stage) -> Answer[Floats]:
    values, reason, current = stage.analyst.latest(
        "table", policy_values, stage.problem, stage.moment, stage.snapshot.settings
    )
    return Answer(values.q_by_pair if values else None, reason, current)


def _error(stage: Stage) -> Answer[Floats]:
    best = _best(stage)
    return best if best.value is None else best._replace(value=stage.moment.table - best.value)


VALUE_SOURCES: dict[str, Source] = {
    "learned Q": lambda stage: Answer(stage.moment.table, current=True),
    "exact q*": _best,
    "exact q of the best ε-greedy policy": lambda stage: _best(stage, stage.snapshot.settings.epsilon),
    "exact q of the present policy": _present_policy,
    "learned Q − q*": _error,
}
POLICY_SOURCES: dict[str, Source] = {
    "exact q of the present policy": _present_policy,
    "preferences θ·x(s,a)": lambda stage: Answer(preferences(stage.problem, stage.moment.table), current=True),
    "exact q*": _best,
}
PREFERENCES_FIRST = dict(sorted(POLICY_SOURCES.items(), key=lambda item: "exact" in item[0]))


class TableView(StateRows):
    header_ems = 1.7
    footer = 22

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self.control = self.source_box = QComboBox()
        self.source_box.setToolTip("What the table shows")
        self.source_box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.source_box.setMinimumWidth(90)
        self.answer: Answer[Floats] = Answer()
        self.cells: dict[int, QRectF] = {}  # the visible ones, by pair
        self._sources: dict[str, Source] = {}
        self._shared = True

    def title(self) -> str:
        return "Table" if self.stage.moment.algorithm.learns_policy else "Q table"

    def shown(self) -> Hashable:
        waiting_for = 0 if self.answer.current else self.stage.analyst.version
        return (
            super().shown(),
            self.source_box.currentIndex(),
            self.stage.selection,
            self.stage.snapshot.settings,
            waiting_for,
        )

    def sources(self) -> dict[str, Source]:
        if not self.stage.moment.algorithm.learns_policy:
            return VALUE_SOURCES
        return (
            POLICY_SOURCES
            if self.stage.problem.known and not self.stage.snapshot.whole_tick.rival
            else PREFERENCES_FIRST
        )

    def is_learned(self, values: Floats) -> bool:
        return values is self.stage.moment.table

    def scale_values(self, values: Floats) -> Floats:
        return values

    def body_ems(self) -> tuple[float, float]:
        return 3.4 * self._columns(), (7.0 if self._shares_columns() else 12.0) * self._columns()

    def arrange(self) -> None:
        sources = self.sources()
        if sources is not self._sources:
            self._sources = sources
            self.source_box.clear()
            self.source_box.addItems(list(sources))
        self.answer = sources[self.source_box.currentText()](self.stage)
        super().arrange()

    def describe(self, target: Target) -> str:
        text, values = super().describe(target), self.answer.value
        if target.pair is None or values is None or values is self.stage.moment.table:
            return text
        return f"{text}\n{self.source_box.currentText()}: {show_number(values[target.pair], 10)}"

    def paint(self, painter: QPainter) -> None:
        stage, values = self.stage, self.answer.value
        self.cells = {}
        if values is None:
            note = f"This table is {self.answer.reason}." if self.answer.reason else "Solving…"
            draw_paragraph(painter, self.area.adjusted(20, 0, -20, 0), note, stage.size(13), stage.theme.muted)
            return
        self._place_cells(painter)
        scale, shown = ColourScale(self.scale_values(values)), values[list(self.cells)]
        plain_zeros = self.is_learned(values)  # so that what has been learned stands out
        for (pair, rect), value, (fill, ink) in zip(
            self.cells.items(), shown.tolist(), scale.swatches(shown), strict=True
        ):
            coloured = value == value and not (plain_zeros and value == 0)
            painter.fillRect(rect.toRect(), colour(fill if coloured else stage.theme.window))
            self.draw_value(painter, pair, value, ink if coloured else stage.theme.muted)
        self.mark_cells(painter, values)
        footer, width = stage.size(self.footer), min(self.area.width() - 16, stage.size(340))
        bottom = self.top + min(self.rows_per_block, self.visible_rows) * self.row_height + 2
        bar = QRectF(self.area.center().x() - width / 2, bottom, width, footer)
        if self.answer.current or stage.hurried:
            scale.draw_bar(painter, bar, stage.size(11), stage.theme.muted)
            if plain_zeros and not values.all() and bar.left() > stage.size(60):
                swatch = QRectF(bar.left() - stage.size(50), bar.top() + 3, stage.size(44), footer - 6)
                painter.fillRect(swatch, colour(stage.theme.window))
                draw_text(painter, swatch, "0", stage.size(11), stage.theme.muted)
        else:
            draw_text(painter, bar, "Solving… these are from an earlier moment", stage.size(11), stage.theme.muted)

    def _shares_columns(self) -> bool:
        """Whether a column is one action in all states. If not, each cell names its own."""
        problem = self.stage.problem
        return len(problem.actions) <= max(_MOST_SHARED_COLUMNS, int(problem.action_counts.max()))

    def _columns(self) -> int:
        problem = self.stage.problem
        return len(problem.actions) if self._shares_columns() else int(problem.action_counts.max())

    def _place_cells(self, painter: QPainter) -> None:
        problem, self._shared = self.stage.problem, self._shares_columns()
        width, right = self.body_width // self._columns(), self.viewport().width()
        widest = max(text_width(action, self.text_size) for action in problem.actions[:_MOST_SHARED_COLUMNS])
        size = max(min(self.text_size, int(self.text_size * (width - 4) / widest)), min(self.text_size, 11))
        for block in range(self.blocks * self._shared):
            for column, action in enumerate(problem.actions):
                rect = QRectF(self.body_left(block) + column * width, 0, width - 1, self.top)
                if -width < rect.x() < right:
                    draw_text(painter, rect, action, size, self.stage.theme.muted)
        for state, row in self.rows(painter):
            pairs, left, top, height = problem.pairs_of(state), row.x(), row.y(), row.height()
            columns = problem.pair_action[pairs.start : pairs.stop].tolist() if self._shared else range(len(pairs))
            for pair, column in zip(pairs, columns, strict=True):
                if -width < (x := left + column * width) < right:
                    self.cells[pair] = rect = QRectF(x, top, width - 1, height)
                    self.shapes.append(Shape(rect, Target(state, pair)))

    def draw_value(self, painter: QPainter, pair: int, value: float, ink: str) -> None:
        rect, size = self.cells[pair], self.text_size
        text = fitted_number(value, size, rect.width() - 3, 4 if self.stage.hurried else 5)
        named = (
            "" if self._shared else f"{self.stage.problem.action_name(pair)}: {fitted_number(value, size, 4 * size)}"
        )
        fits = named and text_width(named, size) < rect.width()
        draw_label(painter, rect.center(), named if fits else text, size, ink)

    def mark_cells(self, painter: QPainter, values: Floats) -> None:
        moment = self.stage.moment

        def visible(steps: range) -> list[int]:
            return [
                pair for pair in np.unique(moment.tape.pairs[steps.start : steps.stop]).tolist() if pair in self.cells
            ]

        solid = not moment.algorithm.learns_policy  # REINFORCE marks so many cells that they would hide the colours
        updated = visible(moment.just_updated)
        for role, pairs in (
            (Role.PENDING, visible(moment.pending)),
            (Role.BOOTSTRAP, [pair for pair in moment.bootstrap_weights if pair in self.cells]),
            (Role.UPDATED, updated),
        ):
            for pair in pairs:
                filled = solid and role is not Role.PENDING
                reach = 7 if role is Role.BOOTSTRAP and pair in updated else -1 if role is Role.PENDING else 0
                self.mark(painter, self.cells[pair].adjusted(-reach, 0, reach, 0), role, self._target(pair), filled)
                if filled:
                    self.draw_value(painter, pair, values[pair], self.stage.theme.text)
        for pair in visible(moment.window) * solid:
            corner, height = self.cells[pair].topRight(), max(5, self.text_size // 2)
            pill = QRectF(corner.x() - 1.6 * height, corner.y() - height / 2, 1.8 * height, height)
            self.mark(painter, pill, Role.REWARD, self._target(pair))
        if self.stage.has_selected_pair and (rect := self.cells.get(self.stage.selected_pair)):
            draw_rounded(painter, rect.adjusted(-1, -1, 1, 1), 3, None, self.stage.theme.text, 1.5)
        for pair in self.stage.snapshot.breakpoints.pairs & self.cells.keys():
            draw_breakpoint(painter, self.cells[pair].topLeft() + QPointF(5, 5), self.stage.theme)

    def activate(self, target: Target) -> None:
        if target.pair is not None:
            ask_for_value(self, self.stage, target.pair)

    def _target(self, pair: int) -> Target:
        return Target(int(self.stage.problem.pair_state[pair]), pair)
