"""Alpha-beta with null windows after the first move."""

from engines.intrinsics import load_shared, lowest_square, popcount, read_clock, without_lowest
from engines.jit import inline, kernel
from engines.reversi.kernel import table
from engines.reversi.kernel.evaluate import CORNERS, evaluate, final_value
from engines.reversi.kernel.moves import flipped_by, legal_squares
from engines.reversi.kernel.state import NO_SQUARE, PASS_SQUARE, Search
from engines.score import INFINITY

_NODES_BETWEEN_CLOCK_READS = 512
_MIN_TABLE_DEPTH = 2
_MIN_DEPTH_TO_ORDER_BY_EVALUATION = 3


@inline
def _enter_node(search: Search) -> bool:
    """Count a node, unless the allowance is spent."""
    if search.nodes >= search.node_limit or (
        search.nodes % _NODES_BETWEEN_CLOCK_READS == 0
        and (load_shared(search.stop_address) or read_clock(search.clock_address) >= search.deadline)
    ):
        search.stopped = 1
        return False
    search.nodes += 1
    return True


@inline
def _settles(search: Search, entry: int, depth: int, beta: int) -> bool:
    """Whether a table entry answers the null window below `beta`."""
    stored_depth = table.depth_of(search, entry)
    needed = table.LOWER_BOUND if table.value_of(search, entry) >= beta else table.UPPER_BOUND
    deep_enough = stored_depth == depth or (search.selective != 0 and stored_depth > depth)
    return deep_enough and table.bounds_of(search, entry) & needed != 0


@kernel
def _list_candidates(search: Search, ply: int, mover: int, opponent: int, moves: int, depth: int, hint: int) -> None:
    """The table's move comes first, then those that look best and leave the fewest replies."""
    for index in range(popcount(moves)):
        square = lowest_square(moves)
        moves = without_lowest(moves)
        priority = CORNERS >> square & 1
        if square == hint:
            priority = 2 * INFINITY
        elif depth > 1:
            flipped = flipped_by(mover, opponent, square)
            next_mover, next_opponent = opponent ^ flipped, mover | flipped | 1 << square
            replies = legal_squares(next_mover, next_opponent)
            priority = 100 * (priority - popcount(replies) - popcount(replies & CORNERS))
            if depth >= _MIN_DEPTH_TO_ORDER_BY_EVALUATION:
                priority -= evaluate(search, next_mover, next_opponent)
        search.candidates[ply, index] = priority * 64 + square


@inline
def _take_best_candidate(search: Search, ply: int, left: int) -> int:
    best = 0
    for index in range(1, left):
        if search.candidates[ply, index] > search.candidates[ply, best]:
            best = index
    square: int = search.candidates[ply, best] & 63
    search.candidates[ply, best] = search.candidates[ply, left - 1]
    return square


@inline
def _extend_line(search: Search, ply: int, square: int) -> None:
    search.lines[ply, 0] = square
    for index in range(search.line_lengths[ply + 1]):
        search.lines[ply, index + 1] = search.lines[ply + 1, index]
    search.line_lengths[ply] = search.line_lengths[ply + 1] + 1


@kernel
def alpha_beta(search: Search, ply: int, mover: int, opponent: int, depth: int, alpha: int, beta: int) -> int:
    """The value if it lies inside the window, else a bound beyond it. Meaningless once `search.stopped`."""
    search.line_lengths[ply] = 0
    if not _enter_node(search):
        return 0
    if depth == 0:
        return evaluate(search, mover, opponent)
    moves = legal_squares(mover, opponent)
    if moves == 0:
        if legal_squares(opponent, mover) == 0:
            return final_value(mover, opponent)
        value = -alpha_beta(search, ply + 1, opponent, mover, depth, -beta, -alpha)
        _extend_line(search, ply, PASS_SQUARE)
        return value

    excluded = search.excluded_at_root if ply == 0 else 0
    moves &= ~excluded
    best_square = NO_SQUARE
    if depth >= _MIN_TABLE_DEPTH:
        search.table_probes += 1
        entry = table.find(search, mover, opponent)
        if entry != table.ABSENT:
            search.table_hits += 1
            best_square = table.square_of(search, entry)
            # A wider window is searched anyway, so that the principal variation comes out whole.
            if beta == alpha + 1 and _settles(search, entry, depth, beta):
                return table.value_of(search, entry)

    _list_candidates(search, ply, mover, opponent, moves, depth, best_square)
    count, best, floor = popcount(moves), -INFINITY, alpha
    for tried in range(count):
        square = _take_best_candidate(search, ply, count - tried)
        flipped = flipped_by(mover, opponent, square)
        next_mover, next_opponent = opponent ^ flipped, mover | flipped | 1 << square
        ceiling = floor + 1 if tried and depth > 1 else beta
        value = -alpha_beta(search, ply + 1, next_mover, next_opponent, depth - 1, -ceiling, -floor)
        if ceiling <= value < beta and not search.stopped:
            value = -alpha_beta(search, ply + 1, next_mover, next_opponent, depth - 1, -beta, -floor)
        if search.stopped:
            return 0
        best = max(best, value)
        if value > floor:
            floor, best_square = value, square
            if value >= beta:
                search.cutoffs += 1
                search.first_move_cutoffs += tried == 0
                break
            _extend_line(search, ply, square)

    if depth >= _MIN_TABLE_DEPTH and not excluded:
        bounds = (table.LOWER_BOUND if best > alpha else 0) | (table.UPPER_BOUND if best < beta else 0)
        table.remember(search, mover, opponent, depth, best, bounds, best_square)
    return best
