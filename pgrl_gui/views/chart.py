"""Any chart, drawn with pyqtgraph. Exact curves are lines, and sampled ones dots."""

import html
import math
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent
from PySide6.QtWidgets import QGraphicsItem, QToolTip, QVBoxLayout, QWidget

from pgrl_core.analysis.chart import Chart, Series
from pgrl_core.arrays import Floats
from pgrl_core.numerals import show_number
from pgrl_core.timeline.session import Session
from pgrl_gui.drawing.axis import Axis, fit_axis, from_drawing, to_drawing
from pgrl_gui.drawing.text import font, tooltip
from pgrl_gui.stage import Stage
from pgrl_gui.views.chart_key import ChartKey, ink_of


class ChartView(QWidget):
    lazy = True

    def __init__(self, stage: Stage, title: Callable[[], str], make: Callable[[], Chart]) -> None:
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
        self.items: list[Any] = []  # one for each series
        self._cursor = pg.InfiniteLine()
        self.plot.addItem(self._cursor, ignoreBounds=True)
        self._title, self._make = title, make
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
        selection = stage.selected_state, stage.selected_pair
        return stage.snapshot, stage.analyst.version, stage.theme.name, stage.scale, selection, self.size().toTuple()

    def refresh(self) -> None:
        stage = self.stage
        self.chart = chart = self._make()
        look = stage.theme.name, stage.scale
        self.key.show_chart(chart)
        if self._changed("look", (look, chart.x_label, chart.y_label, chart.y_scale)):
            self._style_axes()
        if self._changed("items", (look, [(series.style, series.colour) for series in chart.series])):
            self._make_items()
        xs = [to_drawing(series.x, chart.x_scale) for series in chart.series]
        ys = [to_drawing(series.y, chart.y_scale) for series in chart.series]
        x_axis = self._fit_x(xs)
        self._set_axis("bottom", x_axis)
        limits = [limit for limit in chart.y_limits or () if math.isfinite(limit)]
        most_ticks = max(2, self.plot.height() // stage.size(42))
        self._set_axis("left", fit_axis(np.concatenate([limits, *ys]), chart.y_scale, most_ticks))
        for index, (series, x, y) in enumerate(zip(chart.series, xs, ys, strict=True)):
            if series.style == "reference":
                x, y = np.array([x_axis.low, x_axis.high]), np.repeat(y, 2)
            if self._changed(f"data {index}", (self._applied["items"], x.tobytes(), y.tobytes(), x_axis)):
                self._set_data(self.items[index], series, x, y, x_axis)
        cursor = to_drawing(np.array([math.nan if chart.cursor is None else chart.cursor]), chart.x_scale)[0]
        self._cursor.setVisible(bool(np.isfinite(cursor)))
        self._cursor.setPos(np.nan_to_num(cursor))

    def minimumSizeHint(self) -> QSize:
        return QSize(170, 120)

    def sizeHint(self) -> QSize:
        return QSize(300, 200)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A click goes to that episode, and the tooltip reads the curves."""
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(self._reading(self._x_at(event.pos()))), self)
            return True
        if (
            event.type() == QEvent.Type.MouseButtonPress
            and isinstance(event, QMouseEvent)
            and self.chart.x_label == "episode"
        ):
            episode = round(self._x_at(event.position().toPoint()))
            self.stage.send(Session.seek_episode, min(episode, self.stage.snapshot.last_episode))
        return False

    def _changed(self, name: str, value: object) -> bool:
        changed = self._applied.get(name) != value
        self._applied[name] = value
        return changed

    def _style_axes(self) -> None:
        stage, chart = self.stage, self.chart
        theme, size = stage.theme, stage.size(11)
        self.plot.setBackground(theme.panel)
        self._cursor.setPen(pg.mkPen(theme.accent, width=1, style=Qt.PenStyle.DotLine))
        y_label = chart.y_label + " (log)" * (chart.y_scale != "linear")
        for side, label in (("bottom", chart.x_label), ("left", y_label)):
            axis = self.plot.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(theme.line)
            axis.setTextPen(theme.muted)
            axis.setStyle(tickFont=font(size), tickLength=4, maxTickLevel=0, hideOverlappingLabels=False)
            axis.setLabel(html.escape(label), color=theme.muted, **{"font-size": f"{size}px"})
            axis.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.plot.getAxis("left").setWidth(5.4 * size)
        self.plot.getAxis("bottom").setHeight(3.2 * size)

    def _make_items(self) -> None:
        for item in self.items:
            self.plot.removeItem(item)
        self._applied = {name: value for name, value in self._applied.items() if not name.startswith("data")}
        self.items = [self._item_for(series) for series in self.chart.series]
        for item in self.items:
            self.plot.addItem(item, ignoreBounds=True)

    def _item_for(self, series: Series) -> Any:
        ink, scale = ink_of(series, self.stage.theme), self.stage.scale
        if series.style in ("dots", "ghost"):
            return pg.ScatterPlotItem(pen=None, brush=ink, size=(4 if series.name else 6) * scale)
        dashed = series.style == "reference"
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        item = pg.PlotCurveItem(pen=pg.mkPen(ink, width=(1.4 if dashed else 2) * scale, style=style), antialias=True)
        item.setSegmentedLineMode("off" if dashed else "on")  # whole wide polylines are slow
        return item

    @staticmethod
    def _set_data(item: Any, series: Series, x: Floats, y: Floats, x_axis: Axis) -> None:
        finite = np.isfinite(x) & np.isfinite(y)
        if series.style in ("dots", "ghost"):
            item.setData(x[finite], y[finite])
        elif finite.sum() == 1:  # a line of one point would not show
            stub = x[finite][0] + np.array([0, (x_axis.high - x_axis.low) / 40])
            item.setData(stub, np.repeat(y[finite], 2), connect="all")
        else:
            item.setData(
                x[finite], y[finite], connect=np.append(np.diff(np.flatnonzero(finite)) == 1, False)[: finite.sum()]
            )

    def _fit_x(self, xs: list[Floats]) -> Axis:
        chart, most_ticks = self.chart, max(2, self.plot.width() // self.stage.size(80))
        if chart.categories:
            return Axis(
                0, len(chart.categories) - 1, tuple((float(x), name) for x, name in enumerate(chart.categories))
            )
        least = [0.0, 10.0] if chart.x_scale == "linear" else [0.0]
        return fit_axis(np.concatenate([least, *xs]), chart.x_scale, most_ticks, whole=True)

    def _set_axis(self, side: str, axis: Axis) -> None:
        if self._changed(side, axis):
            self.plot.getAxis(side).setTicks([list(axis.ticks)])
            (self.plot.setXRange if side == "bottom" else self.plot.setYRange)(axis.low, axis.high, padding=0.03)

    def _x_at(self, pixel: Any) -> float:
        return from_drawing(self.plot.getViewBox().mapSceneToView(self.plot.mapToScene(pixel)).x(), self.chart.x_scale)

    def _reading(self, x: float) -> str:
        lines = []
        for series in self.chart.series:
            if series.style != "reference" and len(series.x):
                nearest = int(np.abs(series.x - x).argmin())
                categories = self.chart.categories
                place = f"n = {categories[nearest]}" if categories else f"{self.chart.x_label} {series.x[nearest]:,.6g}"
                lines.append(f"{series.name or '   sampled'}: {show_number(series.y[nearest], 6)} at {place}")
        return "\n".join(lines)
