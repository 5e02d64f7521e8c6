"""The transport's icons, in the theme's colours."""

from functools import cache

from PySide6.QtCore import QByteArray
from PySide6.QtGui import QIcon
from PySide6.QtSvg import QSvgRenderer

from pgrl_gui.drawing.layer import Layer

# Strokes on a square of 24.
_PATHS = {
    "rewind": "M6 6v12M18 6l-7 6 7 6z",
    "previous episode": "M12 6l-6 6 6 6M19 6l-6 6 6 6",
    "step back": "M15 6l-6 6 6 6",
    "play": "M8 5l11 7-11 7z",
    "pause": "M7 6h3v12H7zM14 6h3v12h-3z",
    "step": "M9 6l6 6-6 6",
    "next episode": "M5 6l6 6-6 6M12 6l6 6-6 6",
    "next change": "M3 7l5 5-5 5M11 17l5-10 5 10h-10",
    "restart": "M5.5 13a6.7 6.7 0 1 0 1.8-5.6L5 9.5M5 5v4.5h4.5",
}


@cache
def icon(name: str, ink: str) -> QIcon:
    fill = ink if "z" in _PATHS[name] else "none"
    svg = (
        f'<svg viewBox="0 0 24 24"><path d="{_PATHS[name]}" fill="{fill}" stroke="{ink}" stroke-width="2" '
        'stroke-linecap="round" stroke-linejoin="round"/></svg>'
    )
    return QIcon(Layer(80, 80, QSvgRenderer(QByteArray(svg.encode())).render).pixmap(1.0))
