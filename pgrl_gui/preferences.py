"""What is remembered between launches."""

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QGuiApplication

from pgrl_gui.theme import DARK, LIGHT, THEMES, Theme

FORMAT = 1


def load_theme() -> Theme:
    """The one last chosen, or else the desktop's."""
    desktop = DARK if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
    return THEMES.get(str(_store().value("theme")), desktop)


def save_theme(theme: Theme) -> None:
    store = _store()
    store.setValue("format", FORMAT)
    store.setValue("theme", theme.name)


def _store() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "pgrl", "preferences")
