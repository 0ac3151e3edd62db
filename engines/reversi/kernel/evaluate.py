"""The terms of `terms.py` and `pattern_terms.py`, summed with weights that are read at run time."""

from engines.evaluation.linear import WEIGHT_SCALE
from engines.reversi import patterns
from engines.reversi.bitboards import STANDARD
from engines.reversi.kernel import state
from engines.reversi.kernel.indices import (
    FIRST_COUNT_LANE,
    ROW_BYTES,
    evenly_weighted_sum,
    quadrant_indices,
    weighted_sum,
    write_lane,
)
from engines.reversi.kernel.moves import legal_squares
from engines.reversi.kernel.network import network_amount
from engines.reversi.kernel.state import Search
from engines.reversi.tables import AMOUNTS_PER_DISC, STAGES_PER_KNOT
from engines.reversi.terms import VOCABULARY
from engines.score import HUNDREDTHS, WON
from engines.search.compiling.intrinsics import (
    call_address,
    divide_towards_zero,
    load_shared,
    lowest_square,
    popcount,
    shift_right,
    store,
    without_lowest,
)
from engines.search.compiling.jit import inline, routine, signed

CORNERS, _X_SQUARES, _C_SQUARES = signed(STANDARD.corners), STANDARD.x_squares, STANDARD.c_squares
_TOP_ROW, _BOTTOM_ROW = STANDARD.top_row, signed(STANDARD.bottom_row)
LEFT_COLUMN, _RIGHT_COLUMN, _INNER_COLUMNS = STANDARD.left_column, signed(STANDARD.right_column), STANDARD.inner_columns
_NOT_COLUMN_A, _NOT_COLUMN_H = ~LEFT_COLUMN, ~_RIGHT_COLUMN
QUADRANTS = tuple(map(signed, patterns.QUADRANTS))
DIVISOR = VOCABULARY.stages_per_phase * WEIGHT_SCALE * AMOUNTS_PER_DISC // HUNDREDTHS
_BYTES_PER_KNOT = 4 * patterns.TABLE_SIZE


@inline
def neighbours(bits: int) -> int:
    wide = bits | bits << 1 & _NOT_COLUMN_A | shift_right(bits, 1) & _NOT_COLUMN_H
    return wide | wide << 8 | shift_right(wide, 8)


@inline
def _if_full(edge: int, occupied: int) -> int:
    return edge if occupied & edge == edge else 0


@inline
def _count_stable_edge_discs(own: int, full_edges: int) -> int:
    stable = own & (CORNERS | full_edges)
    in_rows = own & (_TOP_ROW | _BOTTOM_ROW) & _INNER_COLUMNS
    in_columns = own & (LEFT_COLUMN | _RIGHT_COLUMN)
    for _ in range(6):
        stable |= (stable << 1 | shift_right(stable, 1)) & in_rows | (stable << 8 | shift_right(stable, 8)) & in_columns
    return popcount(stable)


@inline
def _edge_stability(mover: int, opponent: int) -> int:
    occupied = mover | opponent
    if occupied & CORNERS == 0:
        return 0
    full = _if_full(_TOP_ROW, occupied) | _if_full(_BOTTOM_ROW, occupied)
    full |= _if_full(LEFT_COLUMN, occupied) | _if_full(_RIGHT_COLUMN, occupied)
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
def final_margin(mover: int, opponent: int) -> int:
    """In discs. The empty squares go to the winner."""
    own, other = popcount(mover), popcount(opponent)
    return 64 - 2 * other if own > other else 2 * own - 64 if own < other else 0


@inline
def value_of_margin(margin: int) -> int:
    return margin * HUNDREDTHS + (WON if margin > 0 else -WON if margin < 0 else 0)


@inline
def estimate_of(value: int) -> int:
    """A search value on the scale of evaluations, even if it is that of a finished game."""
    return value - WON if value >= WON else value + WON if value <= -WON else value


@inline
def stage_of(mover: int, opponent: int) -> int:
    return max(0, popcount(mover | opponent) - 4)


@inline
def indices_at(search: Search, ply: int) -> int:
    return search.indices_address + ply * ROW_BYTES


@inline
def beside_open_corners(empty: int) -> int:
    return neighbours(CORNERS & empty) & ~CORNERS


@inline
def _count_pair(own: int, other: int) -> int:
    return min(popcount(own), patterns.COUNT_LIMIT) << 5 | min(popcount(other), patterns.COUNT_LIMIT)


