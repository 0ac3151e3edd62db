"""The compiled twin of `terms/restraint.py`."""

from engines.chess.kernel.attacks import bishop_attacks, distance, forward, king_square, occupied_squares, rook_attacks
from engines.chess.kernel.evaluate_pieces import weigh
from engines.chess.kernel.state import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK, WHITE, Node, Search, slot
from engines.chess.terms.restraint import HOME_CENTRES
from engines.search.compiling.intrinsics import lowest_square, popcount, without_lowest
from engines.search.compiling.jit import inline

_PINNED_PAWN, _PINNED_OFFICER = slot("restraint", "pinned_pawn"), slot("restraint", "pinned_officer")
_DISCOVERY, _CONTESTED = slot("restraint", "discovered_check"), slot("restraint", "contested_square")
_KNIGHT_AT_QUEEN, _SLIDER_AT_QUEEN = slot("restraint", "knight_at_queen"), slot("restraint", "slider_at_queen")
_SPACE, _PAWN_MOVE = slot("restraint", "space"), slot("restraint", "pawn_move")
_TO_OWN_KING = slot("king_distance", "knight_to_own") - KNIGHT
_TO_ENEMY_KING = slot("king_distance", "knight_to_enemy") - KNIGHT
_BLACK_CENTRE, _WHITE_CENTRE = HOME_CENTRES


@inline
def _lone_blockers(search: Search, node: Node, side: int) -> int:
    pieces, king, total = node.pieces, king_square(node, side ^ 1), 0
    diagonal, straight = pieces[BISHOP] | pieces[QUEEN], pieces[ROOK] | pieces[QUEEN]
    sliders = (search.bishop_rays[king] & diagonal | search.rook_rays[king] & straight) & node.sides[side]
    while sliders:
        blockers = search.between[king, lowest_square(sliders)] & occupied_squares(node)
        if popcount(blockers) == 1:
            if blockers & node.sides[side ^ 1]:
                total += weigh(search, _PINNED_PAWN if blockers & pieces[PAWN] else _PINNED_OFFICER, 1)
            else:
                total += weigh(search, _DISCOVERY, (blockers & pieces[PAWN]) == 0)
        sliders = without_lowest(sliders)
    return total


@inline
def _approaches_to_queen(search: Search, node: Node, side: int) -> int:
    queens = node.pieces[QUEEN] & node.sides[side ^ 1]
    if popcount(queens) != 1:
        return 0
    queen, occupied = lowest_square(queens), occupied_squares(node)
    safe = ~(node.sides[side] | search.attacks_of[side ^ 1, PAWN] | search.attacked_twice[side ^ 1])
    by_knights = search.knight_attacks[queen] & search.attacks_of[side, KNIGHT]
    by_sliders = bishop_attacks(search, queen, occupied) & search.attacks_of[side, BISHOP]
    by_sliders |= rook_attacks(search, queen, occupied) & search.attacks_of[side, ROOK]
    total = weigh(search, _KNIGHT_AT_QUEEN, popcount(by_knights & safe))
    return total + weigh(search, _SLIDER_AT_QUEEN, popcount(by_sliders & search.attacked_twice[side] & safe))


@inline
def restraint(search: Search, node: Node, side: int) -> int:
    pawns, guarded = node.pieces[PAWN] & node.sides[side], search.attacked[side ^ 1]
    firmly_held = search.attacks_of[side ^ 1, PAWN] | search.attacked_twice[side ^ 1] & ~search.attacked_twice[side]
    behind, home = forward(pawns, side ^ 1), _WHITE_CENTRE if side == WHITE else _BLACK_CENTRE
    return (
        _lone_blockers(search, node, side)
        + _approaches_to_queen(search, node, side)
        + weigh(search, _CONTESTED, popcount(search.attacked[side] & guarded & ~firmly_held))
        + weigh(search, _SPACE, popcount((behind | forward(behind, side ^ 1)) & home & ~guarded))
        + weigh(search, _PAWN_MOVE, popcount(forward(pawns, side) & ~occupied_squares(node) & ~firmly_held))
    )


@inline
def king_distance(search: Search, node: Node, side: int) -> int:
    own_king, enemy_king, total = king_square(node, side), king_square(node, side ^ 1), 0
    officers = node.sides[side] & ~(node.pieces[PAWN] | node.pieces[KING])
    while officers:
        square = lowest_square(officers)
        kind = node.kinds[square]
        total += weigh(search, _TO_OWN_KING + kind, distance(search, square, own_king) - 4)
        total += weigh(search, _TO_ENEMY_KING + kind, distance(search, square, enemy_king) - 4)
        officers = without_lowest(officers)
    return total
