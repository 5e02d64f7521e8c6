"""Fonts, and drawing plain text and formulas."""

import html
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QPainter, QStaticText, QTransform

from pgrl_core.notation.terms import Text
from pgrl_core.numerals import show_number
from pgrl_core.resources import asset_path

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
_SCRIPT_SIZE = 0.72
_SCRIPT_DROP = {"": 0.0, "_": 0.3, "^": -0.3}
_HALF_LINE = 0.605  # from the top of a line of Inter to the middle of its digits, in ems


@cache
def _family() -> str:
    ids = [QFontDatabase.addApplicationFont(str(path)) for path in sorted(asset_path("fonts").glob("*.otf"))]
    return QFontDatabase.applicationFontFamilies(ids[0])[0]


@cache
def font(size: int, bold: bool = False) -> QFont:
    made = QFont(_family())
    made.setPixelSize(max(size, 1))
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    made.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    made.setFeature(QFont.Tag("calt"), 0)  # or Inter would redraw "->" and "2x3" in users' names
    return made


@cache
def colour(name: str) -> QColor:
    return QColor(name)


@cache
def _metrics(size: int, bold: bool) -> QFontMetricsF:
    return QFontMetricsF(font(size, bold))


@lru_cache(maxsize=8192)
def text_width(text: str, size: int, bold: bool = False) -> float:
    return _metrics(size, bold).horizontalAdvance(text)


@lru_cache(maxsize=4096)
def _laid_out(text: str, size: int, bold: bool) -> QStaticText:
    laid_out = QStaticText(" ".join(text.splitlines()))
    laid_out.setTextFormat(Qt.TextFormat.PlainText)
    laid_out.prepare(QTransform(), font(size, bold))
    return laid_out


def shortened(text: str, size: int, room: float, bold: bool = False, in_middle: bool = False) -> str:
    if text_width(text, size, bold) <= room + 0.5:
        return text
    where = Qt.TextElideMode.ElideMiddle if in_middle else Qt.TextElideMode.ElideRight
    return _metrics(size, bold).elidedText(text, where, room)


def draw_text(
    painter: QPainter, rect: QRectF, text: str, size: int, ink: str, align: float = CENTRE, bold: bool = False
) -> None:
    """One line, shortened with … if it does not fit."""
    room = rect.width()
    text = shortened(text, size, room, bold)
    _put(painter, rect.x() + (room - text_width(text, size, bold)) * align, rect.center().y(), text, size, ink, bold)


def draw_label(painter: QPainter, centre: QPointF, text: str, size: int, ink: str, bold: bool = False) -> None:
    _put(painter, centre.x() - text_width(text, size, bold) / 2, centre.y(), text, size, ink, bold)


def draw_paragraph(painter: QPainter, rect: QRectF, text: str, size: int, ink: str, centred: bool = True) -> None:
    painter.setFont(font(size))
    painter.setPen(colour(ink))
    painter.drawText(
        rect,
        (Qt.AlignmentFlag.AlignCenter if centred else Qt.AlignmentFlag.AlignVCenter) | Qt.TextFlag.TextWordWrap,
        text,
    )


def maths_width(text: Text, size: int, bold: bool = False) -> float:
    return sum(text_width(words, round(size * _SCRIPT_SIZE) if script else size, bold) for words, script in text)


def draw_maths(
    painter: QPainter, rect: QRectF, text: Text, size: int, ink: str, align: float = CENTRE, bold: bool = False
) -> None:
    x, y = rect.x() + (rect.width() - maths_width(text, size, bold)) * align, rect.center().y()
    for words, script in text:
        span_size = round(size * _SCRIPT_SIZE) if script else size
        _put(painter, x, y + size * _SCRIPT_DROP[script], words, span_size, ink, bold)
        x += text_width(words, span_size, bold)


def fitted_number(value: float, size: int, room: float, digits: int = 4) -> str:
    """With as many digits as fit; empty if not even one does, since a shortened number would be a wrong one."""
    for fewer in range(digits, 0, -1):
        if text_width(text := show_number(value, fewer), size) <= room:
            return text
    return ""


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so make it markup that shows exactly this text."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def _put(painter: QPainter, x: float, middle: float, text: str, size: int, ink: str, bold: bool) -> None:
    painter.setFont(font(size, bold))
    painter.setPen(colour(ink))
    painter.drawStaticText(round(x), round(middle - size * _HALF_LINE), _laid_out(text, size, bold))
