"""Past the horizon, captures are played out, so that no position is judged in the middle of an exchange."""

from engines.chess.kernel import table
from engines.chess.kernel.board import is_drawn, make_move
from engines.chess.kernel.correction import assess
from engines.chess.kernel.evaluate import evaluate
from engines.chess.kernel.exchange import wins_at_least, worth_of
from engines.chess.kernel.moves import flag_of, gives_direct_check, list_moves, target_of
from engines.chess.kernel.ordering import is_past_good_captures, next_move, start_moves
from engines.chess.kernel.selectivity import best_guess
from engines.chess.kernel.state import MAX_PLY, NO_MOVE, Node, Search
from engines.score import MATE, WON
from engines.search.compiling.intrinsics import neighbour
from engines.search.compiling.jit import inline, kernel
from engines.search.compiling.limits import count_node

_NODES_BETWEEN_CLOCK_READS = 512


@inline
def enter_node(search: Search, node: Node) -> bool:
    """Count a node, unless the allowance is spent."""
    node.line_length = 0
    return count_node(search, _NODES_BETWEEN_CLOCK_READS)


@inline
def value_without_moves(node: Node) -> int:
    return node.ply - MATE if node.checkers else 0


@inline
def _falls_short(search: Search, node: Node, move: int, alpha: int) -> bool:
    """Whether a plain capture wins too little to matter."""
    needed = alpha - node.static - search.capture_margin
    if needed <= 0 or flag_of(move) or gives_direct_check(search, node, move):
        return False
    return worth_of(node.kinds[target_of(move)]) < needed or not wins_at_least(search, node, move, 1)


@inline
def _is_idle(search: Search, node: Node, move: int) -> bool:
    """Whether a capture neither takes back, promotes nor checks."""
    return not (target_of(move) == target_of(node.last_move) or flag_of(move) or gives_direct_check(search, node, move))


@kernel
def quiesce(search: Search, node: Node, alpha: int, beta: int) -> int:
    """The mover may stand on the static value or capture. In check it must move."""
    if not enter_node(search, node) or is_drawn(search, node):
        return 0
    if not search.selective or node.ply >= MAX_PLY:
        return evaluate(search, node) if list_moves(search, node) else value_without_moves(node)

    table.look_up(search, node)
    if beta == alpha + 1 and table.bound_reaches(node, beta):
        return node.stored_value
    best, best_move = node.ply - MATE, NO_MOVE
    if not node.checkers:
        assess(search, node)
        best = best_guess(node)
        if best >= beta:
            if not node.stored_bounds:
                table.remember(search, node, 0, best, table.LOWER_BOUND, NO_MOVE)
            return best

    child, tried = neighbour(node, 1), 0
    start_moves(node, node.checkers != 0)
    while True:
        move = next_move(search, node)
        if move == NO_MOVE:
            break
        if is_past_good_captures(node) and best > -WON:
            break
        if not node.checkers and _falls_short(search, node, move, max(alpha, best)):
            continue
        tried += 1
        if tried > search.capture_count and best > -WON and _is_idle(search, node, move):
            continue
        table.fetch_early(search, node, move)
        make_move(search, node, move)
        value = -quiesce(search, child, -beta, -max(alpha, best))
        if search.stopped:
            return 0
        if value > best:
            best, best_move = value, move if value > alpha else NO_MOVE
            if value >= beta:
                break
    table.remember(search, node, 0, best, table.LOWER_BOUND if best >= beta else table.UPPER_BOUND, best_move)
    return best
