"""Lessons and presenting, by clicker and keyboard."""

import json
import os
import subprocess
import sys
import time
from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox, QPushButton
from support import bits

from pgrl_core.analysis.analyst import Answer
from pgrl_core.files.problem_file import load_problem
from pgrl_core.lessons.lesson_file import load_lesson
from pgrl_core.lessons.library import built_in_lessons
from pgrl_core.lessons.rehearsal import rehearse
from pgrl_core.notation.terms import Target
from pgrl_core.timeline.session import Session
from pgrl_gui import preferences
from pgrl_gui.cell_menu import ask_for_value
from pgrl_gui.recovery import LESSONS, left_behind


def begin(launch, lesson, scene=0, present=True, **options):
    user = launch(**options)
    user.window.open_lesson(lesson)
    user.window.hall.director.go_to((scene, 0))
    user.press(*["F5"] * present)
    return user


def state(user):
    stage, slide = user.stage, user.window.hall.slide
    card, twin = slide.card, stage.snapshot.twin.twin()
    twin.seek(stage.moment.tick)
    lines = [formula.value for formula in card.beat.formulas if formula.shown]
    look = card.title, card.caption, card.kind, card.views, card.table, lines, stage.selection, stage.lab
    return look, bits(twin), stage.snapshot.line, stage.snapshot.last_tick, stage.snapshot.settings


def caption(user):
    return user.window.hall.slide.caption.text


@pytest.mark.parametrize("name", built_in_lessons())
def test_clicking_to_the_end_and_back_retraces_every_step(launch, name):
    user = begin(launch, name)
    user.window.showNormal()
    user.window.resize(1024, 768)
    director, slide, seen = user.window.hall.director, user.window.hall.slide, [state(user)]
    while (following := director.following) is not None:
        user.click_on()
        assert director.place == following
        assert slide.card.kind in ("", "question", "answer"), caption(user)
        assert slide.caption.text_size >= 16
        seen.append(state(user))
    assert len(seen) == sum(len(scene.all_cues) for scene in director.lesson.scenes)
    for earlier in reversed(seen[:-1]):
        user.press("PgUp")
        assert state(user) == earlier


def test_a_play_that_is_watched_ends_where_a_skipped_one_does(launch):
    user = begin(launch, "td-to-monte-carlo")
    user.press("PgDown")
    user.click_on()
    skipped, ticks = state(user), set()
    user.press("PgUp")
    user.window.hall.forward()
    user.until(lambda: ticks.add(user.moment.tick) or user.window.hall.director.settled)
    user.settle()
    assert len(ticks) > 3
    assert state(user) == skipped


def test_a_question_from_the_room_and_the_way_back(launch):
    user = begin(launch, "debugging-two-step-sarsa", scene=2)
    before = state(user)
    user.press("T")
    user.type_into(user.window.hall.what_if, "n = 4")
    assert user.moment.update.target == pytest.approx(1 + 0.9 + 0.9**3 * 4 + 0.9**4 * 12)
    assert caption(user).startswith("What if n = 4?")
    user.press("Backspace")
    assert state(user) == before
    user.press("Shift+Right", "3")
    assert user.window.hall.slide.card.kind == "detour"
    assert "Return" in user.window.hall.slide.card.views
    user.press("PgUp")
    assert state(user) == before
    user.press("T")
    user.type_into(user.window.hall.what_if, "n = -1")
    assert "must be a whole number" in caption(user)
    user.press("PgDown")
    assert user.window.hall.director.place == (2, 1)


def test_a_derivation_follows_a_detour(launch):
    user = begin(launch, "learning-a-game", scene=1)
    view = user.window.hall.slide.dock("Derivation").view
    assert view.values[0] == "(0.333, 0.333, 0.333)"
    user.press("Shift+Right", times=12)
    user.settle(analysis=True)
    assert view.values[0] == f"({', '.join(f'{p:.3g}' for p in user.moment.policy[:3])})" != "(0.333, 0.333, 0.333)"


