"""The base of the study and the puzzle screens."""

from arena.gui.game_view.controls import BoardScreen
from engines.position import Position
from engines.records.annotated import AnnotatedGame


class PositionScreen(BoardScreen):
    """A board that shows any position of a game, and may take a move in it."""

    def __init__(self, position: Position) -> None:
        super().__init__(position, lambda: self.position if self._can_move else None)
        self.position: Position = position
        self._can_move: bool = False

    def show_position(self, game: AnnotatedGame, position: Position, *, can_move: bool, animate: bool = True) -> None:
        self.position, self._can_move = position, can_move
        self.board.show_position(position, position.legal_moves() if can_move else (), animate=animate)
        self.column.show_cards(position, game.name_of)

    def flip(self) -> None:
        self.column.flip()
