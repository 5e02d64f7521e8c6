"""The base of the views that paint themselves."""

from collections.abc import Hashable
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QScrollBar, QToolTip, QWidget

from pgrl_core.notation.terms import Role, Target
from pgrl_core.numerals import show_number
from pgrl_gui.cell_menu import show_menu
from pgrl_gui.drawing.shapes import draw_role, draw_rounded
from pgrl_gui.drawing.text import colour, tooltip
from pgrl_gui.stage import Stage

_KINDS = ("Paint", "MouseMove", "MouseButtonPress", "MouseButtonDblClick", "Wheel", "ContextMenu", "ToolTip")
_READ_THE_ARRANGEMENT = {QEvent.Type[kind] for kind in _KINDS}


class Shape(NamedTuple):
    rect: QRectF
    target: Target
    role: Role | None = None


class Canvas(QAbstractScrollArea):
    """`arrange` decides where things go and `paint` draws them, noting each `Shape` that can be pointed at."""

    lazy = False  # whether it may lag a few frames behind the run

    def __init__(self, stage: Stage) -> None:
        super().__init__()
        self.stage = stage
        self.control: QWidget | None = None  # goes into its title bar
        self.shapes: list[Shape] = []
        self._arranged_for: object = None
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        for bar in (self.horizontalScrollBar(), self.verticalScrollBar()):
            bar.rangeChanged.connect(self._offer_focus)
        self.viewport().setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def title(self) -> str:
        raise NotImplementedError

    def arrange(self) -> None:
        pass

    def paint(self, painter: QPainter) -> None:
        raise NotImplementedError

    def shown(self) -> Hashable:
        """All that the picture depends on. It is refreshed when this changes."""
        stage = self.stage
        return (
            stage.moment,
            stage.theme.name,
            stage.scale,
            stage.hurried,
            stage.hover,
            stage.selected_state,
            stage.snapshot.breakpoints,
            self.size().toTuple(),  # a scroll bar can take up a change in it, and then no resize event comes
            self.viewport().size().toTuple(),
        )

    def refresh(self) -> None:
        self.shapes, self._arranged_for = [], self.stage.subject
        self.arrange()
        self.viewport().update()

    @property
    def area(self) -> QRectF:
        return QRectF(self.viewport().rect())

    def mark(self, painter: QPainter, rect: QRectF, role: Role, target: Target | None, filled: bool = True) -> None:
        draw_role(painter, rect, role, self.stage.theme, filled)
        self.shapes.append(Shape(rect, target or Target(), role))

    def target_at(self, point: QPointF) -> Target | None:
        return next((shape.target for shape in reversed(self.shapes) if shape.rect.contains(point)), None)

    def lit_rects(self) -> list[QRectF]:
        return [shape.rect for shape in self.shapes if self.stage.is_lit(shape.target)]

    def activate(self, target: Target) -> None:
        """On a double click."""

    def describe_place(self) -> str:
        """The tooltip where there is nothing to point at."""
        return ""

    def describe(self, target: Target) -> str:
        moment, problem = self.stage.moment, self.stage.problem
        if target.pair is None:
            return "" if target.state is None else f"State {problem.states[target.state]}"
        lines = [
            f"Action {problem.action_name(target.pair)} in state {problem.states[problem.pair_state[target.pair]]}"
        ]
        if not moment.algorithm.learns_policy:
            lines.append(f"{moment.algorithm.learns} = {show_number(moment.value_of(target.pair), 10)}")
        lines.append(f"π = {show_number(moment.policy[target.pair], 6)}")
        for outcome in problem.outcomes_of(target.pair)[: 8 * problem.known]:
            noise = f" ± {show_number(problem.noise[outcome])}" if problem.noise[outcome] else ""
            lines.append(
                f"→ {problem.states[problem.successor[outcome]]} with p = {show_number(problem.probability[outcome])}, "
                f"reward {show_number(problem.reward[outcome])}{noise}"
            )
        return "\n".join(lines)

    def minimumSizeHint(self) -> QSize:
        return QSize(150, 70)

    def paintEvent(self, event: QPaintEvent) -> None:
        self.shapes = []
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), colour(self.stage.theme.panel))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint(painter)
            if self.stage.hover:
                for rect in self.lit_rects():
                    draw_rounded(painter, rect.adjusted(-1.5, -1.5, 1.5, 1.5), 4, None, self.stage.theme.lit, 2.5)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.stage.point_at(self.target_at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (target := self.target_at(event.position())):
            self.stage.select(target)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if target := self.target_at(event.position()):
            self.activate(self.stage.completed(target))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        state, pair, _ = self.stage.completed(self.target_at(QPointF(event.pos())) or Target())
        if state is not None:
            show_menu(self, self.stage, event.globalPos(), state, pair)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() in _READ_THE_ARRANGEMENT and self._arranged_for != self.stage.subject:
            self.refresh()  # it was hidden, or waiting for its turn, when the problem changed
        if event.type() == QEvent.Type.Leave:
            self.stage.point_at(None)
        elif event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            target = self.target_at(QPointF(event.pos()))
            QToolTip.showText(
                event.globalPos(), tooltip(self.describe(target) if target else self.describe_place()), self
            )
            return True
        return super().viewportEvent(event)

    def _offer_focus(self) -> None:
        """Tab stops here only if there is something to scroll."""
        scrolls = self.horizontalScrollBar().maximum() or self.verticalScrollBar().maximum()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if scrolls else Qt.FocusPolicy.ClickFocus)


def set_extent(bar: QScrollBar, total: int, visible: int, step: int = 1) -> None:
    bar.setRange(0, max(0, total - visible))
    bar.setPageStep(max(visible, 1))
    bar.setSingleStep(step)
