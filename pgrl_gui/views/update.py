"""The latest update as arithmetic."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter

from pgrl_core.lab.actors import update_sheet
from pgrl_gui.stage import Stage
from pgrl_gui.views.policy_update import PolicyUpdateSheet
from pgrl_gui.views.sheet import SheetPainter
from pgrl_gui.views.value_update import ValueUpdateSheet
from pgrl_gui.views.view import Canvas


class UpdateView(Canvas):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._for_values, self._for_policy = ValueUpdateSheet(self), PolicyUpdateSheet(self)
        self._for_neuron = SheetPainter(self, lambda: update_sheet(stage.moment))

    @property
    def sheet(self) -> ValueUpdateSheet | PolicyUpdateSheet | SheetPainter:
        if self.stage.has_neuron:
            return self._for_neuron
        return self._for_policy if self.stage.moment.algorithm.is_softmax else self._for_values

    def title(self) -> str:
        moment = self.stage.moment
        if moment.update is None:
            return "Next update"
        if moment.planned:
            return "Update · from the model"
        return f"Update · τ = {moment.value_update.tau:,}" if moment.value_update else "Update"

    def minimumSizeHint(self) -> QSize:
        """Room for a plain update in the smallest type."""
        return QSize(150, 80)

    def arrange(self) -> None:
        self.sheet.arrange()

    def paint(self, painter: QPainter) -> None:
        self.sheet.paint(painter)
