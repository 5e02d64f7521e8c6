"""Writing a lesson: scenes and cues are taken from the main window, and their words are typed here."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
)

from pgrl_core.errors import InputError
from pgrl_core.lessons.authoring import scene_of, with_cue
from pgrl_core.lessons.draft import Draft
from pgrl_core.lessons.lesson_file import Lesson, as_toml, load_lesson, moved
from pgrl_core.lessons.seen import Seen
from pgrl_core.settings.parameter import show_value
from pgrl_gui import dialogs
from pgrl_gui.layouts import slide_views
from pgrl_gui.lecture.card import require_views, staging_of
from pgrl_gui.lecture.cue_form import CueForm
from pgrl_gui.lecture.director import Director, Place
from pgrl_gui.recovery import LESSONS, Recovery
from pgrl_gui.widgets import aside, bring_forward, button, having, key_names

if TYPE_CHECKING:
    from pgrl_gui.window import Window

_HINT = "Set the main window up, and add it as a scene. Then record: each move that you make there becomes a cue."


class Author(QDialog):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.main, self.stage = window, window.stage
        self.draft, self.recovery = Draft(), Recovery(LESSONS)
        window.closing.connect(self._shut)
        window.keepers.append(self.nothing_is_unsaved)
        self.title = having(QLineEdit(), accessibleName="The lesson's title", placeholderText="Title", maxLength=120)
        self.title.editingFinished.connect(self._retitle)
        self.tree = having(QTreeWidget(), headerHidden=True, accessibleName="Scenes and cues", minimumWidth=300)
        self.tree.currentItemChanged.connect(self._show_form)
        self.tree.itemActivated.connect(self._go_there)
        self.form = CueForm(self._reword)
        self.message = aside(_HINT)
        self.record = having(
            button("Record cues", "Each move in the main window becomes a cue", self._start), checkable=True
        )
        self._recorded: object = None
        self._waiting: list[tuple[int, Seen]] = []  # to be made into cues, in order
        self._visitor: Director | None = None
        self._assemble()
        self._timer = QTimer(self, interval=30)
        self._timer.timeout.connect(self._watch)
        self._refresh()

    @property
    def place(self) -> Place | None:
        item = self.tree.currentItem()
        return tuple(item.data(0, Qt.ItemDataRole.UserRole)) if item else None

    @property
    def busy(self) -> bool:
        return bool(self._waiting or self._visitor)

    def edit(self, lesson: Lesson | None) -> None:
        """With no lesson, the one in hand."""
        bring_forward(self)
        self._timer.start()
        if lesson is not None and lesson is not self.draft.lesson:
            take_up = partial(self._take_up, lesson)
            if self.nothing_is_unsaved(take_up):
                take_up()
        self.main.hall.close_lesson()

    def recover(self) -> None:
        if lesson := self.recovery.adopt(load_lesson):
            self.draft.take_up(moved(lesson, None), saved=False)
            self._refresh()
            self.edit(None)
            self.message.setText("This lesson was not saved when PGRL last stopped.")

    def nothing_is_unsaved(self, then: dialogs.Then) -> bool:
        """If something is, the user is asked, and `then` follows saving or discarding it."""
        self._finish_typing()
        if unsaved := self.draft.unsaved:
            self._timer.start()
            dialogs.ask_about_unsaved(
                self, "This lesson", lambda: self.save(then=then), lambda: self._apply(self.draft.discard) and then()
            )
        return not unsaved

    def add_scene(self) -> None:
        self.record.setChecked(False)
        self._apply(lambda: self.draft.add_scene(self.place, scene_of(self._seen())))

    def add_cue(self) -> None:
        if self.place is None:
            self.message.setText("Add a scene first.")
        else:
            self._waiting.append((self.place[0], self._seen()))

    def save(self, ask: bool = False, then: Callable[[], object] = bool) -> None:
        def write(path: str | Path) -> None:
            if self._apply(self.draft.save, Path(path)):
                self.message.setText(f"Saved as {path}")
                then()

        self._finish_typing()
        if self.draft.own_path and not ask:
            write(self.draft.own_path)
        else:
            dialogs.ask_for_destination(self, "Save the lesson", "lesson.toml", "Lessons (*.toml)", write)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        self.reject()

    def reject(self) -> None:
        """The lesson stays in hand, and is asked about when the main window closes."""
        self._finish_typing()
        self.record.setChecked(False)
        self._timer.stop()
        self.hide()

    def _assemble(self) -> None:
        self.resize(QSize(860, 560).boundedTo(self.screen().availableSize() * 0.94))
        draft = self.draft
        tools = (
            button("Add scene", "What the main window shows, as a new scene", self.add_scene),
            self.record,
            button("Add cue", "One cue that leads to what the main window shows", self.add_cue),
            button("Add words", "A cue that changes only the caption", lambda: self._at_place(draft.add_words)),
            button(
                "Add question", "A question, and the cue that reveals it", lambda: self._at_place(draft.add_question)
            ),
            button("Delete", "Delete this scene or cue", lambda: self._at_place(draft.delete)),
            button("Move up", "Earlier in the lesson", lambda: self._at_place(draft.move, -1)),
            button("Move down", "Later in the lesson", lambda: self._at_place(draft.move, 1)),
            button("Undo", f"Undo the last change ({key_names('Ctrl+Z')})", lambda: self._apply(draft.undo)),
        )
        grid, left, columns, foot = QGridLayout(), QVBoxLayout(), QHBoxLayout(), QHBoxLayout()
        for index, tool in enumerate(tools):
            grid.addWidget(tool, *divmod(index, 3))
        left.addWidget(self.title)
        left.addWidget(self.tree, 1)
        left.addLayout(grid)
        columns.addLayout(left, 2)
        columns.addWidget(self.form, 3)
        foot.addWidget(self.message, 1)
        foot.addWidget(button("Go there", "Put this cue's run into the main window", self._go_there))
        foot.addWidget(button("Preview", "Play the lesson from here", self._preview))
        foot.addWidget(button("Save", f"Save the lesson ({key_names('Ctrl+S')})", self.save))
        foot.addWidget(button("Save as…", "Save it under another name", lambda: self.save(ask=True)))
        whole = QVBoxLayout(self)
        whole.addLayout(columns, 1)
        whole.addLayout(foot)
        for each in self.findChildren(QPushButton):  # a click leaves the focus in the field
            each.pressed.connect(self._finish_typing)
        QShortcut(QKeySequence.StandardKey.Save, self, self.save)
        QShortcut(QKeySequence.StandardKey.Undo, self, lambda: self._apply(draft.undo))

    def _shut(self) -> None:
        self.reject()
        self.recovery.close()

    def _finish_typing(self) -> None:
        self.form.commit()
        self._retitle()

    def _retitle(self) -> None:
        if self.title.text() != self.draft.lesson.title:
            self._apply(self.draft.retitle, self.title.text())

    def _take_up(self, lesson: Lesson) -> None:
        self.draft.take_up(lesson)
        self._refresh((0, 0))

    def _seen(self) -> Seen:
        board = self.main.board
        source = board.docks["Table"].view.control
        table = source.currentText() * (source.currentIndex() > 0)  # type: ignore[union-attr]
        return Seen(
            self.stage.snapshot, staging_of(self.stage, slide_views(board.layout_name, self.stage.moment), table)
        )

    def _start(self) -> None:
        """From the scene's last cue."""
        if self.record.isChecked() and self.place is None:
            self.add_scene()
            self.record.setChecked(self.place is not None)
        elif self.record.isChecked() and self.place:
            self._go_to((self.place[0], len(self.draft.lesson.scenes[self.place[0]].cues)))
        self._recorded = None
        self.main.activateWindow()

    def _go_there(self) -> None:
        self.form.commit()
        if self.place:
            self._go_to(self.place)

    def _go_to(self, place: Place) -> None:
        self.main.hall.close_lesson()
        self._visitor = Director(self.stage, self.draft.lesson, place)

    def _preview(self) -> None:
        self.record.setChecked(False)
        if self.place:
            self.main.hall.begin(self.draft.lesson, self.place)
            self.main.activateWindow()

    def _watch(self) -> None:
        stage = self.stage
        if visitor := self._visitor:
            visitor.refresh()
            self._visitor = None if visitor.settled else visitor
            if visitor.card.kind == "warning":
                self.message.setText(visitor.card.caption)
        elif (
            self.record.isChecked() and stage.caught_up and not (stage.snapshot.running or QApplication.mouseButtons())
        ):
            now = stage.moment, self._seen().staging
            if self._recorded is not None and now != self._recorded:
                self.add_cue()
            self._recorded = now
        if self._waiting:
            self._take_cue(*self._waiting[0])

    def _take_cue(self, index: int, seen: Seen) -> None:
        lesson = self.draft.lesson
        if index >= len(lesson.scenes):
            self._waiting.clear()
            return
        scene, reason, current = self.stage.analyst.latest("record", with_cue, lesson, index, seen)
        if not current:
            return
        del self._waiting[0]
        if scene is None:
            self.record.setChecked(False)
            self._waiting.clear()
            self.message.setText(reason)
        elif scene is not lesson.scenes[index]:
            self._apply(self.draft.replace_scene, index, scene)

    def _reword(self, place: Place, keys: dict[str, Any]) -> bool:
        def reword() -> None:
            require_views(tuple(keys.get("views") or ()))
            self.draft.reword(place, keys)

        return self._apply(reword, keep_form=True)

    def _at_place(self, edit: Callable[..., Place | None], *arguments: object) -> None:
        if self.place:
            self._apply(edit, self.place, *arguments)

    def _apply(self, edit: Callable[..., Place | None], *arguments: object, keep_form: bool = False) -> bool:
        try:
            place = edit(*arguments)
        except InputError as cause:
            self.message.setText(str(cause))
            return False
        self.message.setText(_HINT)
        lesson = self.draft.lesson
        self.recovery.keep(lambda: as_toml(moved(lesson, None))) if self.draft.unsaved else self.recovery.forget()
        self._relabel() if keep_form else self._refresh(place or self.place)
        return True

    def _refresh(self, place: Place | None = None) -> None:
        lesson = self.draft.lesson
        self.form.show_cue(None, None)
        self.title.setText(lesson.title)
        self.tree.clear()
        items: dict[Place, QTreeWidgetItem] = {}
        for index, scene in enumerate(lesson.scenes):
            for number in range(len(scene.all_cues)):
                items[index, number] = item = QTreeWidgetItem(items[index, 0] if number else self.tree)
                item.setData(0, Qt.ItemDataRole.UserRole, (index, number))
        self._items = items
        self._relabel()
        self.tree.expandAll()
        if items:
            self.tree.setCurrentItem(items[max(each for each in items if each <= (place or (0, 0)))])

    def _relabel(self) -> None:
        lesson = self.draft.lesson
        self.setWindowTitle(f"PGRL · lesson editor{' (not saved)' * self.draft.unsaved}")
        for (index, number), item in self._items.items():
            scene, cue = lesson.scenes[index], lesson.scenes[index].all_cues[number]
            acts = [*(f"{key} = {show_value(value)}" for key, value in cue.set.items()), *cue.do]
            words = " · ".join(filter(None, (", ".join(acts), " ".join((cue.caption or "").split()))))
            item.setText(0, words or "a change of view" if number else f"{index + 1}. {scene.title}")

    def _show_form(self) -> None:
        self.form.commit()
        place = self.place
        self.form.show_cue(place, self.draft.lesson.scenes[place[0]].all_cues[place[1]] if place else None)
