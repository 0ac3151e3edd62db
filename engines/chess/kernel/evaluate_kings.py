"""The compiled twin of `terms/kings.py` and `terms/endings.py`."""

from engines.chess.kernel.attacks import (
    FILE_A,
    LIGHT_SQUARES,
    bishop_attacks,
    forward,
    king_square,
    occupied_squares,
    rook_attacks,
)
from engines.chess.kernel.evaluate_pieces import weigh
from engines.chess.kernel.state import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK, Node, Search, slot
from engines.chess.terms.endings import MATING_LEAD
from engines.chess.terms.kings import MAX_PRESSURE
from engines.search.compiling.intrinsics import lowest_square, popcount, without_lowest
from engines.search.compiling.jit import inline

_SHIELD, _ADVANCED_SHIELD = slot("king_safety", "shield_pawn"), slot("king_safety", "advanced_shield_pawn")
_OPEN_FILE, _OPEN_NEXT_FILE = slot("king_safety", "open_file"), slot("king_safety", "open_next_file")
_STORM, _ATTACKED_SQUARE = slot("king_safety", "storming_pawn"), slot("king_safety", "attacked_square")
_SHELTER_SQUARES = slot("king_pawns", "shelter")
_SAFE_CHECK = slot("king_attack", "knight_check") - KNIGHT
_WEAK_SQUARE, _OPEN_LINE = slot("king_attack", "weak_square"), slot("king_attack", "open_line")
_PRESSURE = slot("king_attack", "pressure")
_EDGE, _CLOSENESS, _BISHOP_CORNER = slot("mop_up", "edge"), slot("mop_up", "closeness"), slot("mop_up", "bishop_corner")
_PAWNLESS_LEAD, _OPPOSITE_BISHOPS = slot("drawish", "pawnless_lead"), slot("drawish", "opposite_bishops_lead")


@inline
def king_safety(search: Search, node: Node, side: int) -> int:
    king = king_square(node, side)
    pawns, enemy_pawns = node.pieces[PAWN] & node.sides[side], node.pieces[PAWN] & node.sides[side ^ 1]
    ring, file = search.king_attacks[king], king & 7
    further = forward(ring, side) & ~ring & ~(1 << king)
    bare_left = (file > 0) & ((pawns & FILE_A << (file - 1 & 7)) == 0)
    bare_right = (file < 7) & ((pawns & FILE_A << (file + 1 & 7)) == 0)
    return (
        weigh(search, _SHIELD, popcount(pawns & ring))
        + weigh(search, _ADVANCED_SHIELD, popcount(pawns & further))
        + weigh(search, _OPEN_FILE, (pawns & search.file[king]) == 0)
        + weigh(search, _OPEN_NEXT_FILE, int(bare_left) + int(bare_right))
        + weigh(search, _STORM, popcount(enemy_pawns & (further | forward(further, side)) & ~forward(pawns, side)))
        + weigh(search, _ATTACKED_SQUARE, popcount(ring & search.attacked[side ^ 1]))
    )


@inline
def king_pawns(search: Search, node: Node, side: int) -> int:
    king, own = king_square(node, side), node.pieces[PAWN] & node.sides[side]
    zone = (FILE_A << (king & 7) | search.neighbour_files[king & 7]) & ~search.ahead[side ^ 1, king]
    pawns, total = (own | node.pieces[PAWN] & ~forward(own, side)) & zone, 0
    while pawns:
        square = lowest_square(pawns)
        total += weigh(search, _SHELTER_SQUARES + 64 * (~own >> square & 1) + (square ^ 56 * side), 1)
        pawns = without_lowest(pawns)
    return total


@inline
def king_attack(search: Search, node: Node, side: int) -> int:
    """All but the officers' attacks near the king, which `survey` has priced."""
    king, occupied = king_square(node, side ^ 1), occupied_squares(node)
    weak = search.king_attacks[king] & search.attacked[side] & ~search.attacked_twice[side ^ 1]
    safe = ~node.sides[side] & (~search.attacked[side ^ 1] | weak & search.attacked_twice[side])
    diagonals, straights = bishop_attacks(search, king, occupied), rook_attacks(search, king, occupied)
    checks = search.knight_attacks[king], diagonals, straights, diagonals | straights
    total, pressure = 0, 2 * search.king_attackers[side]
    for kind in range(KNIGHT, KING):
        can_check = (checks[kind - KNIGHT] & search.attacks_of[side, kind] & safe) != 0
        total += weigh(search, _SAFE_CHECK + kind, can_check)
        pressure += 2 * can_check
    if node.pieces[QUEEN] & node.sides[side]:
        pressure = min(MAX_PRESSURE, pressure + popcount(weak))
        total += weigh(search, _WEAK_SQUARE, popcount(weak)) + weigh(search, _PRESSURE, pressure * pressure >> 2)
        total += weigh(search, _OPEN_LINE, popcount((diagonals | straights) & ~node.sides[side ^ 1]))
    return total


@inline
def officers_worth(node: Node, side: int) -> int:
    pieces, own = node.pieces, node.sides[side]
    minors = popcount((pieces[KNIGHT] | pieces[BISHOP]) & own)
    return 3 * minors + 5 * popcount(pieces[ROOK] & own) + 9 * popcount(pieces[QUEEN] & own)


@inline
def _mop_up(search: Search, node: Node, side: int, worth: int) -> int:
    own, king, prey = node.sides[side], king_square(node, side), king_square(node, side ^ 1)
    file, rank = prey & 7, prey >> 3
    total = weigh(search, _EDGE, max(3 - file, file - 4) + max(3 - rank, rank - 4))
    total += weigh(search, _CLOSENESS, 14 - abs(file - (king & 7)) - abs(rank - (king >> 3)))
    bishops = node.pieces[BISHOP] & own
    if worth == 6 and bishops and node.pieces[KNIGHT] & own:
        total += weigh(search, _BISHOP_CORNER, abs(file - rank if bishops & LIGHT_SQUARES else file + rank - 7))
    return total


@inline
def pawnless_endings(search: Search, node: Node, side: int) -> int:
    pawns, enemy_pawns = node.pieces[PAWN] & node.sides[side], node.pieces[PAWN] & node.sides[side ^ 1]
    if pawns and enemy_pawns:
        return 0
    worth = officers_worth(node, side)
    lead = worth - officers_worth(node, side ^ 1)
    two_knights = worth == 6 and not node.pieces[BISHOP] & node.sides[side]
    if lead >= MATING_LEAD and not two_knights:
        return 0 if enemy_pawns else _mop_up(search, node, side, worth)
    return 0 if pawns else weigh(search, _PAWNLESS_LEAD, max(0, lead - popcount(enemy_pawns)))


@inline
def opposite_bishops(search: Search, node: Node) -> int:
    """From White's view."""
    pieces, white = node.pieces, node.sides[0]
    bishops = pieces[BISHOP]
    if pieces[KNIGHT] | pieces[ROOK] | pieces[QUEEN] or popcount(bishops) != 2:
        return 0
    if popcount(bishops & white) != 1 or popcount(bishops & LIGHT_SQUARES) != 1:
        return 0
    return weigh(search, _OPPOSITE_BISHOPS, popcount(pieces[PAWN] & white) - popcount(pieces[PAWN] & ~white))
