"""Principal variation search.

Numba cannot cache functions that call each other, so each recursive call stands in `alpha_beta` itself. The
decisions between the calls are named steps, here and in `selectivity.py`.
"""

from engines.chess.kernel import selectivity, table
from engines.chess.kernel.attacks import attacked_by
from engines.chess.kernel.board import is_drawn, make_move, make_null_move
from engines.chess.kernel.correction import note_error
from engines.chess.kernel.exchange import wins_at_least
from engines.chess.kernel.history import note_cutoff, note_no_answer, note_static_gain
from engines.chess.kernel.moves import is_noisy
from engines.chess.kernel.ordering import is_past_good_captures, next_move, start_moves
from engines.chess.kernel.quiescence import enter_node, quiesce, value_without_moves
from engines.chess.kernel.state import FIFTY_MOVES, MAX_PLY, NO_MOVE, Node, Search
from engines.score import INFINITY, MATE, WON
from engines.search.compiling.intrinsics import neighbour
from engines.search.compiling.jit import inline, kernel


@inline
def _table_settles(search: Search, node: Node, depth: int, beta: int) -> bool:
    """Whether the stored value answers the null window below `beta`."""
    if search.selective:
        usable = node.stored_depth >= depth and node.clock < FIFTY_MOVES - 10
    else:
        usable = node.stored_depth == depth and node.clock == 0
    return usable and table.bound_reaches(node, beta)


@inline
def _is_left_out(search: Search, node: Node, move: int) -> bool:
    if node.ply == 0:
        for index in range(search.excluded_count):
            if search.excluded[index] == move:
                return True
    return move == node.skipped


@inline
def _play_capture_that_reaches(search: Search, node: Node, bar: int) -> bool:
    """Make the next capture that is worth `bar` when the exchanges are over, if there is one."""
    child = neighbour(node, 1)
    while True:
        move = next_move(search, node)
        if move == NO_MOVE or is_past_good_captures(node):
            return False
        if wins_at_least(search, node, move, bar - node.static):
            make_move(search, node, move)
            child.expects_cutoff, child.double_extensions = not node.expects_cutoff, node.double_extensions
            if -quiesce(search, child, -bar, 1 - bar) >= bar:
                return True


@inline
def _extend_line(search: Search, node: Node, move: int, value: int) -> None:
    child = neighbour(node, 1)
    node.line[0], node.line_length = move, child.line_length + 1
    for index in range(child.line_length):
        node.line[index + 1] = child.line[index]
    if node.ply == 0:
        search.best_root_move, search.best_root_value, search.best_root_length = move, value, node.line_length


@inline
def _conclude(search: Search, node: Node, depth: int, value: int, beta: int, best_move: int) -> None:
    """Keep what a finished node has shown. `best_move` is the one that raised alpha, if any did."""
    if value >= beta:
        note_cutoff(search, node, best_move, depth)
    elif not best_move and not node.skipped:
        note_no_answer(search, node, depth)
    if node.skipped or (node.ply == 0 and search.excluded_count):
        return
    bounds = table.LOWER_BOUND if value >= beta else table.EXACT if best_move else table.UPPER_BOUND
    if not search.selective:
        # After a reversible move, the value may hang on the way here.
        bounds = 0 if node.clock else bounds
    elif not node.checkers and not (best_move and is_noisy(node, best_move)):
        note_error(search, node, depth, value, bounds)
    table.remember(search, node, depth, value, bounds, best_move)