@inline
def write_counts(row: int, mover: int, opponent: int, own_moves: int, other_moves: int) -> None:
    """The indices of `patterns.count_indices`."""
    empty = ~(mover | opponent)
    safe = ~beside_open_corners(empty)
    write_lane(row, FIRST_COUNT_LANE, _count_pair(own_moves, other_moves))
    write_lane(row, FIRST_COUNT_LANE + 1, _count_pair(own_moves & safe, other_moves & safe))
    write_lane(row, FIRST_COUNT_LANE + 2, _count_pair(own_moves & ~other_moves, other_moves & ~own_moves))
    write_lane(row, FIRST_COUNT_LANE + 3, _count_pair(neighbours(opponent) & empty, neighbours(mover) & empty))
    store(row, FIRST_COUNT_LANE // 4 + 1, quadrant_indices(empty, own_moves, other_moves))
    write_lane(row, FIRST_COUNT_LANE + 8, popcount(empty))


@routine
def _weighted_sum(row: int, tables: int, scales: int) -> int:
    """Kept apart, so that the usual path does not carry its code."""
    return weighted_sum(row, tables, scales)


@routine
def _plain_terms(search: Search, mover: int, opponent: int, own_moves: int, other_moves: int) -> int:
    empty, stage = ~(mover | opponent), stage_of(mover, opponent)
    weights = search.weights[stage]
    beside_open_corner = neighbours(CORNERS & empty)
    total: int = (
        weights[state.DISC] * (popcount(mover) - popcount(opponent))
        + weights[state.MOBILITY] * (popcount(own_moves) - popcount(other_moves))
        + weights[state.POTENTIAL_MOBILITY] * _lead_on(empty, neighbours(opponent), neighbours(mover))
        + weights[state.FRONTIER] * _lead_on(neighbours(empty), mover, opponent)
        + weights[state.CORNER] * _lead_on(CORNERS, mover, opponent)
        + weights[state.X_SQUARE] * _lead_on(_X_SQUARES & beside_open_corner, mover, opponent)
        + weights[state.C_SQUARE] * _lead_on(_C_SQUARES & beside_open_corner, mover, opponent)
        + weights[state.STABLE_EDGE] * _edge_stability(mover, opponent)
        + weights[state.PARITY] * (2 * (popcount(empty) & 1) - 1)
    )
    if search.uses_square_table:
        total += _table_sum(search, stage, mover) - _table_sum(search, stage, opponent)
    return total


@inline
def _with_own_terms(search: Search, total: int, mover: int, opponent: int, own_moves: int, other_moves: int) -> int:
    block, stage, empty = search.terms_block, stage_of(mover, opponent), ~(mover | opponent)
    value = call_address(search.terms_function, (block, total, stage, mover, opponent, empty, own_moves, other_moves))
    if load_shared(block):  # a term has failed
        search.node_limit = search.next_check = 0
    return value


@inline
def _value(search: Search, ply: int, mover: int, opponent: int, network_address: int) -> int:
    own_moves, other_moves = legal_squares(mover, opponent), legal_squares(opponent, mover)
    if own_moves | other_moves == 0:
        return value_of_margin(final_margin(mover, opponent))
    total = 0
    if search.patterns_address:
        row, stage = indices_at(search, ply), stage_of(mover, opponent)
        tables = search.patterns_address + stage // STAGES_PER_KNOT * _BYTES_PER_KNOT
        scales = search.scales_address + stage * 8 * state.SCALES_PER_STAGE
        write_counts(row, mover, opponent, own_moves, other_moves)
        total = (
            evenly_weighted_sum(row, tables, scales) if search.scales_are_even else _weighted_sum(row, tables, scales)
        )
        if network_address:
            total += search.network_scales[stage] * network_amount(row, network_address, stage)
    if search.uses_plain_terms:
        total += _plain_terms(search, mover, opponent, own_moves, other_moves)
    if search.terms_function:
        return _with_own_terms(search, total, mover, opponent, own_moves, other_moves)
    return divide_towards_zero(total, DIVISOR)


@routine
def evaluate(search: Search, ply: int, mover: int, opponent: int) -> int:
    """The value of a leaf, which may be the end of the game. Its pattern indices are in the row of `ply`."""
    return _value(search, ply, mover, opponent, search.network_address)


@routine
def evaluate_quickly(search: Search, ply: int, mover: int, opponent: int) -> int:
    """The same without the network, which takes most of the time."""
    return _value(search, ply, mover, opponent, 0)
