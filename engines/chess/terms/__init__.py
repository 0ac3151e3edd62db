"""What chess evaluations measure. `kernel/evaluate.py` measures the same, and a property test keeps the two equal."""

import chess

from engines.chess.rules import ChessPosition
from engines.chess.terms import balance, endings, kings, pawns, pieces, restraint
from engines.chess.terms.bitboards import BITBOARDS
from engines.evaluation.terms import Term, Vocabulary

LAST_STAGE = 24


def stage(position: ChessPosition) -> int:
    board = position.shared_board
    minors = (board.knights | board.bishops).bit_count()
    return max(0, LAST_STAGE - minors - 2 * board.rooks.bit_count() - 4 * board.queens.bit_count())


TERMS: tuple[Term, ...] = (*pieces.TERMS, *pawns.TERMS, *kings.TERMS, *restraint.TERMS, *balance.TERMS, *endings.TERMS)

VOCABULARY = Vocabulary(
    terms=TERMS,
    phases=("middle", "end"),
    stage=stage,
    stages_per_phase=LAST_STAGE,
    squares=tuple(chess.SQUARE_NAMES),
    table_rows=tuple(tuple(range(rank, rank + 8)) for rank in range(56, -1, -8)),
    bitboards=BITBOARDS,
)
