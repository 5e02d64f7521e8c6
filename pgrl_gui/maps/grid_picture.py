"""The cells of a grid, with or without a problem behind them. Only those in view are drawn."""

import math
import re
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPixmap

from pgrl_core.arrays import Bools, Floats, Ints
from pgrl_core.numerals import show_number
from pgrl_core.problems.grid import MOVES, OPEN, START, WALL, cell_name
from pgrl_core.problems.mdp import Cell, Grid
from pgrl_gui.drawing.layer import Layer, draw_many, is_vector, magnification
from pgrl_gui.drawing.shapes import box, draw_arrowhead, draw_rounded, pen
from pgrl_gui.drawing.text import LEFT, RIGHT, colour, draw_label, draw_text, fitted_number, text_width
from pgrl_gui.maps.map import Look
from pgrl_gui.maps.shades import Colours

DIRECTIONS = {name: QPointF(right, down) for name, (down, right) in MOVES.items()}
_ARROW_LEVELS = 20
_SMALLEST_FOR_ARROWS, _SMALLEST_FOR_LABELS, _SMALLEST_FOR_NUMBERS = 12, 26, 40  # pixels a cell
_MOST_ONE_BY_ONE = 200  # cells in view; more are drawn plainly, and their arrows only when they change
_RUNS = re.compile(r"([^.])\1*")


