"""The main window. Once a frame it takes the worker's latest snapshot and hands it to the panels and views."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QApplication, QHBoxLayout, QLabel, QLineEdit, QMainWindow, QVBoxLayout, QWidget

from pgrl_core.resources import asset_path
from pgrl_core.timeline.session import Session
from pgrl_gui import file_menu, preferences
from pgrl_gui.actions import ACTIONS
from pgrl_gui.board import Board
from pgrl_gui.dialogs import Then
from pgrl_gui.editor.desk import Desk
from pgrl_gui.keyboard import Keyboard
from pgrl_gui.lab_menu import fill_lab_menu, open_experiments
from pgrl_gui.layouts import ALL_LAYOUTS, LAYOUTS
from pgrl_gui.lecture.menu import fill_lecture_menu
from pgrl_gui.menus import create_actions, menu_of
from pgrl_gui.panels.banner import Banner
from pgrl_gui.panels.side import SidePanel
from pgrl_gui.panels.status import status_of
from pgrl_gui.panels.transport import Transport
from pgrl_gui.recovery import EXPERIMENTS, LESSONS, left_behind
from pgrl_gui.stage import Stage
from pgrl_gui.theme import DARK, LIGHT, Theme, apply_palette, for_projector, style_sheet
from pgrl_gui.widgets import bring_forward, dropped_file
from pgrl_gui.worker import Published, Worker

if TYPE_CHECKING:
    from pgrl_gui.experiments.window import ExperimentWindow
    from pgrl_gui.lecture.hall import Hall
    from pgrl_gui.workbench import Workbench

FRAME_MILLISECONDS = 16
_ANSWER_MILLISECONDS = 2  # in which the worker has answered most commands
_LARGE_SCREEN = (1700, 900)


class Window(QMainWindow):
    closing = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        theme = preferences.load_theme()
        apply_palette(theme)
        self._theme = theme
        self._hall: Hall | None = None
        self.experiments: ExperimentWindow | None = None
        # Each says whether its work is saved. If not, it asks the user, and then calls what it was given.
        self.keepers: list[Callable[[Then], bool]] = []
        self._shut = False
        Keyboard(self)
        stage = Stage(Worker(session), theme)
        self.stage: Stage = stage
        self.board = Board(stage)
        self.commands: dict[str, QAction] = create_actions(self, ACTIONS)
        self.transport: Transport = Transport(stage, self.commands)
        self._add_menus()
        self.side = SidePanel(stage, self.commands)
        self.settings = self.side.settings
        self.workbench: Workbench | None = None
        self.banner = Banner(stage)
        self.desk: Desk = Desk(self)
        self.status = QLabel(textFormat=Qt.TextFormat.PlainText, minimumWidth=1)  # type: ignore[call-overload]
        self._shown: Published | None = None
        self._assemble()
        self.use_theme(theme)

        screen = self.screen().availableGeometry()
        self.resize(min(screen.width(), 2200), min(screen.height(), 1300))
        large = screen.width() >= _LARGE_SCREEN[0] and screen.height() >= _LARGE_SCREEN[1]
        special = "Compare" if stage.snapshot.whole_tick.rival else "The single neuron" * stage.has_neuron
        self.use_layout(special or ("Overview" if large else "Step"))
        self.board.setFocus()
        self.timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer, interval=FRAME_MILLISECONDS)
        self.timer.timeout.connect(self.frame)
        self.timer.start()
        self._early = QTimer(self, timerType=Qt.TimerType.PreciseTimer, interval=_ANSWER_MILLISECONDS, singleShot=True)
        self._early.timeout.connect(self._frame_early)
        stage.on_send = self._early.start
        self._refresh_panels()

    @property
    def hall(self) -> "Hall":
        """Made when it is first needed, which keeps the launch quick."""
        if self._hall is None:
            from pgrl_gui.lecture.hall import Hall

            self._hall = Hall(self)
            self._hall.hide()
            self._right.addWidget(self._hall, 1)
        return self._hall

    @property
    def hall_in_use(self) -> bool:
        return self._hall is not None and self._hall.in_use

    @property
    def presenting(self) -> bool:
        return self._hall is not None and self._hall.presenting

    def frame(self) -> None:
        stage = self.stage
        if not stage.started and (self.hall_in_use or any(dock.drawn_at for dock in self.board.docks.values())):
            stage.start()  # after the first picture, which loading the compiler and the solver would delay
        if stage.worker.published is not self._shown:
            self._refresh_panels()
        if stage.wanted_layout:
            self.use_layout(stage.wanted_layout)
        self.transport.scrubber.flush()
        (self.hall if self.hall_in_use else self.board).refresh()

    def use_layout(self, name: str) -> None:
        self.stage.wanted_layout = ""
        self.board.use_layout(name)
        if self._hall and self._hall.director:
            self._hall.director.layout_chosen = True
        self.side.show_page(ALL_LAYOUTS[name].page if self.stage.problem.known else "Settings")
        self.transport.lab.setChecked(name not in LAYOUTS)
        for each in LAYOUTS:
            self.commands[each].setChecked(each == name)

    def use_theme(self, theme: Theme) -> None:
        self._theme = theme
        self._light_the_stage()
        self.setStyleSheet("")  # replacing one sheet with another takes longer
        self.setStyleSheet(style_sheet(theme))
        self.commands["dark"].setChecked(theme is DARK)

    def switch_theme(self) -> None:
        self.use_theme(LIGHT if self._theme is DARK else DARK)
        preferences.save_theme(self._theme)

    def present(self, on: bool) -> None:
        self.hall.present(on)

    def arrange(self) -> None:
        """Shows the board or the hall, and around it whatever there is room for."""
        hall = self.hall
        for widget in (self.menuBar(), self.statusBar(), self.transport):
            widget.setVisible(not hall.projector.fills_window)
        self.side.setVisible(hall.wants_settings)
        for dock in self.board.docks.values() if hall.in_use else ():
            dock.setFloating(False)  # or it would stay over the slide, and never be redrawn
        self.board.setVisible(not hall.in_use)
        self.banner.setVisible(not hall.in_use)
        hall.take_over(hall.in_use)
        self._below.setContentsMargins(*(0, 0, 0, 0) if hall.projector.fills_window else (6, 0, 6, 0))
        self._focus_on_views()
        self.commands["present"].setChecked(hall.presenting)
        self._light_the_stage()

    def escape(self) -> None:
        if self.hall_in_use and self.hall.escape():
            return
        if isinstance(field := QApplication.focusWidget(), QLineEdit):
            field.setModified(False)
            self._focus_on_views()
            self.stage.send(Session.do_nothing)  # its answer puts the real value back
        elif self.presenting:
            self.present(False)

    def open_file(self, path: str) -> None:
        file_menu.open_file(self, path)

    def open_lesson(self, source: str | Path) -> None:
        self.hall.open(source)

    def leave_lesson(self) -> None:
        if self.hall_in_use:
            self.hall.close_lesson()

    def open_experiment(self, source: str | Path | None) -> None:
        open_experiments(self, source)

    def recover(self) -> None:
        """Whatever was left unsaved when PGRL last stopped."""
        self.desk.recover()
        if left_behind(LESSONS) and not self.hall_in_use:
            self.hall.recover()
        if left_behind(EXPERIMENTS):
            from pgrl_gui.experiments.window import experiments_of

            experiments_of(self).recover()

    def show_workbench(self) -> None:
        from pgrl_gui.workbench import Workbench

        self.workbench = self.workbench or Workbench(self, self.stage)
        bring_forward(self.workbench)

    def shut_down(self) -> None:
        """Without asking. Copies of what is unsaved stay for the next launch."""
        if not self._shut:
            self._shut = True
            self.timer.stop()
            self.closing.emit()
            for widget in (*self.findChildren(QWidget), self):
                if widget.isWindow():
                    widget.hide()
            self.stage.close()

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Qt also moves on from a control that goes away, perhaps into a field that would then keep the keys."""
        if (focus := self.focusWidget()) and not (focus.isVisible() and focus.isEnabled()):
            self._focus_on_views()
            return True
        return super().focusNextPrevChild(forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(dropped_file(event) is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        if path := dropped_file(event):
            self.open_file(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self._shut or all(nothing_is_unsaved(self.close) for nothing_is_unsaved in self.keepers))
        if event.isAccepted():
            self.shut_down()

    def _frame_early(self) -> None:
        """A key's answer need not wait for the next frame."""
        if self.timer.isActive() and not self.stage.snapshot.running and self.stage.worker.published is not self._shown:
            self.timer.start()
            self.frame()

    def _light_the_stage(self) -> None:
        """Only the views take a projector's colours. Styling all the controls again would stall the window."""
        self.stage.theme = for_projector(self._theme) if self.presenting else self._theme
        apply_palette(self.stage.theme)
        self._shown = None

    def _focus_on_views(self) -> None:
        (self.hall.screen_here if self.hall_in_use else self.board).setFocus()

    def _add_menus(self) -> None:
        menu_of(self, "&View").addSeparator()
        views = menu_of(self, "&View/Show or hide a view")
        views.addActions([dock.toggleViewAction() for dock in self.board.docks.values()])
        fill_lab_menu(self.transport.lab.menu(), self)
        self.menuBar().insertMenu(menu_of(self, "&Help").menuAction(), self.transport.lab.menu())
        fill_lecture_menu(menu_of(self, "Le&cture"), self)

    def _assemble(self) -> None:
        self.setWindowIcon(QIcon(str(asset_path("icons/pgrl.svg"))))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setAcceptDrops(True)
        self.statusBar().addWidget(self.status, 1)
        self.statusBar().setSizeGripEnabled(False)
        self.setCentralWidget(centre := QWidget())
        whole, below, right = QVBoxLayout(centre), QHBoxLayout(), QVBoxLayout()
        self._below, self._right = below, right
        whole.setContentsMargins(0, 0, 0, 0)
        below.setContentsMargins(6, 0, 6, 0)
        for layout in (whole, below, right):
            layout.setSpacing(6)
        whole.addWidget(self.transport)
        whole.addLayout(below, 1)
        below.addWidget(self.side)
        below.addLayout(right, 1)
        right.addWidget(self.banner)
        right.addWidget(self.board, 1)

    def _refresh_panels(self) -> None:
        self._shown = published = self.stage.worker.published
        snapshot, moment = published.snapshot, published.snapshot.moment
        if self._hall and self._hall.director:
            pass  # the lesson chooses the views
        elif moment.problem is not self.stage.problem and snapshot.whole_tick.rival:
            self.stage.wanted_layout = "Compare"
        elif moment.trials is not None and not self.stage.has_neuron and self.board.layout_name in LAYOUTS:
            self.stage.wanted_layout = "The single neuron"
        elif moment.trials is None and self.stage.has_neuron and self.board.layout_name == "The single neuron":
            self.stage.wanted_layout = "Step"
        self.stage.show(published)
        self.transport.refresh()
        self.side.refresh()
        self.banner.refresh(published.error)
        self.commands["undo"].setEnabled(snapshot.can_undo)
        self.commands["redo"].setEnabled(snapshot.can_redo)
        lesson = self._hall and self._hall.director and self._hall.director.lesson.title
        self.setWindowTitle(f"PGRL · {lesson or f'{moment.problem.title} · {moment.algorithm.title}'}")
        self.status.setText(snapshot.notice * self.hall_in_use or status_of(snapshot))
