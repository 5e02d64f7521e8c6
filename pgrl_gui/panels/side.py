"""The side panel: pages for the settings, for debugging and for editing the task, and the legend."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QScrollArea, QTabBar, QVBoxLayout

from pgrl_gui.panels.debugger import DebuggerPanel
from pgrl_gui.panels.legend import Legend
from pgrl_gui.panels.settings import SettingsPanel
from pgrl_gui.panels.task import TaskPanel
from pgrl_gui.stage import Stage
from pgrl_gui.widgets import having

WIDTH = 244


class SidePanel(QScrollArea):
    def __init__(self, stage: Stage, actions: Mapping[str, QAction]) -> None:
        super().__init__(widgetResizable=True)
        self.settings, self.debugger, self.legend = SettingsPanel(stage), DebuggerPanel(stage, actions), Legend(stage)
        self.tabs = having(QTabBar(), drawBase=False, expanding=True, accessibleName="Side panel")
        self.task = TaskPanel(stage)
        self._pages = {"Settings": self.settings, "Debug": self.debugger, "Task": self.task}
        for name in self._pages:
            self.tabs.addTab(name)
        self.tabs.currentChanged.connect(self._turn_page)
        self.setWidget(body := having(QFrame(), objectName="card"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFixedWidth(WIDTH)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        layout = QVBoxLayout(body)
        layout.setContentsMargins(12, 2, 12, 4)
        for widget in (self.tabs, *self._pages.values()):
            layout.addWidget(widget)
        layout.addStretch()
        layout.addWidget(self.legend)
        self._turn_page(0)

    def refresh(self) -> None:
        self.settings.refresh()
        self.debugger.refresh()
        self.task.refresh()
        self.legend.refresh()

    def show_page(self, name: str) -> None:
        self.tabs.setCurrentIndex(list(self._pages).index(name))

    def _turn_page(self, index: int) -> None:
        for number, page in enumerate(self._pages.values()):
            page.setVisible(number == index)
