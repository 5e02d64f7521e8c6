"""Which screen the slide fills. With two, the main window stays on the other as the lecturer's desk."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QCloseEvent, QGuiApplication, QScreen
from PySide6.QtWidgets import QDialog, QMainWindow, QWidget
from shiboken6 import isValid

from pgrl_core.errors import InputError
from pgrl_gui.lecture.screen import Projection, Screen

if TYPE_CHECKING:
    from pgrl_gui.window import Window


class _SecondWindow(Screen):
    def __init__(self, projector: "Projector") -> None:
        super().__init__(projector.projection)
        self._projector = projector
        self.setWindowTitle("PGRL · projector")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.addActions(projector.main.actions())

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._projector.second is self:
            self._projector.switch(False)


class Projector(QObject):
    def __init__(self, window: "Window", projection: Projection, screen_here: Screen) -> None:
        super().__init__(window)
        self.main, self.projection, self._here = window, projection, screen_here
        self.on = self.fills_window = False
        self.second: _SecondWindow | None = None
        self.chosen: QScreen | None = None
        self._put_away: list[QWidget] = []
        self._state_before = Qt.WindowState.WindowNoState
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.screenAdded.connect(self._plugged)
        application.screenRemoved.connect(self._unplugged)
        window.closing.connect(self._close_second)

    def switch(self, on: bool) -> None:
        self.on = on
        self._place(QGuiApplication.screens())

    def choose(self, screen: QScreen) -> None:
        self.chosen = screen
        self.switch(True)

    def choose_number(self, typed: str) -> None:
        screens = {str(number): screen for number, screen in enumerate(QGuiApplication.screens(), 1)}
        if typed not in screens:
            raise InputError(f"--screen: there is no screen {typed}. Choose from: {', '.join(screens)}")
        self.choose(screens[typed])

    def next_screen(self) -> None:
        screens = QGuiApplication.screens()
        present = (self.second or self.main).screen()
        self.choose(screens[(screens.index(present) + 1) % len(screens)])

    def _plugged(self, screen: QScreen) -> None:
        self._place(QGuiApplication.screens())

    def _unplugged(self, screen: QScreen) -> None:
        """The talk goes on, on what is left."""
        self.chosen = None if self.chosen is screen else self.chosen
        self._place([each for each in QGuiApplication.screens() if each is not screen])

    def _place(self, screens: list[QScreen]) -> None:
        main = self.main
        self._close_second()
        fills = self.on and len(screens) < 2
        if fills != self.fills_window:
            self._state_before = main.windowState() if fills else self._state_before
            main.setWindowState(Qt.WindowState.WindowFullScreen if fills else self._state_before)
            self._clear_the_way(fills)
        self.fills_window = fills
        if self.on and not fills:
            target = self.chosen or next(each for each in screens if each is not main.screen())
            if main.screen() is target:
                self._move_desk(next(each for each in screens if each is not target))
            self.second = _SecondWindow(self)
            self.second.setScreen(target)
            self.second.setGeometry(target.geometry())
            self.second.showFullScreen()
            main.activateWindow()
        self.projection.leader = self.second or self._here
        main.arrange()
        self.projection.fit()

    def _clear_the_way(self, clear: bool) -> None:
        """The editors and the workbench would stay on top of a slide that fills the main window."""
        if clear:
            windows = (*self.main.findChildren(QDialog), *self.main.findChildren(QMainWindow))
            self._put_away = [each for each in windows if each.isWindow() and each.isVisible() and not each.isModal()]
        for window in filter(isValid, self._put_away):
            window.setVisible(not clear)
        self.main.activateWindow()

    def _close_second(self) -> None:
        if self.second:
            gone, self.second = self.second, None
            gone.setScene(None)
            gone.close()
            gone.deleteLater()
            self.projection.leader = self._here

    def _move_desk(self, screen: QScreen) -> None:
        self.main.showNormal()
        self.main.setScreen(screen)
        self.main.setGeometry(screen.availableGeometry())
        self.main.showMaximized()
