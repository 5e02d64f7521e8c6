"""The controls under a lesson: where it is, a student's answer, and for a lecturer the notes and the next cue."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFrame, QHBoxLayout, QLabel, QLineEdit, QPlainTextEdit, QVBoxLayout, QWidget

from pgrl_core.lessons.questions import Question
from pgrl_core.lessons.schema import UPDATE_IN_SYMBOLS
from pgrl_gui.lecture.card import caption_of
from pgrl_gui.lecture.director import Director
from pgrl_gui.widgets import aside, button, having

if TYPE_CHECKING:
    from pgrl_gui.lecture.hall import Hall


class Console(QFrame):
    def __init__(self, hall: "Hall") -> None:
        super().__init__()
        self.setObjectName("card")
        self.hall = hall
        self.back = button("◀ Back", "Take the last cue back (Page Up)", hall.back)
        self.next = button("Next ▶", "The next cue (Page Down)", hall.forward)
        self.scenes = having(QComboBox(), accessibleName="Scene", minimumWidth=50)
        self.scenes.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.scenes.activated.connect(self._choose_scene)
        self.place = having(aside(), wordWrap=False, minimumWidth=70)
        self.answer = having(QLineEdit(), accessibleName="Your answer", maxLength=300)
        self.answer.setFixedWidth(230)
        self.answer.returnPressed.connect(self._submit)
        self.verdict = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.notes, self.upcoming = (
            having(QPlainTextEdit(), readOnly=True, accessibleName=name, objectName="notes", maximumHeight=130)
            for name in ("Speaker's notes", "The next cue")
        )
        self.asking = _row(self.answer, button("Check", "Mark your answer (Enter)", self._submit), self.verdict)
        self.speaking = _row(self.notes, self.upcoming)
        self.show_notes = having(button("Notes", "The speaker's notes, and the next cue", self.update), checkable=True)
        self.show_settings = having(button("Settings", "Show the side panel", hall.main.arrange), checkable=True)
        self._shown_for: object = None
        self._submitted: tuple[Question, str] | None = None
        self._question: Question | None = None
        self._lesson: object = None

        tools = (
            button("What if…", "Try other settings here (T)", hall.ask_what_if),
            self.show_settings,
            self.show_notes,
            button("Edit", "Change this lesson", hall.edit_lesson),
            button("Present", "Fill the screen (F5)", lambda: hall.present(not hall.presenting)),
            button("Leave", "Close the lesson, and keep its run", hall.close_lesson),
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 6, 8, 6)
        for row in (self.asking, self.speaking, _row(self.back, self.next, self.place, self.scenes, *tools)):
            layout.addWidget(row)
        for widget in (self.verdict, self.scenes):
            widget.parentWidget().layout().setStretchFactor(widget, 1)  # type: ignore[union-attr]

    def refresh(self, director: Director, lecturing: bool) -> None:
        beat, (scene, cue), lesson = director.beat, director.place, director.lesson
        upcoming = director.following and director.beat_at(director.following)
        speaking = lecturing or self.show_notes.isChecked()
        self._mark()
        if self._shown_for == (key := (lesson, director.place, beat, upcoming, lecturing, speaking)):
            return
        self._shown_for = key
        if self._lesson is not lesson:
            self._lesson = lesson
            self.scenes.clear()
            self.scenes.addItems([f"{number}. {each.title}" for number, each in enumerate(lesson.scenes, 1)])
        self.scenes.setCurrentIndex(scene)
        self.place.setText(f"click {cue + 1} of {len(lesson.scenes[scene].all_cues)}")
        self.back.setEnabled(director.place != (0, 0))
        self.next.setEnabled(director.following is not None)
        self.speaking.setVisible(speaking)
        for toggle in (self.show_settings, self.show_notes):
            toggle.setVisible(not lecturing)
        self.notes.setPlainText(beat.notes if beat else "")
        self.upcoming.setPlainText(_preview(director))
        self._ask(beat.question if beat else None, bool(beat and beat.revealed), lecturing)

    def _ask(self, question: Question | None, revealed: bool, lecturing: bool) -> None:
        """The row stays through the lesson, so that the slide keeps its size."""
        self.asking.setVisible(not lecturing)
        if question is not self._question:
            self._question, self._submitted = question, None
            self.answer.clear()
            self.verdict.clear()
        open_now = question is not None and not revealed and not lecturing
        if self.answer.hasFocus() and not open_now:
            self.hall.screen_here.setFocus()
        self.asking.setEnabled(question is not None)
        self.answer.setEnabled(open_now)
        kind = (
            "a letter"
            if question and question.choices
            else "a formula in γ"
            if question and question.kind == UPDATE_IN_SYMBOLS
            else "a number"
        )
        self.answer.setPlaceholderText(f"Your answer: {kind}" if open_now else "")
        if open_now:
            self.answer.setFocus()

    def _submit(self) -> None:
        if self._question and self.answer.isEnabled() and self.answer.text().strip():
            self._submitted = self._question, self.answer.text()

    def _mark(self) -> None:
        """A right answer moves on to the explanation. After a wrong one, the student may try again."""
        if self._submitted is None:
            return
        verdict, reason, current = self.hall.stage.analyst.latest("mark", Question.mark, *self._submitted)
        if current:
            self._submitted, right = None, bool(verdict and verdict.right)
            sign = "" if verdict is None or verdict.right is None else "✓ " if right else "✗ "
            again = " Try again, or go on to see the answer." * (not right and bool(sign))
            self.verdict.setText(f"{sign}{verdict.words if verdict else reason}{again}")
            self.answer.selectAll()
            if right:
                self.hall.forward()

    def _choose_scene(self, index: int) -> None:
        if self.hall.director:
            self.hall.director.go_to((index, 0))
            self.hall.screen_here.setFocus()


def _row(*widgets: QWidget) -> QWidget:
    layout = QHBoxLayout(row := QWidget())
    layout.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        layout.addWidget(widget)
    return row


def _preview(director: Director) -> str:
    if (place := director.following) is None:
        return "This is the end of the lesson."
    beat, moves = director.beat_at(place), ", ".join(director.cue_at(place).do)
    what = moves or "a new caption" if place[1] else f"the scene “{director.lesson.scenes[place[0]].title}”"
    return f"Next: {what}\n{caption_of(beat) if beat else ''}"
