"""A row in which a game and a position are chosen."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from arena.gui.boards.editor.dialog import PositionDialog
from arena.gui.widgets.parts import Notice, button, column, combo, fixed, line_edit, listed_games, row
from engines.errors import InputError
from engines.position import Position


class PositionPicker(QWidget):
    changed = Signal(object)
    """With the position, when the user has chosen one."""

    def __init__(self, position: Position) -> None:
        super().__init__()
        self.position = position
        self.games = fixed(combo("Game", [game.title for game in listed_games()]), 160)
        self.text = line_edit("Position", "The usual start. Type a position, or the moves that lead to it")
        self.edit_button = button("Set up…", lambda: PositionDialog(self, self.position, self.choose).open())
        self.notice = Notice()
        self.setLayout(column(row(self.games, self.text, self.edit_button, grow=self.text), self.notice, spacing=4))
        self.games.activated.connect(lambda index: self.choose(listed_games()[index].start()))
        self.text.editingFinished.connect(self.read)
        self.set_position(position)

    def set_position(self, position: Position) -> None:
        """It keeps its history until the text is changed."""
        self.position = position
        self.games.setCurrentIndex(listed_games().index(position.game))
        is_start = position.previous is None and str(position) == str(position.game.start())
        self.text.setText("" if is_start else str(position))
        self.text.setCursorPosition(0)
        self.notice.say()

    def choose(self, position: Position) -> None:
        self.set_position(position)
        self.changed.emit(position)

    def read(self) -> bool:
        """Take up what has been typed. Returns whether the text is a position."""
        if not self.text.isModified():
            return True
        try:
            self.position = self.position.game.start(self.text.text())
        except InputError as error:
            self.notice.say(str(error))
            return False
        self.text.setModified(False)
        self.notice.say()
        self.changed.emit(self.position)
        return True
