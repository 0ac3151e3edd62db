"""The position editor as a dialog."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from arena.gui.boards.editor.widget import PositionField
from arena.gui.widgets.parts import button, column, padded, row
from engines.position import Position


class PositionDialog(QDialog):
    def __init__(self, parent: QWidget, position: Position, action: str, *, playable: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle("Set up a position")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.field = PositionField(position, playable=playable)
        self.accept_button = button(action, self.accept, "primary")
        buttons = row(None, button("Cancel", self.reject), self.accept_button)
        self.setLayout(padded(column(self.field, buttons, grow=self.field, spacing=12), 16))
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)
        self.accept_button.setDefault(True)
        self.field.changed.connect(self._allow_accepting)
        self._allow_accepting()
        self.field.text.setFocus()
        self.resize(864, 604)

    def _allow_accepting(self) -> None:
        self.accept_button.setEnabled(self.field.position is not None)


def edit_position(
    parent: QWidget,
    position: Position,
    on_accept: Callable[[Position], object],
    action: str = "Use this position",
    *,
    playable: bool = False,
) -> PositionDialog:
    """Opens the editor over the parent's window, and returns at once. `playable` refuses a finished game."""
    dialog = PositionDialog(parent, position, action, playable=playable)
    dialog.accepted.connect(lambda: dialog.field.position and on_accept(dialog.field.position))
    dialog.open()
    return dialog