def test_a_student_is_marked_and_the_clicker_works_in_the_field(launch):
    user = begin(launch, "one-sarsa-update", scene=2, present=False)
    console, director = user.window.hall.console, user.window.hall.director
    assert console.answer.hasFocus()
    assert not user.window.side.isVisible()
    for typed, words, place in (("3.7", "✗ That is the target", (2, 0)), ("2,35", "✓ Right", (2, 1))):
        user.type_into(console.answer, typed)
        user.until(lambda words=words: console.verdict.text().startswith(words))
        user.settle()
        assert director.place == place
    user.press("PgDown")
    assert console.answer.hasFocus()
    user.press("PgDown")
    assert caption(user).startswith("3.5.")


def test_leaving_a_lesson_and_undoing_brings_the_run_back(launch):
    user = launch("cliff-walking")
    user.press("Right", times=3)
    user.window.open_lesson("one-sarsa-update")
    user.press("PgDown", times=6)
    user.window.hall.close_lesson()
    user.press("Ctrl+Z")
    assert (user.stage.problem.name, user.moment.tick, user.window.board.isVisible()) == ("cliff-walking", 3, True)


def test_blanking_enlarging_the_spotlight_and_scaling(launch):
    user = launch()
    user.press("F5", "PgDown")
    hall = user.window.hall

    def brightness(x, y):
        image = hall.screen_here.grab().toImage()
        return image.pixelColor(round(x * image.width()), round(y * image.height())).lightness()

    assert caption(user).startswith("In 1 the agent chose a2")
    user.press("B")
    assert brightness(0.5, 0.03) == 0
    user.press("PgDown")
    assert (brightness(0.9, 0.03) > 200, user.moment.tick) == (True, 1)
    user.press("L")
    user.point(hall.screen_here.viewport(), QPointF(0.9 * hall.screen_here.width(), 0))
    assert brightness(0.7, 0.01) < 130 < brightness(0.9, 0.01)
    user.press("Esc", "E", "E")
    assert [dock.objectName() for dock in hall.slide.docks.values() if dock.isVisible()] == ["Table"]
    usual = hall.screen_here.transform().m11()
    user.press("F")
    assert hall.screen_here.transform().m11() == pytest.approx(1.15 * usual, rel=0.01)
    assert user.window.presenting


def test_a_broken_scene_says_so_and_the_rest_can_be_given(launch, tmp_path):
    scenes = ('problem = "ten-states"', 'problem = "ten-states"\ncaption = "{new}"', 'problem = "cliff-walking"')
    (path := tmp_path / "l.toml").write_text("".join(f"[[scenes]]\n{each}\n" for each in scenes))
    user = launch()
    user.window.open_file(str(path))
    user.press("PgDown")
    assert caption(user).startswith("scene 2: {new}")
    user.press("PgDown")
    assert user.stage.problem.name == "cliff-walking"
    path.write_text('[[scenes]]\nproblem = "ten-states"\nviews = ["Wrold"]')
    user.window.open_file(str(path))
    user.settle()
    assert 'scene 1: views: there is no view "Wrold". Did you mean "World"?' in caption(user)