@kernel
def alpha_beta(search: Search, node: Node, depth: int, alpha: int, beta: int) -> int:
    """The value if it lies inside the window, else a bound beyond it. Meaningless once `search.stopped`."""
    if depth <= 0 or node.ply >= MAX_PLY:
        return quiesce(search, node, alpha, beta)
    if not enter_node(search, node) or is_drawn(search, node):
        return 0
    on_main_line, child = beta > alpha + 1, neighbour(node, 1)
    if node.ply:
        # No mate from here can be quicker than one that is already known.
        alpha, beta = max(alpha, node.ply - MATE), min(beta, MATE - node.ply)
        if alpha >= beta:
            return alpha

    hint_extension = 0
    if not node.skipped:
        table.look_up(search, node)
        node.was_on_main_line |= on_main_line
        # The main line is searched anyway, so that it comes out whole.
        if not on_main_line and _table_settles(search, node, depth, beta):
            return node.stored_value
        if node.ply == 0 and search.root_hint:
            node.hint = search.root_hint
        child.killer = child.older_killer = NO_MOVE
        child.sibling_cutoffs = 0

    if search.selective and not node.skipped:
        selectivity.take_stock(search, node)
        note_static_gain(search, node)
        depth += selectivity.hindsight(search, node)
        child.reduction = 0
        if not on_main_line and not node.checkers and abs(beta) < WON:
            if selectivity.is_far_ahead(search, node, depth, beta):
                return (selectivity.best_guess(node) + beta) // 2
            if selectivity.may_pass(search, node, depth, beta):
                make_null_move(search, node)
                child.expects_cutoff, child.double_extensions = not node.expects_cutoff, node.double_extensions
                brief_depth = selectivity.depth_after_pass(search, node, depth, beta)
                value = -alpha_beta(search, child, brief_depth, -beta, -alpha)
                if value >= beta or search.stopped:
                    return value if value < WON else beta
            bar, brief_depth = beta + search.probcut_margin, depth - selectivity.PROBCUT_PLIES_SAVED
            if selectivity.may_cut_by_capture(search, node, depth, bar):
                start_moves(node, False)
                while _play_capture_that_reaches(search, node, bar):
                    value = -alpha_beta(search, child, brief_depth - 1, -bar, 1 - bar)
                    if search.stopped:
                        return 0
                    if value >= bar:
                        table.remember(search, node, brief_depth, value, table.LOWER_BOUND, child.last_move)
                        return value
        if not node.hint and depth >= search.unhinted_depth and node.ply and (on_main_line or node.expects_cutoff):
            depth -= 1  # a cheaper search now leaves a hint for the next
        if selectivity.may_be_singular(search, node, depth):
            bar, node.skipped = node.stored_value - search.singular_margin * depth // 16, node.hint
            others = alpha_beta(search, node, (depth - 1) // 2, bar - 1, bar)
            node.skipped, node.line_length = NO_MOVE, 0
            if others >= bar >= beta and not on_main_line:
                return bar  # two moves refute this node
            hint_extension = selectivity.hint_extension(search, node, bar - others, beta, on_main_line)

    best, best_move, seen = -INFINITY, NO_MOVE, 0
    node.failure_count = 0
    start_moves(node, True)
    if search.heeds_threats:
        node.threats = attacked_by(search, node, node.side ^ 1)
    while True:
        move = next_move(search, node)
        if move == NO_MOVE:
            break
        if _is_left_out(search, node, move):
            continue
        seen += 1
        may_prune = search.selective != 0 and selectivity.may_prune(node, best, alpha, on_main_line)
        if may_prune and selectivity.is_futile(search, node, move, depth, seen, alpha):
            continue
        table.fetch_early(search, node, move)
        make_move(search, node, move)
        next_depth, reduction = depth - 1, 0
        if search.selective:
            extension = hint_extension if move == node.hint else 0
            next_depth += extension or int(selectivity.extends_check(search, node, move))
            child.double_extensions = node.double_extensions + (extension == 2)
            if seen > 1:
                reduction = selectivity.late_move_reduction(search, node, move, depth, seen, on_main_line)

        # Later moves are only shown to be no better: briefly, then at full depth, and last in the whole window.
        value = alpha + 1
        if reduction:
            child.expects_cutoff, child.reduction = True, reduction
            value = -alpha_beta(search, child, next_depth - reduction, -alpha - 1, -alpha)
            child.reduction = 0
            if value > alpha:
                next_depth += selectivity.second_look_extension(search, value - best, reduction)
        if value > alpha and (seen > 1 or not on_main_line):
            child.expects_cutoff = not node.expects_cutoff
            value = -alpha_beta(search, child, next_depth, -alpha - 1, -alpha)
        if value > alpha and on_main_line:
            child.expects_cutoff = False
            value = -alpha_beta(search, child, next_depth, -beta, -alpha)
        if search.stopped:
            return 0

        best = max(best, value)
        if value > alpha:
            alpha, best_move = value, move
            if on_main_line:
                _extend_line(search, node, move, value)
            if value >= beta:
                break
        else:
            node.failures[node.failure_count] = move
            node.failure_count += 1

    if not seen:
        return alpha if node.skipped else value_without_moves(node)
    _conclude(search, node, depth, best, beta, best_move)
    return best
