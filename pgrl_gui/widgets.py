"""Small widgets that several panels use."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QLabel, QPushButton

Made = TypeVar("Made", bound=QObject)


def having(made: Made, **properties: object) -> Made:
    """Qt's constructors take inherited properties too, but their type stubs do not."""
    for name, value in properties.items():
        if not made.setProperty(name, value):
            raise AttributeError(f"{type(made).__name__} has no property {name}")
    return made


def heading(text: str = "") -> QLabel:
    return having(QLabel(text, textFormat=Qt.TextFormat.PlainText), objectName="heading")


def aside(text: str = "") -> QLabel:
    """Small print that wraps."""
    return having(QLabel(text, wordWrap=True, textFormat=Qt.TextFormat.PlainText), objectName="aside", minimumWidth=1)


def button(text: str, tip: str, pressed: Callable[[], object]) -> QPushButton:
    made = having(QPushButton(text), toolTip=tip, autoDefault=False, focusPolicy=Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: pressed())
    return made
