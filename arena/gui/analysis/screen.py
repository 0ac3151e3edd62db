"""A board with a panel beside it, on which moves are clicked or typed."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from arena.gui.game.board_column import BAR_ROOM, CARD_HEIGHT, BoardColumn
from arena.gui.widgets import Notice
from engines.annotated import AnnotatedGame
from engines.errors import IllegalMove
from engines.game import Move, Position, Side

_MARGIN = 16
_NARROWEST_PANEL, _WIDEST_PANEL = 480, 760


class MoveEntry(QLineEdit):
    def __init__(self) -> None:
        super().__init__(placeholderText="Type a move")
        self.setAccessibleName("Type a move")
        self.setFixedWidth(112)

    def event(self, event: QEvent) -> bool:
        """While it is empty, the menus keep their shortcuts, such as for pasting a game."""
        if event.type() == QEvent.Type.ShortcutOverride and not self.text():
            event.ignore()
            return True
        return super().event(event)


class BoardScreen(QWidget):
    move_entered = Signal(str)

    def __init__(self, position: Position) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.position, self._can_move = position, False
        self.column, self.panel = BoardColumn(position), QWidget(self)
        self.column.setParent(self)
        self.board = self.column.board
        self.notice, self.entry = Notice(), MoveEntry()
        self.board.move_entered.connect(self.move_entered)
        self.entry.returnPressed.connect(self._enter_typed_move)
        self.entry.textEdited.connect(lambda: self.notice.say())

    def show_position(self, game: AnnotatedGame, position: Position, *, can_move: bool, animate: bool = True) -> None:
        self.position, self._can_move = position, can_move
        self.board.show_position(position, position.legal_moves() if can_move else (), animate=animate)
        for side in Side:
            card, painter = self.column.card_of(side), self.board.painter
            card.token.set(painter.side_colours[side], is_active=position.turn is side and not position.outcome())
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
        room = self.width() - 3 * _MARGIN
        board = min(self.height() - 2 * CARD_HEIGHT - 8 + BAR_ROOM, room - _NARROWEST_PANEL)
        panel = min(room - board, _WIDEST_PANEL)
        self.column.setGeometry(_MARGIN + (room - board - panel) // 2, 4, board, self.height() - 8)
        self.panel.setGeometry(self.column.geometry().right() + _MARGIN, _MARGIN, panel, self.height() - 2 * _MARGIN)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().isalnum() and not self.entry.hasFocus():
            self.entry.setFocus()
            self.entry.insert(event.text())
        elif event.key() == Qt.Key.Key_Escape:
            self.entry.clear()
            self.notice.say()
            self.setFocus()
        else:
            event.ignore()

    def _enter_typed_move(self) -> None:
        try:
            move = self.position.parse_move(self.entry.text())
        except IllegalMove as error:
            self.notice.say(str(error).partition(": the legal")[0])
            self.entry.selectAll()
            return
        self.entry.clear()
        self.setFocus()
        if self._can_move:
            self.move_entered.emit(move)


def after_moves(position: Position, moves: Sequence[Move]) -> Position:
    for move in moves:
        position = position.play(move)
    return position
