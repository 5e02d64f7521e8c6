"""The workbench: a table and an episode typed, pasted or dropped in, and the updates that they should cause."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFormLayout,
    QHBoxLayout,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from pgrl_core.checker.claims import METHODS, read_claims
from pgrl_core.errors import PgrlError
from pgrl_core.files.sheets import Source, read_source
from pgrl_core.numerals import count_of
from pgrl_core.settings.catalogue import PARAMETERS
from pgrl_core.timeline.opening import Opened
from pgrl_core.timeline.session import Session
from pgrl_core.timeline.timeline import Timeline
from pgrl_core.workbench.exercise import Exercise
from pgrl_core.workbench.marking import Mark, mark
from pgrl_gui.drawing.text import tooltip
from pgrl_gui.stage import Stage
from pgrl_gui.widgets import aside, button, having, heading

EXAMPLE_TABLE = "state, a1, a2\n" + "\n".join(
    f"{state}, {first}, {second}"
    for state, (first, second) in enumerate(
        zip((0, 5, 3, 4, 6, 12, 10, 11, 9, 10), (1, 1, 3, 2, 1, 4, 2, 6, 11, 10), strict=True), 1
    )
)
EXAMPLE_STEPS = "(1, a2, 1) (2, a2, 1) (3, a1, 0)\n(5, a1, 4) (6, a1, 1) (8, a2, 1)"
_MOST_ROWS = 500
_CLICKER: dict[int, int] = {Qt.Key.Key_PageDown: 1, Qt.Key.Key_PageUp: -1}
_USED = {"n": ("sarsa", "expected-sarsa"), "alpha": METHODS, "gamma": METHODS, "epsilon": ("expected-sarsa",)}
_KNOWN_COLUMNS = 3  # episode, t and the cell are shown before the answer is


class DropField(QPlainTextEdit):
    """A file that is dropped on it replaces its text."""

    refused = Signal(str)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasUrls() or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if not (source.hasUrls() and source.urls()[0].isLocalFile()):
            super().insertFromMimeData(source)
            return
        try:
            text = read_source(Path(source.urls()[0].toLocalFile())).text
        except PgrlError as error:
            self.refused.emit(str(error))
        else:
            self.selectAll()
            self.insertPlainText(text)


def _work_out(steps: str, table: str, claims: tuple[tuple[str, str], ...]) -> Exercise:
    def place(key: str) -> str:
        return PARAMETERS[key].symbol if key in PARAMETERS else key

    before = Source("The table", table) if table.strip() else None
    exercise = Exercise(Source("The steps", steps), before, read_claims(dict(claims), place), place)
    assert exercise.updates is not None  # worked out here, off the window's thread
    return exercise


def _mark(exercise: Exercise, answers: tuple[str, ...]) -> list[Mark]:
    return mark(exercise, list(answers))


class Workbench(QDialog):
    def __init__(self, parent: QWidget, stage: Stage) -> None:
        super().__init__(parent)
        self.stage = stage
        self.exercise: Exercise | None = None
        self.revealed = 0
        self.settled = False
        self._marks: list[Mark] = []
        self.setWindowTitle("PGRL · Workbench")
        self.table_field, self.steps_field = DropField(EXAMPLE_TABLE), DropField(EXAMPLE_STEPS)
        self.table_field.setPlaceholderText("A row for each state, or Q(1, a1) = 0, … Empty means zeros.")
        self.steps_field.setPlaceholderText("(state, action, reward) …, or the columns state, action, reward")
        self.method = having(QComboBox(), accessibleName="Algorithm")
        for name, title in METHODS.items():
            self.method.addItem(title, name)
        self.fields = {name: having(QLineEdit(), accessibleName=PARAMETERS[name].label) for name in _USED}
        self.fields["n"].setText("2")
        self.fields["epsilon"].setText("0.1")
        for name in ("alpha", "gamma"):
            self.fields[name].setPlaceholderText("empty keeps the symbol")
        self.updates = having(
            QTableWidget(), accessibleName="Updates", showGrid=False, wordWrap=True, tabKeyNavigation=False
        )
        self.updates.verticalHeader().hide()
        self.updates.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.updates.horizontalHeader().setStretchLastSection(True)
        self.updates.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.updates.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        self.message = aside()
        self.buttons = {
            "back": button("Hide last", "Page Up", partial(self.reveal, -1)),
            "next": button("Show next", "Page Down", partial(self.reveal, 1)),
            "all": button("Show all", "", partial(self.reveal, _MOST_ROWS)),
            "open": button(
                "Step through on the map", "In the main window; this needs α and γ as numbers", self._open_as_run
            ),
        }
        self._assemble()
        self._timer = QTimer(self, interval=40)
        self._timer.timeout.connect(self.refresh)
        self._timer.start()

    @property
    def answers(self) -> tuple[str, ...]:
        items = (self.updates.item(row, self.updates.columnCount() - 2) for row in range(self.updates.rowCount()))
        return tuple(item.text() if item else "" for item in items)

    def reveal(self, more: int) -> None:
        self.revealed = max(0, min(self.revealed + more, self.updates.rowCount()))
        self._show_results()
        self.updates.scrollTo(self.updates.model().index(max(self.revealed - 1, 0), 0))

    def refresh(self) -> None:
        """Follows what is typed. The work is the analyst's, so typing never waits for it."""
        if not self.isVisible():
            return
        method, analyst = self.method.currentData(), self.stage.analyst
        used = {name: field for name, field in self.fields.items() if method in _USED[name]}
        for name, field in self.fields.items():
            field.setEnabled(name in used)
        claims = (
            ("algorithm", method),
            *((name, field.text()) for name, field in used.items() if field.text().strip()),
        )
        worked = analyst.latest(
            "workbench", _work_out, self.steps_field.toPlainText(), self.table_field.toPlainText(), claims
        )
        self.settled = worked.current
        if worked.current and (worked.value is not self.exercise or worked.reason):
            self._show_exercise(worked.value, worked.reason)
        if self.exercise:
            marked = analyst.latest("marks", _mark, self.exercise, self.answers)
            self.settled &= marked.current
            if marked.current and marked.value is not self._marks:
                self._marks = marked.value or []
                self._show_results()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Here the clicker shows and hides the answers, whatever has the focus."""
        if not (isinstance(event, QKeyEvent) and (more := _CLICKER.get(event.key())) and not event.modifiers()):
            return False
        if event.type() == QEvent.Type.KeyPress:
            self.reveal(more)
        event.accept()
        return True

    def _assemble(self) -> None:
        whole, left, right, form, row = QHBoxLayout(self), QVBoxLayout(), QVBoxLayout(), QFormLayout(), QHBoxLayout()
        for title, field, stretch in (("The table before", self.table_field, 3), ("The steps", self.steps_field, 2)):
            field.setAccessibleName(title)
            field.setTabChangesFocus(True)
            field.refused.connect(self.message.setText)
            left.addWidget(heading(title))
            left.addWidget(field, stretch)
        form.addRow("Algorithm", self.method)
        for name, line in self.fields.items():
            form.addRow(PARAMETERS[name].symbol, line)
        left.addWidget(aside("Type, paste, or drop a file on either box."))
        left.addLayout(form)
        for name, each in self.buttons.items():
            row.addStretch(name == "open")
            row.addWidget(each)
        right.addWidget(heading("The updates that they should cause"))
        right.addWidget(self.updates, 1)
        right.addWidget(self.message)
        right.addLayout(row)
        whole.addLayout(left, 1)
        whole.addLayout(right, 3)
        whole.setSpacing(14)
        for widget in (self, self.table_field, self.steps_field, self.method, self.updates):
            widget.installEventFilter(self)
        self.resize(QSize(1180, 600).boundedTo(self.screen().availableSize() * 0.94))

    def _show_exercise(self, exercise: Exercise | None, reason: str) -> None:
        """After a mistake in typing, the last good updates and the answers to them stay."""
        self.message.setStyleSheet(f"color: {self.stage.theme.warning}" * (exercise is None))
        self.updates.setEnabled(exercise is not None)
        self.buttons["open"].setEnabled(exercise is not None and not exercise.symbols)
        self.exercise, self._marks = exercise, []
        if exercise is None:
            self.message.setText(reason)
            return
        answers, count = self.answers, len(exercise.updates)
        asked = "ΔQ / α" if exercise.symbols else "new value"
        hint = f"{count_of(count, 'update')}. Type your own {asked} in a row to have it marked."
        self.message.setText(
            " ".join([hint, *[f"The first {_MOST_ROWS} are listed."] * (count > _MOST_ROWS), *exercise.warnings[:4]])
        )
        self.updates.setRowCount(0)
        self.updates.setColumnCount(len(exercise.heads) + 2)
        self.updates.setHorizontalHeaderLabels([*exercise.heads, f"your {asked}", ""])
        self.updates.setRowCount(min(count, _MOST_ROWS))
        for row in range(self.updates.rowCount()):
            for column in range(self.updates.columnCount()):
                mine = column == len(exercise.heads)
                item = QTableWidgetItem(answers[row] if mine and row < len(answers) else "")
                if mine:
                    item.setBackground(QColor(self.stage.theme.tint(self.stage.theme.accent, 0.1)))
                else:
                    item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                self.updates.setItem(row, column, item)
        self.reveal(0)

    def _show_results(self) -> None:
        if (exercise := self.exercise) is None:
            return
        theme, last = self.stage.theme, self.updates.columnCount() - 1
        for row, update in enumerate(exercise.updates[:_MOST_ROWS]):
            for column, text in enumerate(exercise.row(update)):
                self._put(row, column, text if column < _KNOWN_COLUMNS or row < self.revealed else "?", theme.text)
            given = self._marks[row] if row < len(self._marks) else Mark("", None, [], "")
            sign = {True: "✓ ", False: "✗ ", None: ""}[given.right]
            self._put(row, last, sign + given.words, theme.reward if given.right else theme.warning)
        for column in range(last):
            self.updates.resizeColumnToContents(column)
            self.updates.setColumnWidth(
                column, min(240, max(self.updates.columnWidth(column) + 10, 130 * (column == last - 1)))
            )

    def _put(self, row: int, column: int, text: str, ink: str) -> None:
        if item := self.updates.item(row, column):
            item.setText(text[:400] + "…" * (len(text) > 400))
            item.setToolTip(tooltip(text[:4000]))
            item.setForeground(QColor(ink))

    def _open_as_run(self) -> None:
        if exercise := self.exercise:
            self.stage.send(_show_as_run(exercise))
            self.stage.wanted_layout = "Step"
            self.hide()


def _show_as_run(exercise: Exercise) -> Callable[[Session], None]:
    return lambda session: session.show(Opened(Timeline(exercise.machine()), last_tick=2**62))
