"""Chess positions measured in bulk by the kernel. Import it only after `kernel/measure.py` has been loaded."""

from collections.abc import Sequence

import chess
import numpy as np

from engines.chess.kernel.measure import Amounts, measure
from engines.chess.kernel.searcher import ChessSearcher
from engines.chess.kernel.state import FIRST_SLOT
from engines.chess.rules import ChessPosition
from engines.chess.terms import TERMS
from engines.evaluation.measuring import BulkMeasurer, Totals
from engines.position import Move, Position

_SQUARE_BITS = dict(zip(chess.SQUARE_NAMES, chess.BB_SQUARES, strict=True))


class ChessMeasurer(BulkMeasurer):
    terms = TERMS

    def __init__(self) -> None:
        self._searcher = ChessSearcher()

    def is_quiet(self, position: Position, move: Move) -> bool:
        board = _board_of(position)
        may_be_tactical = len(move) > 4 or _SQUARE_BITS[move[2:4]] & board.occupied or board.ep_square is not None
        return super().is_quiet(position, move) if may_be_tactical else not position.in_check()

    def measure(self, positions: Sequence[Position]) -> dict[str, Totals]:
        boards = np.array([_words_of(_board_of(position)) for position in positions], np.uint64)
        amounts = np.zeros(len(positions), Amounts.dtype)
        if positions:
            measure(self._searcher.state, self._searcher.root, boards.ctypes.data, amounts[0], len(positions))
        by_term = np.split(amounts["by_slot"], list(FIRST_SLOT.values())[1:], axis=1)
        return dict(zip(FIRST_SLOT, by_term, strict=True))


def _board_of(position: Position) -> chess.Board:
    assert isinstance(position, ChessPosition)
    return position.shared_board


def _words_of(board: chess.Board) -> tuple[int, ...]:
    black, side = board.occupied_co[chess.BLACK], board.turn == chess.BLACK
    return board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings, black, side
