"""A board with a panel beside it, on which moves are clicked or typed."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from arena.gui.game_view.board_column import BoardColumn
from arena.gui.game_view.controls import MoveEntry, place_side_by_side
from arena.gui.widgets.parts import Notice
from engines.position import Move, Position
from engines.records.annotated import AnnotatedGame


class BoardScreen(QWidget):
    """The base of the study and the puzzle screens."""

    move_entered = Signal(str)

    def __init__(self, position: Position) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.position, self._can_move = position, False
        self.column, self.panel = BoardColumn(position), QWidget(self)
        self.column.setParent(self)
        self.board = self.column.board
        self.notice = Notice()
        self.entry = MoveEntry(self, self.notice, lambda: self.position if self._can_move else None)
        self.board.move_entered.connect(self.move_entered)
        self.entry.entered.connect(self.move_entered)

    def show_position(self, game: AnnotatedGame, position: Position, *, can_move: bool, animate: bool = True) -> None:
        self.position, self._can_move = position, can_move
        self.board.show_position(position, position.legal_moves() if can_move else (), animate=animate)
        self.column.show_cards(position, game.name_of)

    def flip(self) -> None:
        self.column.flip()

    def showEvent(self, event: QShowEvent) -> None:
        self.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        place_side_by_side(self, self.column, self.panel)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.notice.say()
            self.setFocus()
        else:
            self.entry.take_key(event)


def after_moves(position: Position, moves: Sequence[Move]) -> Position:
    for move in moves:
        position = position.play(move)
    return position
