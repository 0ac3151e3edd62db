"""The terms of `engines/reversi/terms.py`, summed with weights that are read at run time."""

from engines.evaluation import WEIGHT_SCALE
from engines.intrinsics import lowest_square, popcount, shift_right, without_lowest
from engines.jit import inline, kernel, signed
from engines.reversi import bitboards
from engines.reversi.kernel import state
from engines.reversi.kernel.moves import legal_squares
from engines.reversi.kernel.state import Search
from engines.reversi.terms import VOCABULARY
from engines.score import HUNDREDTHS, WON

CORNERS = signed(bitboards.CORNERS)
_NOT_COLUMN_A = signed(bitboards.NOT_COLUMN_A)
_BOTTOM_ROW, _RIGHT_COLUMN = signed(bitboards.BOTTOM_ROW), signed(bitboards.RIGHT_COLUMN)
_DIVISOR = VOCABULARY.stages_per_phase * WEIGHT_SCALE // HUNDREDTHS


@inline
def neighbours(bits: int) -> int:
    wide = bits | bits << 1 & _NOT_COLUMN_A | shift_right(bits, 1) & bitboards.NOT_COLUMN_H
    return wide | wide << 8 | shift_right(wide, 8)


@inline
def _if_full(edge: int, occupied: int) -> int:
    return edge if occupied & edge == edge else 0


@inline
def _count_stable_edge_discs(own: int, full_edges: int) -> int:
    stable = own & (CORNERS | full_edges)
    in_rows = own & (bitboards.TOP_ROW | _BOTTOM_ROW) & bitboards.INNER_COLUMNS
    in_columns = own & (bitboards.LEFT_COLUMN | _RIGHT_COLUMN)
    for _ in range(6):
        stable |= (stable << 1 | shift_right(stable, 1)) & in_rows | (stable << 8 | shift_right(stable, 8)) & in_columns
    return popcount(stable)


@inline
def _edge_stability(mover: int, opponent: int) -> int:
    occupied = mover | opponent
    if occupied & CORNERS == 0:
        return 0
    full = _if_full(bitboards.TOP_ROW, occupied) | _if_full(_BOTTOM_ROW, occupied)
    full |= _if_full(bitboards.LEFT_COLUMN, occupied) | _if_full(_RIGHT_COLUMN, occupied)
    return _count_stable_edge_discs(mover, full) - _count_stable_edge_discs(opponent, full)


@inline
def _lead_on(squares: int, mover: int, opponent: int) -> int:
    return popcount(mover & squares) - popcount(opponent & squares)


@inline
def _table_sum(search: Search, stage: int, discs: int) -> int:
    total = 0
    while discs:
        total += search.weights[stage, state.SQUARE_TABLE + lowest_square(discs)]
        discs = without_lowest(discs)
    return total


@inline
def final_value(mover: int, opponent: int) -> int:
    own, other = popcount(mover), popcount(opponent)
    if own == other:
        return 0
    value = WON + (64 - 2 * min(own, other)) * HUNDREDTHS
    return value if own > other else -value


@kernel
def evaluate(search: Search, mover: int, opponent: int) -> int:
    """The value of a leaf, which may be the end of the game."""
    own_moves, other_moves = legal_squares(mover, opponent), legal_squares(opponent, mover)
    if own_moves | other_moves == 0:
        return final_value(mover, opponent)
    empty = ~(mover | opponent)
    stage = max(0, 60 - popcount(empty))
    weights = search.weights[stage]
    beside_open_corner = neighbours(CORNERS & empty)
    total: int = (
        weights[state.DISC] * (popcount(mover) - popcount(opponent))
        + weights[state.MOBILITY] * (popcount(own_moves) - popcount(other_moves))
        + weights[state.POTENTIAL_MOBILITY] * _lead_on(empty, neighbours(opponent), neighbours(mover))
        + weights[state.FRONTIER] * _lead_on(neighbours(empty), mover, opponent)
        + weights[state.CORNER] * _lead_on(CORNERS, mover, opponent)
        + weights[state.X_SQUARE] * _lead_on(bitboards.X_SQUARES & beside_open_corner, mover, opponent)
        + weights[state.C_SQUARE] * _lead_on(bitboards.C_SQUARES & beside_open_corner, mover, opponent)
        + weights[state.STABLE_EDGE] * _edge_stability(mover, opponent)
        + weights[state.PARITY] * (2 * (popcount(empty) & 1) - 1)
    )
    if search.uses_square_table:
        total += _table_sum(search, stage, mover) - _table_sum(search, stage, opponent)
    return total // _DIVISOR if total >= 0 else -(-total // _DIVISOR)