TWO_SCREENS = """
import sys
from PySide6.QtTest import QTest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication
from pgrl_core.timeline.opening import open_source
from pgrl_core.timeline.session import Session
from pgrl_gui.window import Window

application = QApplication([])
window = Window(Session(open_source("ten-states")))
def settle():
    QTest.qWait(50)
    while not window.hall.director.settled:
        QTest.qWait(20)
    QTest.qWait(50)
try:
    window.show()
    window.open_lesson("one-sarsa-update")
    window.present(True)
    settle()
    hall, second = window.hall, window.hall.projector.second
    assert (second.screen().name(), second.isFullScreen(), window.isFullScreen()) == ("projector", True, False)
    assert abs(hall.slide.width() / hall.slide.height() - 4 / 3) < 0.01
    assert window.side.isVisible() and hall.console.notes.toPlainText().startswith("Say that the map")
    assert "is a guess" in hall.console.upcoming.toPlainText()
    second.activateWindow()
    assert QTest.qWaitForWindowActive(second)
    QTest.keyClick(second.windowHandle(), Qt.Key.Key_PageDown)
    settle()
    application.screenRemoved.emit(second.screen())
    settle()
    assert (hall.projector.second, window.isFullScreen(), hall.director.place) == (None, True, (0, 1))
    application.screenAdded.emit(application.screens()[1])
    settle()
    assert hall.projector.second.isVisible() and not window.isFullScreen() and "is a guess" in hall.slide.card.caption
finally:
    window.close()
"""


def test_with_two_screens_the_laptop_keeps_the_notes_and_unplugging_loses_nothing(tmp_path):
    screens = [("laptop", 0, 1366), ("projector", 1366, 1024)]
    layout = {"screens": [{"name": name, "x": x, "y": 0, "width": width, "height": 768} for name, x, width in screens]}
    (tmp_path / "screens.json").write_text(json.dumps(layout))
    environment = os.environ | {
        "QT_QPA_PLATFORM": "offscreen:configfile=screens.json",
        "XDG_CONFIG_HOME": str(tmp_path),
    }
    done = subprocess.run(
        [sys.executable, "-c", TWO_SCREENS], cwd=tmp_path, env=environment, capture_output=True, timeout=120
    )
    assert (done.returncode, b"Traceback" in done.stderr) == (0, False), done.stderr.decode()


def test_what_is_typed_in_a_lesson_is_kept_when_a_button_is_clicked(launch):
    user = launch()
    user.window.hall.edit_lesson()
    author = user.window.hall.author
    add = next(each for each in author.findChildren(QPushButton) if each.text() == "Add scene")
    for field, text in ((author.title, "Baselines"), (author.form.fields["caption"], "First")):
        field.setFocus()
        QTest.keyClicks(field, text)
        user.click(add)
    lesson = author.draft.lesson
    assert (lesson.title, [scene.caption or "" for scene in lesson.scenes]) == ("Baselines", ["First", ""])
    author._apply(author.draft.discard)


def test_a_lesson_written_in_the_window_replays_what_was_done(launch, tmp_path):
    user = launch("cliff-walking", n=3)
    user.press("Right", "D", times=2)
    user.window.hall.edit_lesson()
    author, seen = user.window.hall.author, []

    def done():
        user.settle()
        QTest.qWait(70)
        user.until(lambda: not author.busy)
        QTest.qWait(70)
        seen.append((user.moment.tick, user.moment.table.tolist(), user.stage.selected_state))

    author.add_scene()
    author.form.fields["caption"].setPlainText("After {length} steps <b>")
    author.record.click()
    user.until(user.window.isActiveWindow)
    done()
    for keys in (["Right"], ["Shift+Right"], ["]"], ["W"], ["Down"], ["Home"]):
        user.press(*keys)
        done()
    user.press("Ctrl+R")
    user.choose(user.window.settings.problem_box, "Ten states")
    user.until(lambda: not author.record.isChecked())
    assert "no longer the scene's run" in author.message.text()
    author.add_scene()
    author._apply(author.draft.move, (1, 0), -1)

    assert not user.window.close()
    box = author.findChild(QMessageBox)
    box.button(QMessageBox.StandardButton.Cancel).click()
    author.add_scene()
    user.until(lambda: [len(load_lesson(copy).scenes) for copy in left_behind(LESSONS)] == [3])
    author._apply(author.draft.save, path := tmp_path / "mine.toml")
    user.until(lambda: not left_behind(LESSONS))
    lesson = load_lesson(path)
    beats = rehearse(lesson, 2)
    assert [scene.problem for scene in lesson.scenes] == ["ten-states", "ten-states", "cliff-walking"]
    assert beats[0].caption == "After 4 steps <b>"
    assert [cue.do for cue in lesson.scenes[2].cues[:3]] == [("next update",), ("play the episode",), ()]
    start = beats[0].version.timeline.problem.likeliest_start
    for beat, (tick, table, selected) in zip(beats, seen, strict=True):
        assert (beat.tick, (beat.staging.selection or [start])[0]) == (tick, selected)
        assert beat.line is not None or beat.version.timeline.moment().table.tolist() == table
    QApplication.processEvents()


