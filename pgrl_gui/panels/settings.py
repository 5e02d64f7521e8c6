"""The side panel's first page: the problem, the algorithm and their settings."""

from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QComboBox, QToolButton, QVBoxLayout, QWidget

from pgrl_core.checker.hypotheses import METHOD_NAMES
from pgrl_core.files.problem_file import built_in_problems, load_problem
from pgrl_core.learners import ALGORITHMS
from pgrl_core.problems.actor import BERNOULLI
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import Settings
from pgrl_core.settings.catalogue import BESIDE, EPSILON, LINK, PARAMETERS, SEED
from pgrl_core.timeline.session import Session
from pgrl_gui.drawing.text import font
from pgrl_gui.panels.parameter_row import ParameterRow
from pgrl_gui.stage import Stage
from pgrl_gui.widgets import aside, having, heading


class SettingsPanel(QWidget):
    def __init__(self, stage: Stage) -> None:
        super().__init__()
        self.stage = stage
        self._problems = [load_problem(name) for name in built_in_problems()]
        self._shown: tuple[Problem, Settings, int] | None = None
        self.problem_box = having(QComboBox(), accessibleName="Problem", maxVisibleItems=20)
        self.problem_box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.problem_box.addItems([problem.title for problem in self._problems])
        self.algorithm_box = having(QComboBox(), accessibleName="Algorithm", maxVisibleItems=24)
        self._algorithms = QStandardItemModel(self)
        self._listed_for: Problem | None = None
        self.algorithm_box.setModel(self._algorithms)
        self.description, self.summary = aside(), aside()
        self.rows = {name: ParameterRow(parameter) for name, parameter in PARAMETERS.items()}
        self.fold = having(QToolButton(), objectName="fold", checkable=True)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        groups: list[list[QWidget]] = [
            [heading("Problem"), self.problem_box, self.description],
            [heading("Algorithm"), self.algorithm_box, self.summary],
            [*(row for row in self.rows.values() if row.parameter.main), self.fold],
            [row for row in self.rows.values() if not row.parameter.main],
        ]
        for group in groups:
            for widget in group:
                layout.addWidget(widget)
            layout.addSpacing(3)

        self.problem_box.activated.connect(self._problem_chosen)
        self.algorithm_box.activated.connect(self._algorithm_chosen)
        self.fold.toggled.connect(self._show_rows)
        for row in self.rows.values():
            row.edited.connect(self._edited)

    def refresh(self) -> None:
        """Shows what the run really uses, once the worker has answered all that was sent."""
        stage = self.stage
        problem, settings = stage.problem, stage.snapshot.settings
        if not stage.caught_up or self._shown == (problem, settings, stage.worker.sent):
            return
        self._shown = problem, settings, stage.worker.sent
        self.problem_box.setCurrentIndex(self._index_of(problem))
        self.description.setText(problem.description)
        if self._listed_for is not problem:
            self._listed_for = problem
            self._list_algorithms(problem)
        self.algorithm_box.setCurrentIndex(self.algorithm_box.findData(settings.algorithm))
        self.summary.setText(ALGORITHMS[settings.algorithm].summary)
        for name, row in self.rows.items():
            row.show_value(getattr(settings, name))
        self._show_rows()

    def _list_algorithms(self, problem: Problem) -> None:
        """The first two have no group. A heading is an item that cannot be chosen, so the keys pass over it."""
        box, items = self.algorithm_box, self._algorithms
        items.clear()
        suitable = (
            each
            for each in ALGORITHMS.values()
            if (each.suits(problem) if problem.known else each.name in METHOD_NAMES)
        )
        for group, algorithms in groupby(suitable, lambda each: each.group):
            if group:
                items.appendRow(head := QStandardItem(group.upper()))
                head.setFlags(Qt.ItemFlag.NoItemFlags)
                head.setFont(font(10, bold=True))
            for algorithm in algorithms:
                box.addItem(algorithm.title, algorithm.name)
                box.setItemData(box.count() - 1, algorithm.summary, Qt.ItemDataRole.ToolTipRole)

    def _index_of(self, problem: Problem) -> int:
        """A file that was opened joins the list. Given steps are in it only while they are shown."""
        if not self._problems[-1].known:
            self.problem_box.removeItem(len(self._problems) - 1)
            self._problems.pop()
        for index, known in enumerate(self._problems):
            if known.source == problem.source:
                self._problems[index] = problem
                self.problem_box.setItemText(index, problem.title)
                return index
        self._problems.append(problem)
        self.problem_box.addItem(problem.title)
        return len(self._problems) - 1

    def _show_rows(self) -> None:
        settings = self.stage.snapshot.settings
        used = ALGORITHMS[settings.algorithm].parameters_in_use(settings)
        if not self.stage.problem.known:  # nothing acts, and nothing is drawn
            expects = settings.algorithm == "expected-sarsa"
            used = tuple(each for each in used if each.main and each is not SEED and (each is not EPSILON or expects))
        if (task := self.stage.problem.actor) and task.family != BERNOULLI:
            used = tuple(each for each in used if each not in (LINK, BESIDE))
        self.fold.setVisible(self.stage.problem.known)
        self.fold.setText("− Fewer settings" if self.fold.isChecked() else "+ More settings")
        for row in self.rows.values():
            row.setVisible(row.parameter in used and (row.parameter.main or self.fold.isChecked()))

    def _problem_chosen(self, index: int) -> None:
        if self._problems[index] is not self.stage.problem:
            self.stage.send(Session.choose_problem, self._problems[index])

    def _algorithm_chosen(self, index: int) -> None:
        if (name := self.algorithm_box.itemData(index)) != self.stage.snapshot.settings.algorithm:
            self.stage.send(Session.choose_algorithm, name)

    def _edited(self, name: str, typed: object) -> None:
        self.stage.send(Session.change, {name: typed})
