"""Steps through the game that is being looked at, and takes a typed move or position."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QBoxLayout, QWidget

from arena.gui.pages.tuning.view_state import ViewState
from arena.gui.widgets.parts import Notice, icon_button, line_edit, row
from engines.errors import IllegalMove, InputError


def step_buttons(view_state: ViewState, view: QWidget) -> QBoxLayout:
    """Their keys work wherever the focus is in `view`."""
    buttons = []
    for name, description, key, step in (
        ("first", "First position", Qt.Key.Key_Home, lambda: view_state.go_to(0)),
        ("back", "Previous move", Qt.Key.Key_Left, lambda: view_state.go_to(view_state.ply - 1)),
        ("forward", "Next move", Qt.Key.Key_Right, lambda: view_state.go_to(view_state.ply + 1)),
        ("last", "Last position", Qt.Key.Key_End, lambda: view_state.go_to(len(view_state.positions))),
    ):
        buttons.append(icon_button(name, description, step))
        QShortcut(key, view, step, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)
    view.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
    return row(*buttons, spacing=0)


class PositionEntry:
    def __init__(self, view_state: ViewState) -> None:
        self._view_state = view_state
        self.field, self.notice = line_edit("Move or position", "A move or a position"), Notice()
        self.field.returnPressed.connect(self._take)
        self.field.textChanged.connect(lambda: self.notice.say())

    def _take(self) -> None:
        text, position = self.field.text().strip(), self._view_state.position
        try:
            if not text:
                return
            try:
                self._view_state.play(position.parse_move(text))
            except IllegalMove:
                if len(text) < 10 and " " not in text:
                    raise
                self._view_state.show_position(position.game.start(text))
            self.field.clear()
        except InputError as error:
            self.notice.say(str(error))