def test_a_change_of_settings_is_a_click_of_its_own_and_the_editor_gives_way_to_the_slide(launch):
    user = launch("cliff-walking", alpha=0.25)
    user.window.hall.edit_lesson()
    author = user.window.hall.author
    author.add_scene()
    for act in ((Session.change, {"n": 2}), (Session.step,), (Session.change, {"alpha": 0.5}), (Session.step,)):
        user.stage.send(*act)
        user.settle()
        author.add_cue()
        user.until(lambda: not author.busy)
    scene = author.draft.lesson.scenes[0]
    assert [cue.set for cue in scene.cues] == [{"n": 2}, {}, {"alpha": 0.5}, {}], author.message.text()
    beats = rehearse(author.draft.lesson, 0)
    assert [beat.version.timeline.settings.alpha for beat in beats] == [0.25, 0.25, 0.25, 0.5, 0.5]
    assert beats[-1].version.timeline.moment().table.tolist() == user.moment.table.tolist()

    author._go_there()
    user.until(lambda: not author.busy)
    author.add_scene()
    assert author.draft.lesson.scenes[1].problem == "cliff-walking"
    for presenting in (True, False):
        user.window.present(presenting)
        assert author.isVisible() is not presenting
    author.draft.discard()


def test_a_lesson_left_unsaved_by_a_crash_comes_back(launch):
    user = launch()
    (folder := preferences.folder() / "unsaved").mkdir(parents=True, exist_ok=True)
    (folder / "left.toml").write_bytes(built_in_lessons()["causality"].read_bytes())
    user.window.recover()
    author = user.window.hall.author
    assert (author.isVisible(), author.draft.unsaved, author.draft.own_path) == (True, True, None)
    assert author.draft.lesson.scenes == load_lesson("causality").scenes
    assert not user.window.close()
    user.answer("Discard")
    assert (user.window.isVisible(), left_behind(LESSONS)) == (False, [])


def test_a_cell_on_a_slide_is_edited_in_a_real_dialog(launch):
    user = launch()
    user.press("F5")
    ask_for_value(user.window.hall.slide.dock("Table").view, user.stage, 0)
    dialog = QApplication.activeModalWidget()
    assert (dialog.parentWidget(), dialog.graphicsProxyWidget()) == (user.window, None)


def test_a_floating_view_does_not_stay_over_the_slide(launch):
    user = launch()
    (dock := user.window.board.docks["Table"]).setFloating(True)
    user.window.present(True)
    assert not dock.isVisible()
    user.window.present(False)
    assert dock.isVisible()


def test_a_cue_that_is_overtaken_by_another_problem_selects_nothing_in_it(launch):
    user = launch()
    user.window.open_lesson("one-sarsa-update")
    user.settle()
    director = user.window.hall.director
    beat = director.beat
    chosen = replace(beat, staging=replace(beat.staging, selection=Target(8)))
    director._rehearsed[0] = Answer((chosen, *director._rehearsed[0].value[1:]), current=True)
    user.stage.send(lambda session: time.sleep(0.1))
    director.go_to((0, 0))
    user.stage.send(Session.choose_problem, load_problem("noisy-bandit"))
    user.until(lambda: director.settled)
    assert (user.stage.selection, director.card.kind) == (None, "detour")
