"""One setting: a field, with a slider or a list of choices as its declaration asks."""

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QLabel, QLineEdit, QSlider, QWidget

from pgrl_core.numerals import show_number
from pgrl_core.settings import Value
from pgrl_core.settings.parameter import Parameter
from pgrl_gui.drawing.text import tooltip
from pgrl_gui.widgets import having

_NUMBER = "a number"
_LONGEST_BESIDE_LABEL = 15  # letters of a choice
_APPLIES = {"now": "from now on", "next episode": "from the next episode", "restart": "by restarting the run"}


class ParameterRow(QWidget):
    edited = Signal(str, object)  # the parameter's name, and what was typed or chosen

    def __init__(self, parameter: Parameter) -> None:
        super().__init__()
        self.parameter = parameter
        self.setToolTip(tooltip(f"{parameter.help}\nA change applies {_APPLIES[parameter.applies]}."))
        self.field = having(QLineEdit(alignment=Qt.AlignmentFlag.AlignRight), accessibleName=parameter.label)
        self.slider = having(QSlider(Qt.Orientation.Horizontal), maximum=len(parameter.stops) - 1, pageStep=1)
        self.choices = having(QComboBox(self), accessibleName=parameter.label)
        self.slider.setAccessibleName(parameter.label)
        for index, (name, meaning) in enumerate(parameter.choices.items()):
            self.choices.addItem(name)
            self.choices.setItemData(index, meaning, Qt.ItemDataRole.ToolTipRole)
        if parameter.choices and parameter.limits:
            self.choices.addItem(_NUMBER)

        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(QLabel(f"{parameter.label}  <b>{parameter.symbol}</b>"), 0, 0)
        if max(map(len, parameter.choices), default=0) > _LONGEST_BESIDE_LABEL:
            layout.addWidget(self.choices, 1, 0, 1, 2)
        elif parameter.choices:
            layout.addWidget(self.choices, 0, 1)
            self.choices.setFixedWidth(136 if max(map(len, parameter.choices)) > 13 else 122)
            self.choices.view().setMinimumWidth(170)
        layout.addWidget(self.field, 2 if parameter.choices else 0, 1)
        layout.addWidget(self.slider, 3, 0, 1, 2)
        self.field.setFixedWidth(122 if parameter.choices else 88)
        self.choices.setVisible(bool(parameter.choices))
        self.slider.setVisible(bool(parameter.stops))

        self.field.editingFinished.connect(self._typed)
        self.field.returnPressed.connect(self.field.clearFocus)  # hands the keys back to the transport
        self.slider.valueChanged.connect(self._slid)
        self.choices.textActivated.connect(self._chosen)
        for widget in (self.slider, self.choices):
            widget.installEventFilter(self)

    def show_value(self, value: Value) -> None:
        """Leaves alone what the user is typing or dragging."""
        named = isinstance(value, str)
        self.choices.setCurrentText(str(value) if named else _NUMBER)
        self.field.setVisible(not named)
        if isinstance(value, str):
            return
        text = str(int(value)) if self.parameter.whole and value < 2**53 else show_number(value, 6)
        if not self.field.isModified() and self.field.text() != text:
            self.field.setText(text)
        if (stops := self.parameter.stops) and not self.slider.isSliderDown():
            nearest = min(range(len(stops)), key=lambda index: (stops[index] != value, abs(stops[index] - value)))
            with QSignalBlocker(self.slider):
                self.slider.setValue(nearest)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Scrolling the panel must not change what passes under the pointer."""
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False

    def _typed(self) -> None:
        if self.field.isModified():
            self.field.setModified(False)
            self.edited.emit(self.parameter.name, self.field.text())

    def _slid(self, index: int) -> None:
        self.edited.emit(self.parameter.name, self.parameter.stops[index])

    def _chosen(self, text: str) -> None:
        self.edited.emit(self.parameter.name, self.field.text() or 0 if text == _NUMBER else text)
