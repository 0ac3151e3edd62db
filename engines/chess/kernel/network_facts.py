"""The compiled twin of the facts in `terms/network_inputs.py`. It reads what `survey` has noted of both sides."""

from engines.chess.kernel.attacks import (
    beside,
    bishop_attacks,
    distance,
    forward,
    king_square,
    occupied_squares,
    rank_seen_by,
    rook_attacks,
)
from engines.chess.kernel.evaluate_kings import officers_worth
from engines.chess.kernel.state import BISHOP, BLACK, KING, KNIGHT, MAX_FACTS, PAWN, QUEEN, ROOK, WHITE, Node, Search
from engines.chess.network import (
    CHECK,
    COUNT,
    DANGER,
    ENEMY_KING,
    FACTS_OF_A_SIDE,
    LEVELS,
    MOVES,
    OWN_KING,
    PLACES,
    RING,
    STOP,
)
from engines.search.compiling.intrinsics import lowest_square, popcount, shift_right, without_lowest
from engines.search.compiling.jit import inline


@inline
def _note(search: Search, node: Node, count: int, side: int, subject: int, kind: int, level: int) -> int:
    """Add a fact to the `count` that are listed, unless its level is negative. A branch would be mispredicted."""
    first = PLACES + FACTS_OF_A_SIDE * (side ^ node.side)
    search.facts[count & MAX_FACTS - 1] = first + (subject * 6 + kind) * LEVELS + min(level, LEVELS - 1)
    return count + (level >= 0)


@inline
def _material(search: Search, node: Node, count: int, side: int) -> int:
    own, pawns = node.sides[side], node.pieces[PAWN]
    for kind in range(KING):
        count = _note(search, node, count, side, COUNT, kind, popcount(node.pieces[kind] & own) - 1)
    lead = officers_worth(node, side) + popcount(pawns & own) - officers_worth(node, side ^ 1) - popcount(pawns & ~own)
    return _note(search, node, count, side, COUNT, KING, lead - 1)


@inline
def _moves(search: Search, node: Node, count: int) -> int:
    for side in range(2):
        king = king_square(node, side) & 63
        search.moves_from[king] = popcount(search.king_attacks[king] & ~(node.sides[side] | search.attacked[side ^ 1]))
    squares = occupied_squares(node) & ~node.pieces[PAWN]
    while squares:
        square = lowest_square(squares) & 63
        side, moves = node.sides[BLACK] >> square & 1, search.moves_from[square]
        count = _note(search, node, count, side, MOVES, node.kinds[square], min(moves, 2 + (moves >> 1)))
        squares = without_lowest(squares)
    return count


@inline
def _dangers(search: Search, node: Node, count: int) -> int:
    pieces = node.pieces
    attacked = undefended = by_cheaper = 0
    for side in range(2):
        own, attacks_of = node.sides[side], search.attacks_of[side ^ 1]
        attacked |= own & search.attacked[side ^ 1]
        undefended |= own & ~search.attacked[side]
        by_cheaper |= own & (
            attacks_of[PAWN] & ~pieces[PAWN]
            | (attacks_of[KNIGHT] | attacks_of[BISHOP]) & (pieces[ROOK] | pieces[QUEEN])
            | attacks_of[ROOK] & pieces[QUEEN]
        )
    squares = (attacked | undefended) & ~pieces[KING]
    while squares:
        square = lowest_square(squares) & 63
        level = 2 * ((attacked >> square & 1) + (by_cheaper >> square & 1)) + (undefended >> square & 1)
        count = _note(search, node, count, node.sides[BLACK] >> square & 1, DANGER, node.kinds[square], level)
        squares = without_lowest(squares)
    return count


@inline
def _king_attack(search: Search, node: Node, count: int, side: int) -> int:
    king, occupied, attacks_of = king_square(node, side ^ 1) & 63, occupied_squares(node), search.attacks_of[side]
    for kind in range(KING):
        count = _note(search, node, count, side, RING, kind, popcount(attacks_of[kind] & search.king_attacks[king]) - 1)
    diagonals, straights = bishop_attacks(search, king, occupied), rook_attacks(search, king, occupied)
    lines = search.knight_attacks[king], diagonals, straights, diagonals | straights
    for kind in range(KNIGHT, KING):
        checks = lines[kind - KNIGHT] & attacks_of[kind] & ~node.sides[side]
        level = int(checks & ~search.attacked[side ^ 1] != 0) - int(checks == 0)
        count = _note(search, node, count, side, CHECK, kind, level)
    return count


@inline
def _passers(node: Node, side: int) -> int:
    barred = forward(node.pieces[PAWN] & node.sides[side ^ 1], side ^ 1)
    for step in (8, 16, 32):
        barred |= shift_right(barred, step) if side == WHITE else barred << step
    return int(node.pieces[PAWN] & node.sides[side] & ~(barred | beside(barred)))


@inline
def _passed_pawns(search: Search, node: Node, count: int) -> int:
    squares = _passers(node, WHITE) | _passers(node, BLACK)
    while squares:
        square = lowest_square(squares)
        side = node.sides[BLACK] >> square & 1
        rank, stop = rank_seen_by(side, square) - 1, square + 8 - 16 * side
        level = (search.attacked[side ^ 1] >> stop & 1) + 2 * (search.attacked[side] >> stop & 1)
        count = _note(search, node, count, side, STOP, rank, level + 4 * (occupied_squares(node) >> stop & 1))
        count = _note(search, node, count, side, OWN_KING, rank, distance(search, king_square(node, side), stop))
        count = _note(search, node, count, side, ENEMY_KING, rank, distance(search, king_square(node, side ^ 1), stop))
        squares = without_lowest(squares)
    return count


@inline
def list_facts(search: Search, node: Node) -> int:
    """Put their inputs in `search.facts`, and count them."""
    count = 0
    for side in range(2):
        count = _king_attack(search, node, _material(search, node, count, side), side)
    return _passed_pawns(search, node, _dangers(search, node, _moves(search, node, count)))
