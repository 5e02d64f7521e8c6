"""Any chart, drawn with pyqtgraph. Exact curves are lines, and sampled ones dots."""

import html
import math
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QGraphicsItem, QToolTip, QVBoxLayout, QWidget

from pgrl_core.analysis.chart import Chart, Scale
from pgrl_core.arrays import Floats
from pgrl_core.numerals import show_number
from pgrl_core.timeline.session import Session
from pgrl_gui.drawing.axis import Axis, fit_axis, from_drawing, to_drawing, within
from pgrl_gui.drawing.plot_items import has_marks, make_item, set_data
from pgrl_gui.drawing.sharp_items import Curve
from pgrl_gui.drawing.text import font, shortened, text_width, tooltip
from pgrl_gui.stage import Stage
from pgrl_gui.views.chart_key import ChartKey, picture_scale

_NUDGES = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}
_NUDGES_ACROSS = 40


class ChartView(QWidget):
    lazy = True

    def __init__(
        self,
        stage: Stage,
        title: Callable[[], str],
        make: Callable[[], Chart],
        drag: Callable[[float, float, bool], None] | None = None,
    ) -> None:
        """`drag` gets the point under the pointer, and whether the drag was already under way."""
        super().__init__()
        self.stage = stage
        self.control: QWidget | None = None
        self.chart = Chart("", ())
        self.key = ChartKey(stage)
        self.plot = pg.PlotWidget(enableMenu=False)
        self.plot.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        self.plot.disableAutoRange()
        self.plot.getPlotItem().setContentsMargins(4, 6, 16, 2)
        self.plot.viewport().installEventFilter(self)
        for side in ("bottom", "left"):
            self.plot.getAxis(side).setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.items: list[Any] = []  # one for each series
        self._cursor = Curve()
        self._cursor.setZValue(1)
        self.plot.addItem(self._cursor, ignoreBounds=True)
        self.picture = pg.ImageItem(axisOrder="row-major")
        self.picture.setColorMap(pg.colormap.get("viridis"))
        self.picture.setZValue(-1)
        self.plot.addItem(self.picture, ignoreBounds=True)
        self._labels: list[Any] = []
        self._title, self._make, self._drag = title, make, drag
        if drag:
            self.plot.setCursor(Qt.CursorShape.CrossCursor)
            self.plot.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            self.plot.setAccessibleName(title())
            self.plot.keyPressEvent = self._nudge
        self._applied: dict[str, object] = {}
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.key)
        layout.addWidget(self.plot, 1)

    def title(self) -> str:
        return self._title()

    def shown(self) -> Hashable:
        stage = self.stage
        selection = stage.selected_state, stage.selected_pair, stage.lab
        room = self.plot.size().toTuple()  # which the key above it may have changed
        return stage.snapshot, stage.analyst.version, stage.theme.name, stage.scale, selection, room

    def refresh(self) -> None:
        stage = self.stage
        self.chart = chart = self._make()
        look = stage.theme.name, stage.scale
        self.key.show_chart(chart)
        y_label = chart.y_label + " (log)" * (chart.y_scale != "linear")
        x_label, y_label = (
            shortened(label, stage.size(11), room, in_middle=True)
            for label, room in ((chart.x_label, self.plot.width() - 50), (y_label, self.plot.height() - 26))
        )
        if self._changed("look", (look, x_label, y_label, chart.labels, bool(chart.series))):
            self._style_axes(x_label, y_label)
        if self._changed(
            "items", (look, [(series.style, series.colour, bool(series.name)) for series in chart.series])
        ):
            self._make_items()
        xs = [to_drawing(series.x, chart.x_scale) for series in chart.series]
        ys = [to_drawing(series.y, chart.y_scale) for series in chart.series]
        x_axis = self._fit_x(xs)
        self._set_axis("bottom", x_axis)
        y_axis = self._fit(ys, chart.y_limits, chart.y_scale, max(2, self.plot.height() // stage.size(42)))
        self._set_axis("left", y_axis)
        self._show_picture()
        pixel = (
            (x_axis.high - x_axis.low) / max(self.plot.width() - 70, 1),
            (y_axis.high - y_axis.low) / max(self.plot.height() - 45, 1),
        )
        for index, (series, x, y) in enumerate(zip(chart.series, xs, ys, strict=True)):
            if series.style == "reference":
                x, y = np.array([x_axis.low, x_axis.high]), np.repeat(y, 2)
            if self._changed(f"data {index}", (self._applied["items"], x.tobytes(), y.tobytes(), pixel)):
                set_data(self.items[index], series, x, y, pixel)
        cursor = to_drawing(np.array([math.nan if chart.cursor is None else chart.cursor]), chart.x_scale)[0]
        self._cursor.setVisible(bool(np.isfinite(cursor)))
        if self._changed("cursor", (np.nan_to_num(cursor), y_axis)):
            self._cursor.setData(np.nan_to_num([cursor, cursor]), np.array([y_axis.low, y_axis.high]))

    def minimumSizeHint(self) -> QSize:
        return QSize(170, 120)

    def sizeHint(self) -> QSize:
        return QSize(300, 200)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A click goes to that episode, and the tooltip reads the curves."""
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(self._reading(self._x_at(event.pos()))), self)
            return True
        if self._drag and isinstance(event, QMouseEvent) and event.buttons() & Qt.MouseButton.LeftButton:
            point, (across, up) = self._point_at(event.position().toPoint()), self.plot.viewRange()
            self._drag(np.clip(point.x(), *across), np.clip(point.y(), *up), event.type() == QEvent.Type.MouseMove)
        elif (
            event.type() == QEvent.Type.MouseButtonPress
            and isinstance(event, QMouseEvent)
            and self.chart.x_label == "episode"
        ):
            episode = round(self._x_at(event.position().toPoint()))
            self.stage.send(Session.seek_episode, min(episode, self.stage.snapshot.last_episode))
        return False

    def _nudge(self, event: QKeyEvent) -> None:
        """The arrows drag, once Tab has come here."""
        way = _NUDGES.get(Qt.Key(event.key()))
        if way and self._drag and self.chart.handle:
            low, high = np.transpose(self.plot.viewRange())
            x, y = np.clip(np.nan_to_num(self.chart.handle) + (high - low) * way / _NUDGES_ACROSS, low, high)
            self._drag(x, y, event.isAutoRepeat())
        else:
            event.ignore()

    def _changed(self, name: str, value: object) -> bool:
        changed = self._applied.get(name) != value
        self._applied[name] = value
        return changed

    def _style_axes(self, x_label: str, y_label: str) -> None:
        stage, chart = self.stage, self.chart
        theme, size = stage.theme, stage.size(11)
        self.plot.setBackground(theme.panel)
        self._cursor.setPen(pg.mkPen(theme.accent, width=1, style=Qt.PenStyle.DotLine))
        for side, label in (("bottom", x_label), ("left", y_label)):
            axis = self.plot.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(pg.mkPen(theme.line, cosmetic=False))
            axis.setTextPen(theme.muted)
            axis.setStyle(tickFont=font(size), tickLength=4, maxTickLevel=0, hideOverlappingLabels=False)
            axis.setLabel(html.escape(label), color=theme.muted, **{"font-size": f"{size}px"})
            axis.setVisible(bool(chart.series and not chart.labels))
        self.plot.getAxis("left").setWidth(0 if chart.labels else 5.4 * size)
        self.plot.getAxis("bottom").setHeight(0 if chart.labels else 3.2 * size)
        self.plot.setAspectLocked(bool(chart.labels))
        self._applied = {name: value for name, value in self._applied.items() if name not in ("left", "bottom")}
        for item in self._labels:
            self.plot.removeItem(item)
        self._labels = [pg.TextItem(text, theme.text, anchor=(0.5, 0.5)) for _, _, text in chart.labels]
        for item, (x, y, _) in zip(self._labels, chart.labels, strict=True):
            item.setFont(font(stage.size(13), True))
            item.setPos(x, y)
            self.plot.addItem(item, ignoreBounds=True)

    def _show_picture(self) -> None:
        picture = self.chart.picture
        if self._changed("picture", picture):
            self.picture.setVisible(picture is not None)
            if picture:
                scale, (left, right, bottom, top) = picture_scale(picture), picture.corners
                self.picture.setImage(
                    picture.values, levels=(scale.low, scale.high), rect=(left, bottom, right - left, top - bottom)
                )
        if self.chart.labels:  # with the aspect locked, the two ranges must be set together
            self.plot.setRange(xRange=self.chart.x_limits, yRange=self.chart.y_limits, padding=0)

    def _make_items(self) -> None:
        for item in self.items:
            self.plot.removeItem(item)
        self._applied = {name: value for name, value in self._applied.items() if not name.startswith("data")}
        self.items = [
            make_item(series, self.stage.theme, self.stage.scale, has_marks(self.chart)) for series in self.chart.series
        ]
        for item in self.items:
            self.plot.addItem(item, ignoreBounds=True)

    def _fit(self, values: list[Floats], limits: tuple[float, ...] | None, scale: Scale, most_ticks: int) -> Axis:
        finite = [limit for limit in limits or () if math.isfinite(limit)]
        if not self.chart.clipped:
            return fit_axis(np.concatenate([finite, *values]), scale, most_ticks)
        return within(fit_axis(np.array(finite), scale, most_ticks + 1), *finite)

    def _fit_x(self, xs: list[Floats]) -> Axis:
        chart, most_ticks = self.chart, max(2, self.plot.width() // self.stage.size(80))
        if chart.categories:
            widest = max(text_width(name, self.stage.size(11)) for name in chart.categories) + 4
            every = math.ceil(len(chart.categories) * widest / max(self.plot.width() - 70, 1))
            margin = 0.5 * (chart.x_label == "state")
            return Axis(
                -margin,
                len(chart.categories) - 1 + margin,
                tuple((float(x), name) for x, name in enumerate(chart.categories))[::every],
            )
        if chart.x_limits:
            whole = all((x % 1 == 0).all() for x in xs) and not chart.clipped
            return within(fit_axis(np.array(chart.x_limits), chart.x_scale, most_ticks + 1, whole), *chart.x_limits)
        least = [0.0, 10.0] if chart.x_scale == "linear" else [0.0]
        return fit_axis(np.concatenate([least, *xs]), chart.x_scale, most_ticks, whole=True)

    def _set_axis(self, side: str, axis: Axis) -> None:
        if self._changed(side, axis):
            self.plot.getAxis(side).setTicks([list(axis.ticks)])
            (self.plot.setXRange if side == "bottom" else self.plot.setYRange)(axis.low, axis.high, padding=0.03)

    def _point_at(self, pixel: QPoint) -> Any:
        return self.plot.getViewBox().mapSceneToView(self.plot.mapToScene(pixel))

    def _x_at(self, pixel: QPoint) -> float:
        return from_drawing(self._point_at(pixel).x(), self.chart.x_scale)

    def _reading(self, x: float) -> str:
        lines = []
        for series in self.chart.series:
            if series.style in ("line", "dots", "bars", "spots") and len(series.x):
                nearest = int(np.abs(series.x - x).argmin())
                categories = self.chart.categories
                place = categories[nearest] if categories else f"{self.chart.x_label} {series.x[nearest]:,.6g}"
                lines.append(f"{series.name or '   sampled'}: {show_number(series.y[nearest], 6)} at {place}")
        return "\n".join(lines)
