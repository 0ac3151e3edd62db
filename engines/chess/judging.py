"""Chess moves are judged by the win chance that they lose."""

from collections.abc import Sequence

from engines.chess.reasons import reason_against
from engines.chess.rules import ChessPosition
from engines.judging import PHASES, Calibration, ReviewScale
from engines.position import Move, Position

_LAST_OPENING_MOVE = 12
_MOST_ENDGAME_OFFICERS = 6
_FEWEST_OPENING_OFFICERS = 11


class ChessScale(ReviewScale):
    """How a review judges chess moves."""

    forced_win = "mate"
    nodes = 80_000
    first_look = 0.3
    # Fitted so that moves lose as much in all as with Stockfish at depth 16: see benchmarks/review_marks.py.
    calibration = Calibration(slope=2.1, halving_lead=8.0)
    explained_plies = 12

    def reason(self, position: Position, played: Sequence[Move], best: Sequence[Move], gap: float) -> str:
        assert isinstance(position, ChessPosition)
        return reason_against(position, played, best, gap)

    def phase(self, position: Position) -> str:
        assert isinstance(position, ChessPosition)
        board = position.shared_board
        officers = (board.occupied & ~board.pawns & ~board.kings).bit_count()
        if officers <= _MOST_ENDGAME_OFFICERS:
            return PHASES[2]
        is_opening = officers >= _FEWEST_OPENING_OFFICERS and position.move_number() <= _LAST_OPENING_MOVE
        return PHASES[0] if is_opening else PHASES[1]
