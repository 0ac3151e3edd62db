"""Chess behind the Game interface."""

from types import MappingProxyType

import chess

from engines.chess.formats import parse_position
from engines.chess.rules import BLACK, WHITE, ChessPosition
from engines.chess.terms import VOCABULARY
from engines.evaluation import Vocabulary
from engines.game import Game, Position


class Chess(Game):
    name = "chess"
    title = "Chess"
    side_names = MappingProxyType({WHITE: "White", BLACK: "Black"})
    unit = "pawns"
    decisive_lead = 3.0
    typical_plies = 100
    default_evaluation = "classic"
    greedy_evaluation = "material"

    def start(self, text: str | None = None) -> Position:
        return parse_position(text or "")

    @property
    def vocabulary(self) -> Vocabulary:
        return VOCABULARY

    def perft(self, position: Position, depth: int) -> int:
        """As all published chess counts: a mate short of `depth` is no leaf, and draws by rule play on."""
        assert isinstance(position, ChessPosition)
        return _count_leaves(position.board, depth)


def _count_leaves(board: chess.Board, depth: int) -> int:
    if depth <= 1:
        return board.legal_moves.count() if depth else 1
    leaves = 0
    for move in board.legal_moves:
        board.push(move)
        leaves += _count_leaves(board, depth - 1)
        board.pop()
    return leaves


GAME = Chess()
