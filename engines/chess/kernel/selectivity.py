"""Where the search looks less deeply, or more. With `selective=off` none of this applies.

The margins and thresholds are in `engines/chess/parameters.py`.
"""

from engines.chess.kernel.correction import assess
from engines.chess.kernel.exchange import wins_at_least
from engines.chess.kernel.history import MAX_MERIT, quiet_merit
from engines.chess.kernel.moves import gives_direct_check, is_noisy
from engines.chess.kernel.ordering import is_past_good_captures
from engines.chess.kernel.state import KING, PAWN, Node, Search
from engines.chess.kernel.table import LOWER_BOUND, bound_reaches
from engines.score import INFINITY, WON
from engines.search.compiling.intrinsics import neighbour
from engines.search.compiling.jit import inline

_MAX_DOUBLE_EXTENSIONS = 5
_FIRST_REDUCED_ROOT_DEPTH = 6
_FIRST_PROBCUT_DEPTH, PROBCUT_PLIES_SAVED = 5, 3
_SLIGHT_GAIN, _MATERIAL_LOSS = 8, 150


@inline
def take_stock(search: Search, node: Node) -> None:
    """Find the static value, and whether it has risen since this side's last move."""
    if node.checkers:
        node.static, node.improving = -INFINITY, False
    else:
        assess(search, node)
        node.improving = node.static > neighbour(node, -2).static


@inline
def best_guess(node: Node) -> int:
    """The static value, or an earlier search's where that is known to be nearer the truth."""
    return node.stored_value if bound_reaches(node, node.static) and abs(node.stored_value) < WON else node.static


@inline
def is_far_ahead(search: Search, node: Node, depth: int, beta: int) -> bool:
    """Reverse futility: the few plies left will not lose so large a surplus."""
    margin = search.surplus_per_ply * (depth - node.improving)
    return depth <= search.surplus_depth and best_guess(node) - margin >= beta


@inline
def may_cut_by_capture(search: Search, node: Node, depth: int, bar: int) -> bool:
    """ProbCut: whether to look for a capture that clears `bar` in a short search."""
    is_known_to_fail = node.stored_depth >= depth - PROBCUT_PLIES_SAVED and node.stored_value < bar
    return search.probcut_margin != 0 and depth >= _FIRST_PROBCUT_DEPTH and not is_known_to_fail


@inline
def hindsight(search: Search, node: Node) -> int:
    """A ply for a move that was much reduced, and has then raised its maker's static value."""
    parent = neighbour(node, -1)
    is_comparable = not (node.checkers or parent.checkers)
    return int(0 < search.hindsight_depth <= node.reduction and is_comparable and node.static + parent.static < 0)


@inline
def may_pass(search: Search, node: Node, depth: int, beta: int) -> bool:
    """Null move: a position that holds even after a pass needs no full search. With only pawns, zugzwang is rife."""
    officers = node.sides[node.side & 1] & ~(node.pieces[PAWN] | node.pieces[KING])
    return depth >= search.null_move_depth and node.arrival != 0 and officers != 0 and best_guess(node) >= beta


@inline
def depth_after_pass(search: Search, node: Node, depth: int, beta: int) -> int:
    return depth - search.null_move_reduction - depth // 4 - min(2, (best_guess(node) - beta) // search.null_move_lead)


@inline
def may_be_singular(search: Search, node: Node, depth: int) -> bool:
    """Whether to test if the table's move is the only good one, which earns it another ply."""
    return (
        depth >= search.singular_depth
        and 0 < node.ply < 2 * search.root_depth
        and node.hint != 0
        and node.stored_bounds & LOWER_BOUND != 0
        and node.stored_depth >= depth - 3
        and abs(node.stored_value) < WON
    )


