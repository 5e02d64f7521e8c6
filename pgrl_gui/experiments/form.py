"""Setting an experiment up: the problem, the variants, a sweep, and what is measured."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QToolButton,
    QWidget,
)

from pgrl_core.errors import PgrlError
from pgrl_core.experiments.design import name_value
from pgrl_core.experiments.draft import Draft
from pgrl_core.experiments.schema import MAX_VARIANTS, MEASURE, STATISTIC
from pgrl_core.files.problem_file import built_in_problems, load_problem
from pgrl_core.learners import ALGORITHMS
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings.catalogue import PARAMETERS, SEED
from pgrl_core.settings.parameter import Parameter
from pgrl_gui.drawing.text import tooltip
from pgrl_gui.widgets import button, having, heading

_KEYS = {  # the label, and what an empty field means
    "episodes": ("Episodes", "500"),
    "runs": ("Runs", ""),
    "last": ("Score the last", "all episodes"),
    "points": ("Points on a curve", "250"),
    "seed": ("First seed", "0"),
    "title": ("Title", "the problem's"),
    "description": ("Description", ""),
}
_OWN = {"name": "Name", "episodes": "Its episodes", "runs": "Its runs"}
_SWITCHES = {"exploration", "epsilon_decay", "step_rule"}  # that decide which other settings matter
_ROW, _MOST_ROWS = 19, 6  # of the list of variants


class Form(QFrame):
    changed = Signal(str)  # why an edit was refused, or nothing

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.setObjectName("card")
        self.draft = draft
        self._built_in = [load_problem(name) for name in built_in_problems()]
        self._on_show: Problem | None = None
        self._refusal = ""
        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(12, 8, 12, 8)
        self.rows.setVerticalSpacing(4)
        self.rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

        self.problem = self._box("Problem", lambda problem: self.draft.set_problem(problem))
        self.rows.addRow(heading("Problem"), self.problem)
        self._add_variants()
        self.rows.addRow(_section("Sweep"))
        self.sweeps = [self._add_sweep(axis) for axis in range(2)]
        self.boxes = {
            key: self._box(label, partial(self._set_key, key))
            for key, label in (
                ("measure", "Measure"),
                ("state", "State"),
                ("action", "Action"),
                ("statistic", STATISTIC.label),
            )
        }
        self.rows.addRow(_section("Measure"))
        for key, box in self.boxes.items():
            self.rows.addRow("Of each run" if key == "measure" else box.accessibleName(), box)
        self.fields = {
            key: self._field(label, partial(self._set_key, key), empty) for key, (label, empty) in _KEYS.items()
        }
        for field in self.fields.values():
            self.rows.addRow(field.accessibleName(), field)
        self.show_draft(draft)

    @property
    def chosen(self) -> list[int]:
        """The variants that an edit applies to, the one on show first."""
        shown = max(0, min(self.variants.currentRow(), len(self.draft.entries) - 1))
        return [shown, *(index.row() for index in self.variants.selectedIndexes() if index.row() != shown)]

    def show_draft(self, draft: Draft) -> None:
        self.draft = draft
        with QSignalBlocker(self.variants):
            self.variants.clear()
        self.refresh()

    def offer(self, problem: Problem) -> None:
        """The one that the main window shows."""
        if problem is not self._on_show and problem.known:
            self._on_show = problem
            self._show_problems()

    def commit(self) -> bool:
        """Take what is being typed. False if that was refused."""
        self._refusal = ""
        for field in self.findChildren(QLineEdit):
            if field.isModified():
                field.editingFinished.emit()
        return not self._refusal

    def refresh(self) -> None:
        draft = self.draft
        self._show_problems()
        self._show_list()
        self._show_variant()
        axes = list(draft.sweep.items())
        for axis, (box, field) in enumerate(self.sweeps):
            key, typed = axes[axis] if axis < len(axes) else (None, "")
            offered = [
                each
                for each in PARAMETERS.values()
                if each.name == key or (each in draft.sweepable and each.name not in draft.sweep)
            ]
            _fill(
                box,
                [("nothing", None), *((f"{each.symbol}  {each.label}".strip(), each.name) for each in offered)],
                key,
            )
            _put(field, typed)
            field.setEnabled(key is not None)
            self.rows.setRowVisible(box, axis <= len(axes))
        for key, parameter in (("measure", MEASURE), ("statistic", STATISTIC)):
            _fill_choices(self.boxes[key], parameter, draft.keys.get(key, "mean"))
        for key in ("state", "action"):
            _fill(self.boxes[key], ((name, name) for name in draft.subjects(key)), draft.keys.get(key))
            self.rows.setRowVisible(self.boxes[key], key in draft.keys)
        for key, field in self.fields.items():
            _put(field, str(draft.keys.get(key, "")))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Scrolling the form must not change what passes under the pointer."""
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
        return event.type() == QEvent.Type.Wheel

    def _add_variants(self) -> None:
        self.variants = having(
            QListWidget(), accessibleName="Variants", toolTip="Select several to change them together"
        )
        self.variants.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.variants.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.variants.currentRowChanged.connect(self._show_variant)
        self.add = button("Add", "Another variant, at first a copy of this one", self._add_copy)
        self.remove = button("Remove", "The selected variants", self._remove)
        head = QHBoxLayout()
        head.setContentsMargins(0, 6, 0, 0)
        for widget in (heading("Compare"), self.add, self.remove):
            head.addWidget(widget, widget not in (self.add, self.remove))
        self.rows.addRow(head)
        self.rows.addRow(self.variants)
        self.algorithm = self._box("Algorithm", lambda name: self.draft.set_algorithm(self.chosen[0], name))
        self.rows.addRow("Algorithm", self.algorithm)
        self.fold = having(QToolButton(), objectName="fold", checkable=True)
        self.fold.toggled.connect(self._show_variant)
        self.settings: dict[str, QComboBox | QLineEdit] = {}
        for main in (True, False):
            for each in PARAMETERS.values():
                if each.main == main and each is not SEED:
                    self.settings[each.name] = self._setting(each)
                    self.rows.addRow(_label(each), self.settings[each.name])
            if main:
                self.rows.addRow(self.fold)
        self.own = {key: self._field(label, partial(self._set_own, key), "as below") for key, label in _OWN.items()}
        self.own["name"].setPlaceholderText("what sets it apart")
        for field in self.own.values():
            self.rows.addRow(field.accessibleName(), field)

    def _setting(self, parameter: Parameter) -> QComboBox | QLineEdit:
        def edit(typed: object) -> None:
            self.draft.set_setting(self.chosen, parameter.name, typed)

        widget = (
            self._box(parameter.label, edit, bool(parameter.limits))
            if parameter.choices
            else self._field(parameter.label, edit)
        )
        widget.setToolTip(tooltip(parameter.help))
        return widget

    def _add_sweep(self, axis: int) -> tuple[QComboBox, QLineEdit]:
        which = ("First", "Second")[axis]
        box = self._box(f"{which} setting to sweep", lambda key: self.draft.set_sweep(axis, key))
        field = self._field(
            f"{which} setting's values", lambda typed: self.draft.set_sweep(axis, box.currentData(), typed)
        )
        field.setToolTip("Such as 0.1, 0.5, 1 or 0.1, 0.2, ..., 1 or 1, 2, 4, ..., 64")
        box.setFixedWidth(126)
        self.rows.addRow(box, field)
        return box, field

    def _box(self, name: str, edit: Callable[[Any], None], editable: bool = False) -> QComboBox:
        box = having(QComboBox(editable=editable), accessibleName=name, maxVisibleItems=20)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        box.view().setMinimumWidth(250)
        box.installEventFilter(self)
        box.activated.connect(partial(self._chose, box, edit))
        if field := box.lineEdit():
            field.editingFinished.connect(partial(self._typed, field, edit))
        return box

    def _field(self, name: str, edit: Callable[[str], None], empty: str = "") -> QLineEdit:
        field = having(QLineEdit(placeholderText=empty), accessibleName=name)
        field.editingFinished.connect(partial(self._typed, field, edit))
        return field

    def _chose(self, box: QComboBox, edit: Callable[[Any], None], index: int) -> None:
        if index != box.property("shown"):
            self._edit(partial(edit, box.itemData(index)))

    def _typed(self, field: QLineEdit, edit: Callable[[str], None]) -> None:
        if field.isModified():
            field.setModified(False)
            self._edit(partial(edit, field.text()))

    def _set_key(self, key: str, typed: str) -> None:
        self.draft.set_key(key, typed)

    def _set_own(self, key: str, typed: str) -> None:
        self.draft.set_own(self.chosen[:1] if key == "name" else self.chosen, key, typed)

    def _add_copy(self) -> None:
        self.commit()
        self._edit(partial(self.draft.add_copy, self.chosen[0]))
        self.variants.clearSelection()
        self.variants.setCurrentRow(len(self.draft.entries) - 1)

    def _remove(self) -> None:
        self.commit()
        self._edit(partial(self.draft.remove, self.chosen))

    def _edit(self, edit: Callable[[], None]) -> None:
        self._refusal = ""
        try:
            edit()
        except PgrlError as error:
            self._refusal = str(error)
        self.refresh()
        self.changed.emit(self._refusal)

    def _show_problems(self) -> None:
        by_text = {each.text: each for each in (*self._built_in, self._on_show, self.draft.problem) if each}
        texts = {each.text for each in self._built_in}
        own = {True: " (on show)", False: " (this experiment's)"}
        named = [
            (each.title + own[each is self._on_show] * (text not in texts), each) for text, each in by_text.items()
        ]
        _fill(self.problem, named, self.draft.problem)

    def _show_list(self) -> None:
        names, variants = self.draft.names, self.variants
        with QSignalBlocker(variants):
            if len(names) != variants.count():
                row = self.chosen[0]
                variants.clear()
                variants.addItems(names)
                variants.setCurrentRow(row)
            for row, name in enumerate(names):
                variants.item(row).setText(name)
        variants.setFixedHeight(max(variants.sizeHintForRow(0), _ROW) * min(len(names), _MOST_ROWS) + 6)
        self.add.setEnabled(len(names) < MAX_VARIANTS)
        self.remove.setEnabled(len(names) > 1)

    def _show_variant(self) -> None:
        draft, unfolded = self.draft, self.fold.isChecked()
        entry = draft.entries[self.chosen[0]]
        suitable = [(each.title, name) for name, each in ALGORITHMS.items() if each.suits(draft.problem)]
        _fill(self.algorithm, suitable, entry.settings.algorithm)
        self.fold.setText("− Fewer settings" if unfolded else "+ More settings")
        algorithm = ALGORITHMS[entry.settings.algorithm]
        used = algorithm.parameters if draft.sweep.keys() & _SWITCHES else algorithm.parameters_in_use(entry.settings)
        for key, widget in self.settings.items():
            parameter, value = PARAMETERS[key], getattr(entry.settings, key)
            self.rows.setRowVisible(
                widget, parameter in used and key not in draft.sweep and (parameter.main or unfolded)
            )
            if isinstance(widget, QComboBox):
                _fill_choices(widget, parameter, value)
                widget.setEditText(_typable(value))
            else:
                _put(widget, _typable(value))
        for key, field in self.own.items():
            _put(field, str(entry.own.get(key, "")))
            self.rows.setRowVisible(field, unfolded or (key in entry.own and key != "name"))


def _section(title: str) -> QWidget:
    label = heading(title)
    label.setAlignment(Qt.AlignmentFlag.AlignBottom)
    label.setFixedHeight(24)
    return label


def _label(parameter: Parameter) -> str:
    return f"{parameter.label} {parameter.symbol}".strip()


def _typable(value: str | float) -> str:
    return str(value) if isinstance(value, int) else name_value(value, typable=True)


def _put(field: QLineEdit, text: str) -> None:
    if field.text() != text and not field.isModified():
        field.setText(text)
        field.setCursorPosition(0)


def _fill(box: QComboBox, items: Iterable[tuple[str, object]], present: object) -> None:
    items = list(items)
    if items != [(box.itemText(index), box.itemData(index)) for index in range(box.count())]:
        box.clear()
        for text, value in items:
            box.addItem(text, value)
    box.setCurrentIndex(next((index for index, (_, value) in enumerate(items) if value == present), -1))
    box.setProperty("shown", box.currentIndex())


def _fill_choices(box: QComboBox, parameter: Parameter, present: object) -> None:
    _fill(box, ((name, name) for name in parameter.choices), present)
    for index, meaning in enumerate(parameter.choices.values()):
        box.setItemData(index, meaning, Qt.ItemDataRole.ToolTipRole)
