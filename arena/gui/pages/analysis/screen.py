"""A board with a panel beside it, on which moves are clicked or typed."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from arena.gui.game_view.board_column import BoardColumn
from arena.gui.game_view.controls import MoveEntry, place_side_by_side
from arena.gui.widgets.parts import Notice
from engines.position import Move, Position, Side
from engines.records.annotated import AnnotatedGame


class BoardScreen(QWidget):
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
        for side in Side:
            card, painter = self.column.card_of(side), self.board.painter
            card.marker.set(painter.side_colours[side], is_active=position.turn is side and not position.outcome())
            card.name.setText(game.name_of(side))
            card.tally.setText(painter.tally(position, side))
            card.clock.hide()

    def turn_to(self, side: Side) -> None:
        self.column.bottom_side = side
        self.board.set_flipped(self.board.painter.turns_to_player and side is Side.SECOND)

    def flip(self) -> None:
        self.column.bottom_side = self.column.bottom_side.other
        self.board.set_flipped(not self.board.painter.flipped)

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
