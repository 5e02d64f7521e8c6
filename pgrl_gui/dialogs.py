"""The small windows. None of them blocks the frame timer."""

import html
from collections.abc import Callable
from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QInputDialog, QMessageBox, QWidget

from pgrl_gui.actions import ACTIONS, key_names


def ask_for_file(parent: QWidget, chosen: Callable[[str], None]) -> None:
    dialog = QFileDialog(parent, "Open a problem", filter="Problem files (*.toml);;All files (*)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(chosen)
    _open(dialog)


def ask_for_text(parent: QWidget, title: str, question: str, answered: Callable[[str], None]) -> None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(question)
    dialog.textValueSelected.connect(answered)
    _open(dialog)


def show_keys(parent: QWidget) -> None:
    rows = "".join(
        f"<tr><td><b>{html.escape(key_names(action))}</b>&nbsp;&nbsp;&nbsp;</td><td>{action.text}</td></tr>"
        for action in ACTIONS
        if action.keys
    )
    _tell(parent, "Keys", f"<table>{rows}</table>")


def show_about(parent: QWidget) -> None:
    _tell(
        parent,
        "About PGRL",
        f"<p><b>PGRL {version('pgrl')}</b></p><p>See and debug reinforcement learning, one update at a time.</p>"
        "<p>MIT licence. It uses Qt under the LGPL, and the font Inter under the SIL Open Font License.</p>",
    )


def _tell(parent: QWidget, title: str, markup: str) -> None:
    _open(QMessageBox(QMessageBox.Icon.NoIcon, title, markup, QMessageBox.StandardButton.Close, parent))


def _open(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()