class GridPicture:
    def __init__(
        self, look: Look, grid: Grid, area: QRectF, zoom: float, numbered: bool, walked_on: Collection[str]
    ) -> None:
        """`walked_on` are the letters whose cells have arrows, and so no room in the middle."""
        self._walked_on = walked_on
        self._look, self._grid, self._area, self._numbered = look, grid, area, numbered
        self._rows, self._columns = rows, columns = len(grid.rows), len(grid.rows[0])
        self._margin = look.size(20)
        inner = area.adjusted(self._margin + 4, self._margin, -10, -8 - self._margin * any(grid.wind))
        if min(inner.width() / columns, inner.height() / rows) < _SMALLEST_FOR_ARROWS:
            inner.setBottom(area.bottom() - self._margin)  # for the colour bar
        side = zoom * max(0.1, min(inner.width() / columns, inner.height() / rows, look.size(190)))
        self.spacing: float = side if side < _SMALLEST_FOR_ARROWS else math.floor(side)
        self._origin = QPointF((inner.center() - QPointF(columns, rows) * self.spacing / 2).toPoint())
        self._arrow_sheet: tuple[QPixmap, Ints, Ints] | None = None  # with its cells, and their levels
        self.shows_policy = side >= _SMALLEST_FOR_ARROWS
        self.has_foreground = zoom > 1

    @property
    def extent(self) -> QRectF:
        return QRectF(self._origin.x(), self._origin.y(), self._columns * self.spacing, self._rows * self.spacing)

    def shift(self, by: QPointF) -> None:
        self._origin, self._arrow_sheet = self._origin + by, None

    def cell_rect(self, cell: Cell) -> QRectF:
        side = self.spacing
        return QRectF(self._origin.x() + cell[1] * side, self._origin.y() + cell[0] * side, side, side)

    def cell_at(self, point: QPointF) -> Cell | None:
        offset = (point - self._origin) / self.spacing
        row, column = math.floor(offset.y()), math.floor(offset.x())
        return (row, column) if 0 <= row < self._rows and 0 <= column < self._columns else None

    def in_view(self, cells: Ints) -> Bools:
        """For rows of (row, column)."""
        rows, columns = self._visible()
        inside = (cells >= (rows.start, columns.start)) & (cells < (rows.stop, columns.stop))
        return inside[:, 0] & inside[:, 1]

    def paint_background(self, painter: QPainter) -> None:
        rows, columns = self._visible()
        theme, side = self._look.theme, self.spacing
        if len(rows) * len(columns) > _MOST_ONE_BY_ONE:
            self._paint_plainly(painter, rows, columns)
        else:
            gap = 1 if side > 6 else 0
            for cell, letter in self._letters():
                rect = self.cell_rect(cell).adjusted(gap, gap, -gap, -gap)
                draw_rounded(painter, rect, side / 16, self._fill(letter), theme.line if side > 20 else None)
        for cell, letter in self._letters() if side >= _SMALLEST_FOR_ARROWS else ():
            self._paint_label(painter, cell, letter)
        if not self.has_foreground:
            self._paint_margins(painter)

    def paint_foreground(self, painter: QPainter) -> None:
        self._paint_margins(painter)

    def paint_arrows(self, painter: QPainter, cells: Ints, chances: Floats) -> None:
        """For each cell, the chances of up, right, down and left."""
        if not self.shows_policy:
            return
        seen = self.in_view(cells)
        levels = np.rint(chances[seen] * _ARROW_LEVELS).astype(np.int64)
        corners = cells[seen, ::-1] * self.spacing + (self._origin.x(), self._origin.y())
        if len(levels) <= _MOST_ONE_BY_ONE or is_vector(painter) or magnification(painter) % 1:
            self._stamp(painter, corners, levels)
            return
        ratio = magnification(painter)
        kept = self._arrow_sheet
        if not kept or kept[0].devicePixelRatio() != ratio or kept[1] is not cells:
            sheet = QPixmap((self._area.size() * ratio).toSize())
            sheet.setDevicePixelRatio(ratio)
            sheet.fill(Qt.GlobalColor.transparent)
            self._arrow_sheet = kept = sheet, cells, np.full_like(levels, -1)
        sheet, _, drawn = kept
        if (changed := (levels != drawn).any(axis=1)).any():
            with QPainter(sheet) as stamper:
                stamper.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
                self._stamp(stamper, corners[changed], levels[changed])
            drawn[:] = levels
        painter.drawPixmap(0, 0, sheet)

    def paint_cell_colours(self, painter: QPainter, cells: Ints, colours: Colours) -> None:
        pixels = np.zeros((self._rows, self._columns), np.uint32)
        pixels[cells[:, 0], cells[:, 1]] = colours
        pixels *= np.array(self._grid.rows).view("U1").reshape(pixels.shape) == OPEN  # others keep their own colour
        image = QImage(pixels.data, self._columns, self._rows, QImage.Format.Format_ARGB32_Premultiplied)
        if is_vector(painter):  # whose viewers would blur the cells together
            for row, column in np.argwhere(pixels).tolist():
                painter.fillRect(self.cell_rect((row, column)), image.pixelColor(column, row))
        else:
            painter.drawImage(self.extent, image)

    def paint_numbers(self, painter: QPainter, cells: Ints, values: Floats) -> None:
        """At the foot of each cell, if there is room."""
        side, seen = self.spacing, self.in_view(cells)
        if side >= _SMALLEST_FOR_NUMBERS:
            size = round(min(max(side / 6.5, 10), self._look.size(16)))
            for (row, column), value in zip(cells[seen].tolist(), values[seen].tolist(), strict=True):
                place = self.cell_rect((row, column)).bottomLeft() + QPointF(side / 2, -0.85 * size)
                draw_label(painter, place, fitted_number(value, size, side - 6, 3), size, self._look.theme.text)

    def _stamp(self, painter: QPainter, corners: Floats, levels: Ints) -> None:
        arrows = _arrows_of_size(self.spacing, self._look.theme.faint if self.spacing > 30 else self._look.theme.muted)
        cells = zip(corners.tolist(), levels.tolist(), strict=True)
        draw_many(painter, ((arrows(tuple(each)), x, y) for (x, y), each in cells))

    def _visible(self) -> tuple[range, range]:
        first, last = ((corner - self._origin) / self.spacing for corner in (QPointF(), self._area.bottomRight()))
        return (
            range(max(0, math.floor(first.y())), min(self._rows, math.ceil(last.y()))),
            range(max(0, math.floor(first.x())), min(self._columns, math.ceil(last.x()))),
        )

    def _letters(self) -> Iterator[tuple[Cell, str]]:
        rows, columns = self._visible()
        return (((row, column), self._grid.rows[row][column]) for row in rows for column in columns)

    def _paint_plainly(self, painter: QPainter, rows: range, columns: range) -> None:
        theme, side, whole = self._look.theme, self.spacing, self.extent & self._area
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.fillRect(whole, colour(theme.raised))
        left, top = self._origin.x(), self._origin.y()
        for row in rows:
            for run in _RUNS.finditer(self._grid.rows[row], columns.start, columns.stop):
                rect = QRectF(left + run.start() * side, top + row * side, len(run[0]) * side, side)
                painter.fillRect(rect, colour(self._fill(run[1], strong=side < _SMALLEST_FOR_LABELS)))
        painter.setPen(pen(theme.line))
        painter.drawRect(self.extent)
        if side >= 7:
            painter.drawLines([QLineF(whole.left(), y := top + row * side, whole.right(), y) for row in rows])
            painter.drawLines([QLineF(x := left + each * side, whole.top(), x, whole.bottom()) for each in columns])
        painter.restore()

    def _fill(self, letter: str, strong: bool = False) -> str:
        theme, grid = self._look.theme, self._grid
        if letter == WALL:
            return theme.faint
        if (reward := grid.rewards.get(letter)) is None:
            return theme.tint(theme.accent, 0.4) if strong and letter == START else theme.raised
        plain_end = letter in grid.ends and reward == grid.step_reward and letter not in grid.labels
        good = reward > grid.step_reward or plain_end
        return theme.tint(theme.lit if good else theme.warning, (0.35 if good else 0.2) + 0.35 * strong)

    def _paint_label(self, painter: QPainter, cell: Cell, letter: str) -> None:
        theme, grid, side = self._look.theme, self._grid, self.spacing
        if self._numbered and side >= _SMALLEST_FOR_NUMBERS and letter != WALL:
            rect, size = self.cell_rect(cell), max(10, round(side / 7))
            corner = QRectF(rect.x(), rect.y() + 3, side - 5, 1.2 * size)
            draw_text(painter, corner, cell_name(cell, self._columns), size, theme.muted, RIGHT)
        if letter in grid.rewards:
            rect, size = self.cell_rect(cell), round(min(max(side / 3.2, 9), self._look.size(30)))
            reward = grid.rewards[letter]
            label = "end" if letter in grid.ends and reward == grid.step_reward else show_number(reward, signed=True)
            label = grid.labels.get(letter, label)
            if letter in self._walked_on and side >= _SMALLEST_FOR_LABELS:
                size = max(9, round(side / 6))
                rect = QRectF(rect.x() + 3, rect.y() + 2, min(text_width(label, size, True) + 4, side - 6), 1.3 * size)
            if text_width(label, size, True) > side - 2:
                number = fitted_number(reward, size, side - 4) if letter not in grid.labels and reward else ""
                label = number if side >= _SMALLEST_FOR_LABELS and number else letter
            draw_label(painter, rect.center(), label, size, theme.text, bold=True)
        elif letter == START and side >= _SMALLEST_FOR_LABELS:
            rect, size = self.cell_rect(cell), max(10, round(side / 8))
            corner = QRectF(rect.x() + 5, rect.y() + 3, side, 1.2 * size)
            draw_text(painter, corner, "start" if side > 80 else "S", size, theme.muted, LEFT)

    def _paint_margins(self, painter: QPainter) -> None:
        """The numbers of the rows and columns, and the wind. They stay at the edge when the grid runs past it."""
        grid, theme, size, side = self._grid, self._look.theme, self._look.size(11), self.spacing
        (rows, columns), extent, area, margin = self._visible(), self.extent, self._area, self._margin
        left, top = max(extent.left(), margin) - margin / 2, max(extent.top(), margin) - margin / 2
        bottom = min(extent.bottom(), area.bottom() - margin) + margin / 2
        ruled = not (self._numbered and side >= _SMALLEST_FOR_NUMBERS)
        every = next(step for step in (1, 2, 5, 10, 20, 50, 100, 500, 10**6) if step * side >= 1.8 * size)
        if self.has_foreground:
            strips = [QRectF(0, 0, margin, area.height()), QRectF(0, 0, area.width(), margin)] * ruled
            for strip in strips + [QRectF(0, area.bottom() - margin, area.width(), margin)] * any(grid.wind):
                painter.fillRect(strip, colour(theme.panel))
        for row in rows if ruled else ():
            if row % every == 0 and (y := self.cell_rect((row, 0)).center().y()) > margin:
                draw_label(painter, QPointF(left, y), str(row), size, theme.muted)
        for column in columns:
            x = self._origin.x() + (column + 0.5) * side
            if ruled and column % every == 0 and x > margin:
                draw_label(painter, QPointF(x, top), str(column), size, theme.muted)
            if every == 1 and grid.wind and (wind := grid.wind[column]):
                label = f"{'wind ' * (side > 5 * size)}{'↑' if wind > 0 else '↓'}{abs(wind)}"
                draw_label(painter, QPointF(x, bottom), label, size, theme.muted, bold=True)


@lru_cache(maxsize=4)
def _arrows_of_size(side: float, ink: str) -> Callable[[tuple[int, ...]], Layer]:
    """As many are kept as would fill a small screen."""
    return lru_cache(maxsize=32 + int(1_000_000 / side**2))(partial(_arrows, side, ink))


def _arrows(side: float, ink: str, levels: tuple[int, ...]) -> Layer:
    """An arrow for each move, whose area goes with its probability."""
    centre = QPointF(side / 2, side / 2)

    def paint(painter: QPainter) -> None:
        for level, direction in zip(levels, DIRECTIONS.values(), strict=True):
            if level:
                length = side * (0.38 if side > 30 else 0.46) * math.sqrt(level / _ARROW_LEVELS)
                painter.setPen(pen(ink, max(1.0, round(length / 9, 1))))
                painter.drawLine(centre, centre + direction * length * 0.65)
                angle = math.atan2(direction.y(), direction.x())
                draw_arrowhead(painter, centre + direction * length, angle, length * (0.42 if side > 30 else 0.6), ink)
        painter.fillRect(box(centre, 1, 1), colour(ink))

    return Layer(side, side, paint)
