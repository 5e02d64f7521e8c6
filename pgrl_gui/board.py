"""The docks that hold the views, and when each view is redrawn."""

import time
from collections.abc import Collection, Hashable
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QComboBox, QDockWidget, QFrame, QHBoxLayout, QLabel, QMainWindow, QSizePolicy, QToolButton

from pgrl_gui.layouts import ALL_LAYOUTS, Row
from pgrl_gui.stage import Stage
from pgrl_gui.views.catalogue import VIEWS, View
from pgrl_gui.widgets import having

_LAZY_INTERVAL = 0.1  # seconds between redraws of a chart while the run goes on
_LOW_SCREEN = 620  # pixels; a lower one has no room for the episode beside other small views


class _Title(QLabel):
    """Shortened with … if it does not fit."""

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


class ViewDock(QDockWidget):
    def __init__(self, name: str, view: View, bare: bool = False) -> None:
        """A `bare` one has no controls, as on a slide."""
        super().__init__(name)
        self.view, self._bare = view, bare
        self.drawn: Hashable = None
        self.drawn_at = 0.0
        self.setObjectName(name)
        self.setWidget(view)
        view.setAccessibleName(name)
        bar = having(QFrame(), objectName="title")
        self.heading = having(_Title(textFormat=Qt.TextFormat.PlainText), objectName="heading")
        self.heading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.heading.setMinimumWidth(56)
        close = having(QToolButton(), objectName="close", text="×", toolTip="Close; the View menu brings it back")
        close.setAccessibleName(f"Close {name}")
        close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        close.clicked.connect(self.close)
        layout = QHBoxLayout(bar)
        layout.setContentsMargins(10, 4, 4, 2)
        layout.addWidget(self.heading, 1)
        for control in () if bare else filter(None, (view.control, close)):
            layout.addWidget(control)
        if bare:
            self.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self.setTitleBarWidget(bar)

    @property
    def stale(self) -> bool:
        return self.isVisible() and self.view.shown() != self.drawn

    def redraw(self) -> None:
        self.drawn, self.drawn_at = self.view.shown(), time.monotonic()
        self.view.refresh()
        self.heading.setText(self._bare_title() if self._bare else self.view.title())

    def _bare_title(self) -> str:
        """It says what the missing control would, and does not give a fault's name away."""
        title, box = self.view.title(), self.view.control
        if self.objectName() == "Other table":
            return "The other learner"
        if isinstance(box, QComboBox) and (box.currentIndex() > 0 or title == "Table"):
            return f"{title} · {box.currentText()}"
        return title


def redraw(docks: Collection[ViewDock], stage: Stage) -> None:
    """All the views of the moment together, so that they agree, and the chart that has waited longest.

    While the run is too fast to read, only the world is drawn in every frame, and all the others take turns.
    """
    due, turn_taken = time.monotonic() - _LAZY_INTERVAL * stage.snapshot.running, False
    for dock in sorted((dock for dock in docks if dock.isVisible()), key=lambda dock: dock.drawn_at):
        takes_turns = dock.view.lazy or (stage.hurried and dock.objectName() != "World")
        waits = (takes_turns and turn_taken) or (dock.view.lazy and dock.drawn_at > due)
        if not waits and dock.stale:
            turn_taken |= takes_turns
            dock.redraw()


class Board(QMainWindow):
    def __init__(self, stage: Stage) -> None:
        super().__init__(flags=Qt.WindowType.Widget)
        self.stage = stage
        self.layout_name = ""
        self.docks = {name: ViewDock(name, make(stage)) for name, make in VIEWS.items()}
        self._rows: list[Row] = []
        self._sized_for: object = None
        self.setDockOptions(QMainWindow.DockOption.AllowNestedDocks | QMainWindow.DockOption.AllowTabbedDocks)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

    def use_layout(self, name: str) -> None:
        self.layout_name = name
        for dock in self.docks.values():
            dock.setFloating(False)
            self.removeDockWidget(dock)
        cramped = name != "Step" and self.screen().availableGeometry().height() < _LOW_SCREEN
        self._rows = [row for row in ALL_LAYOUTS[name].rows if not (cramped and "Episode" in row.views)]
        rows = [[self.docks[view] for view in row.views] for row in self._rows]
        for first, *_ in rows:
            self.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, first, Qt.Orientation.Vertical)
        for row in rows:
            for before, dock in pairwise(row):
                self.splitDockWidget(before, dock, Qt.Orientation.Horizontal)
        for dock in self.docks.values():
            shown = any(dock in row for row in rows)
            if not shown:
                self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, dock)
            dock.setVisible(shown)
        self._share_out_space()

    def refresh(self) -> None:
        if self._sized_for != self.stage.moment.algorithm.learns_policy:
            self._share_out_space()
        redraw(self.docks.values(), self.stage)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._sized_for = None

    def _share_out_space(self) -> None:
        self._sized_for = for_policy = self.stage.moment.algorithm.learns_policy
        rows = self._rows
        heights = [(row.height_for_policy if for_policy else None) or row.height for row in rows]
        firsts = [self.docks[next(iter(row.views))] for row in rows]
        self._resize(firsts, heights, self.height(), Qt.Orientation.Vertical)
        for row in rows:
            docks = [self.docks[name] for name in row.views]
            self._resize(docks, list(row.views.values()), self.width(), Qt.Orientation.Horizontal)

    def _resize(self, docks: list[ViewDock], shares: list[float], room: int, direction: Qt.Orientation) -> None:
        if all(not dock.isHidden() and not dock.isFloating() for dock in docks):
            self.resizeDocks([*docks], [max(1, round(room * share / sum(shares))) for share in shares], direction)