@inline
def hint_extension(search: Search, node: Node, lead: int, beta: int, on_main_line: bool) -> int:
    """Plies to add for the table's move, when the other moves fell short of their bar by `lead`."""
    if lead <= 0:
        return -1 if node.stored_value >= beta or node.expects_cutoff else 0
    stands_far_out = lead > search.double_extension_margin and not on_main_line
    return 2 if stands_far_out and node.double_extensions < _MAX_DOUBLE_EXTENSIONS else 1


@inline
def _reduction_by_count(search: Search, depth: int, seen: int) -> int:
    return int(search.reductions[min(depth, 63) & 63, min(seen, 63) & 63])


@inline
def may_prune(node: Node, best: int, alpha: int, on_main_line: bool) -> bool:
    """Not while every move so far is mated, or on the main line loses material: the one defence may come last."""
    is_desperate = on_main_line and best < node.static - _MATERIAL_LOSS
    return node.ply > 0 and best > -WON and alpha < WON and not is_desperate


@inline
def is_futile(search: Search, node: Node, move: int, depth: int, seen: int, alpha: int) -> bool:
    """Whether a move is too late in the order, too quiet or too costly to be worth a search."""
    if gives_direct_check(search, node, move) and (depth > 1 or wins_at_least(search, node, move, 0)):
        return False  # mating attacks are made of checks that look quiet or costly
    if is_noisy(node, move):
        losing = depth <= 6 and is_past_good_captures(node)
        return losing and not wins_at_least(search, node, move, -search.capture_loss_per_ply * depth)
    if not node.checkers:
        if seen > (search.late_move_count + depth * depth) >> (1 - node.improving):
            node.wants_quiet_moves = False
            return True
        if depth <= 3 and quiet_merit(search, node, move) < -search.poor_history_per_ply * depth:
            return True
    likely_depth = max(0, depth - _reduction_by_count(search, depth, seen) // 100)
    if likely_depth > search.futility_depth:
        return False
    if not node.checkers and node.static + search.futility_base + search.futility_per_ply * likely_depth <= alpha:
        node.wants_quiet_moves = False
        return True
    return not wins_at_least(search, node, move, -search.quiet_loss_per_ply * likely_depth * likely_depth)


@inline
def extends_check(search: Search, node: Node, move: int) -> bool:
    """A check that does not give the piece away is followed a ply further. The move has been made."""
    is_check = search.check_extension != 0 and neighbour(node, 1).checkers != 0
    return is_check and node.ply < search.root_depth and wins_at_least(search, node, move, 0)


@inline
def late_move_reduction(search: Search, node: Node, move: int, depth: int, seen: int, on_main_line: bool) -> int:
    """The plies by which to shorten the first look at a move that has been made."""
    # A shallow search is cheap, and is expected to see a quiet first move's point.
    if depth < (3 if node.ply else _FIRST_REDUCED_ROOT_DEPTH) or not is_past_good_captures(node):
        return 0
    hundredths = _reduction_by_count(search, depth, seen) - search.relief_main_line * on_main_line
    hundredths -= search.relief_former_line * node.was_on_main_line
    hundredths += search.reduction_expecting_cutoff * node.expects_cutoff
    hundredths += search.reduction_not_improving * (1 - node.improving)
    hundredths += search.reduction_often_refuted * (neighbour(node, 1).sibling_cutoffs > 3)
    if neighbour(node, 1).checkers:
        hundredths -= search.relief_check
    if is_noisy(node, move) or move == node.killer or move == node.older_killer:
        hundredths -= search.relief_killer
    if not is_noisy(node, move):
        hundredths += search.reduction_noisy_hint * (node.hint != 0 and is_noisy(node, node.hint))
        hundredths -= quiet_merit(search, node, move) * search.relief_history // MAX_MERIT
    return max(0, min(depth - 2, hundredths // 100))


@inline
def second_look_extension(search: Search, gain: int, reduction: int) -> int:
    """A reduced move has beaten the best by `gain`. Much earns it a ply, and very little costs one."""
    return int(gain > search.surprise_margin) - int(gain < _SLIGHT_GAIN and reduction > 1)
