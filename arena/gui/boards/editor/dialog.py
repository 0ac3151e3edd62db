"""The position editor as a dialog."""

from collections.abc import Callable

from PySide6.QtWidgets import QPushButton, QWidget

from arena.gui.boards.editor.widget import PositionField
from arena.gui.widgets.parts import Dialog, button, column, padded, row
from engines.position import Position


class PositionDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        position: Position,
        on_accept: Callable[[Position], object],
        action: str = "Use this position",
        *,
        playable: bool = False,
    ) -> None:
        """`playable` refuses a finished game."""
        super().__init__(parent, "Set up a position")
        self.field = PositionField(position, playable=playable)
        self.accept_button = button(action, self.accept, "primary")
        buttons = row(None, button("Cancel", self.reject), self.accept_button)
        self.setLayout(padded(column(self.field, buttons, grow=self.field, spacing=12), 16))
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)
        self.accept_button.setDefault(True)
        self.accepted.connect(lambda: self.field.position and on_accept(self.field.position))
        self.field.changed.connect(self._allow_accepting)
        self._allow_accepting()
        self.field.text.setFocus()
        self.resize(864, 604)

    def _allow_accepting(self) -> None:
        self.accept_button.setEnabled(self.field.position is not None)
