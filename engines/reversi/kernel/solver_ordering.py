"""The solver's order of moves: first those that should settle a node with the smallest tree."""

from engines.reversi.kernel import table
from engines.reversi.kernel.evaluate import CORNERS, beside_open_corners, estimate_of, evaluate_quickly, indices_at
from engines.reversi.kernel.indices import advance_indices
from engines.reversi.kernel.moves import flipped_by, legal_squares
from engines.reversi.kernel.search import alpha_beta
from engines.reversi.kernel.solver_table import UNDECIDED, bucket_of, known_bound, upper_bound
from engines.reversi.kernel.state import Search
from engines.score import HUNDREDTHS
from engines.search.compiling.intrinsics import lowest_square, popcount, prefetch, without_lowest
from engines.search.compiling.jit import inline, routine

_MIN_EMPTIES_TO_EVALUATE, _MIN_EMPTIES_TO_SEARCH, _EMPTIES_FOR_A_PLY = 12, 18, 4
_MOST_REPLIES_BEYOND_THE_FEWEST = 3

# In hundredths of a disc.
_COST_OF_A_REPLY, _WORTH_OF_A_CORNER, _WORTH_OF_PARITY = 300, 180, 120
_WINDOW, _NEAR_BETA, _LAST = 1000, 400, -20000


@inline
def _replies(mover: int, opponent: int, square: int) -> int:
    """How many the move allows. A corner counts twice."""
    flipped = flipped_by(mover, opponent, square)
    replies = legal_squares(opponent ^ flipped, mover | flipped | 1 << square)
    return popcount(replies) + popcount(replies & CORNERS)


@inline
def _rough_value(search: Search, ply: int, mover: int, opponent: int, beta: int, depth: int) -> int:
    if depth <= 0:
        return estimate_of(evaluate_quickly(search, ply, mover, opponent))
    search.is_ordering = 1
    value = alpha_beta(search, ply, mover, opponent, depth, beta * HUNDREDTHS - _WINDOW, beta * HUNDREDTHS + _WINDOW)
    search.is_ordering = 0
    return estimate_of(value)


@routine
def _list_by_value(search: Search, ply: int, mover: int, opponent: int, moves: int, beta: int, empties: int) -> int:
    """The larger the tree that a wrong choice would cost, the deeper it looks."""
    candidates, count, fewest = search.candidates[ply], popcount(moves), 64
    for index in range(count):
        square = lowest_square(moves)
        moves = without_lowest(moves)
        replies = _replies(mover, opponent, square)
        candidates[index], fewest = replies * 64 + square, min(fewest, replies)
    depth = (empties - _MIN_EMPTIES_TO_SEARCH) // _EMPTIES_FOR_A_PLY + 1
    for index in range(count):
        square, replies, worth = candidates[index] & 63, candidates[index] >> 6, _LAST
        if depth > 0 or replies <= fewest + _MOST_REPLIES_BEYOND_THE_FEWEST:
            flipped = flipped_by(mover, opponent, square)
            next_mover, next_opponent = opponent ^ flipped, mover | flipped | 1 << square
            bucket = bucket_of(search, next_mover, next_opponent, empties - 1)
            prefetch(bucket, 0)
            advance_indices(indices_at(search, ply), square, flipped)
            lead = -_rough_value(search, ply + 1, next_mover, next_opponent, 1 - beta, depth) - beta * HUNDREDTHS
            worth = lead + max(-_NEAR_BETA, min(_NEAR_BETA, lead))  # it matters most whether the move reaches beta
            facts = table.find(bucket, table.check_of(next_mover, next_opponent, table.ENDING))
            if upper_bound(facts) <= -beta and known_bound(search, facts, 1 - beta) != UNDECIDED:
                candidates[0] = square
                return -upper_bound(facts)
        candidates[index] = (worth - _COST_OF_A_REPLY * replies) * 64 + square
    return UNDECIDED


@inline
def list_candidates(search: Search, ply: int, mover: int, opponent: int, moves: int, beta: int, odd: int) -> int:
    """Returns UNDECIDED, or a bound if the table has a move that settles the node. That move is listed first."""
    empty = ~(mover | opponent)
    if popcount(empty) >= _MIN_EMPTIES_TO_EVALUATE:
        return _list_by_value(search, ply, mover, opponent, moves, beta, popcount(empty))
    risky = beside_open_corners(empty)
    for index in range(popcount(moves)):
        square = lowest_square(moves)
        moves = without_lowest(moves)
        priority = _WORTH_OF_PARITY * (odd >> square & 1) - _COST_OF_A_REPLY * _replies(mover, opponent, square)
        priority += _WORTH_OF_A_CORNER * ((CORNERS >> square & 1) - (risky >> square & 1))
        search.candidates[ply, index] = priority * 64 + square
    return UNDECIDED
