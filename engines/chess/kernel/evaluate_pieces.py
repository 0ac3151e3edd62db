"""The compiled twin of `terms/pieces.py`. Each function returns a weight pair, from the view of `side`."""

from engines.chess.kernel.attacks import (
    LIGHT_SQUARES,
    beside,
    forward,
    king_square,
    occupied_squares,
    officer_attacks,
    rank_seen_by,
)
from engines.chess.kernel.state import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK, Node, Search, slot
from engines.chess.terms.pieces import AROUND_CENTRE, CENTRE, ROOM
from engines.search.compiling.intrinsics import lowest_square, popcount, without_lowest
from engines.search.compiling.jit import inline

_MOVES = slot("manoeuvrability", "knight") - KNIGHT
_CRAMPED = slot("manoeuvrability", "cramped_knight") - KNIGHT
_KING_ZONE_HITS = slot("king_attack", "knight") - KNIGHT
_CENTRE, _AROUND_CENTRE, _REST = slot("control", "centre"), slot("control", "around_centre"), slot("control", "rest")
_MOVER_EXCHANGE, _WAITER_EXCHANGE = slot("exchanges", "mover"), slot("exchanges", "waiter")
_BY_PAWN, _BY_PAWN_PUSH = slot("threats", "by_pawn"), slot("threats", "by_pawn_push")
_MINOR_ON_MINOR, _MINOR_ON_MAJOR = slot("threats", "minor_on_minor"), slot("threats", "minor_on_major")
_ROOK_ON_QUEEN = slot("threats", "rook_on_queen")
_LOOSE_PIECE, _LOOSE_PAWN = slot("threats", "loose_piece"), slot("threats", "loose_pawn")
_BISHOP_PAIR, _BEHIND_PAWN = slot("piece_play", "bishop_pair"), slot("piece_play", "minor_behind_pawn")
_OPEN_FILE, _HALF_OPEN_FILE = slot("piece_play", "rook_open_file"), slot("piece_play", "rook_half_open_file")
_KNIGHT_OUTPOST, _BISHOP_OUTPOST = slot("piece_play", "knight_outpost"), slot("piece_play", "bishop_outpost")
_BISHOP_PAWN, _KNIGHT_PAWN = slot("piece_play", "pawn_on_bishop_colour"), slot("piece_play", "pawn_with_knight")


@inline
def weigh(search: Search, weight: int, amount: int) -> int:
    return int(search.weights[weight]) * amount


@inline
def survey(search: Search, node: Node, side: int) -> int:
    """Note what the side attacks, for the other terms, and price each officer's moves and aim at the king."""
    own, occupied = node.sides[side], occupied_squares(node)
    pawn_attacks = forward(beside(node.pieces[PAWN] & own), side)
    open_to_us = ~(own | forward(beside(node.pieces[PAWN] & ~own), side ^ 1))
    enemy_ring, own_ring = (
        search.king_attacks[king_square(node, side ^ 1)],
        search.king_attacks[king_square(node, side)],
    )
    king_zone = enemy_ring | forward(enemy_ring, side ^ 1)
    attacked, twice = pawn_attacks | own_ring, pawn_attacks & own_ring
    total = king_attackers = 0
    for kind in range(KNIGHT, KING):
        officers, attacks_of_kind = node.pieces[kind] & own, 0
        while officers:
            attacks = officer_attacks(search, kind, lowest_square(officers), occupied)
            moves, hits = popcount(attacks & open_to_us), popcount(attacks & king_zone)
            search.moves_from[lowest_square(officers) & 63] = moves
            total += weigh(search, _MOVES + kind, moves) + weigh(search, _CRAMPED + kind, max(0, ROOM - moves))
            total += weigh(search, _KING_ZONE_HITS + kind, hits)
            king_attackers += hits > 0
            attacks_of_kind |= attacks
            twice |= attacked & attacks
            attacked |= attacks
            officers = without_lowest(officers)
        search.attacks_of[side, kind] = attacks_of_kind
    search.attacks_of[side, PAWN], search.king_attackers[side] = pawn_attacks, king_attackers
    search.attacked[side], search.attacked_twice[side] = attacked, twice
    return total


@inline
def control(search: Search, side: int) -> int:
    held = search.attacked[side] & ~search.attacked[side ^ 1]
    return (
        weigh(search, _CENTRE, popcount(held & CENTRE))
        + weigh(search, _AROUND_CENTRE, popcount(held & AROUND_CENTRE))
        + weigh(search, _REST, popcount(held & ~(CENTRE | AROUND_CENTRE)))
    )


@inline
def _dearest(node: Node, squares: int) -> int:
    """The worth of the best piece on these squares, in pawns."""
    pieces = node.pieces
    worth = max(9 * ((squares & pieces[QUEEN]) != 0), 5 * ((squares & pieces[ROOK]) != 0))
    worth = max(worth, 3 * ((squares & (pieces[KNIGHT] | pieces[BISHOP])) != 0))
    return int(max(worth, 1 * ((squares & pieces[PAWN]) != 0)))  # Numba 0.62 has no `max` of an int and a bool


@inline
def exchanges(search: Search, node: Node, side: int) -> int:
    enemies = node.sides[side ^ 1]
    best = max(
        _dearest(node, enemies & search.attacked[side] & ~search.attacked[side ^ 1]),
        _dearest(node, enemies & search.attacks_of[side, PAWN]) - 1,
        _dearest(node, enemies & (search.attacks_of[side, KNIGHT] | search.attacks_of[side, BISHOP])) - 3,
        _dearest(node, enemies & search.attacks_of[side, ROOK]) - 5,
    )
    return weigh(search, _MOVER_EXCHANGE if side == node.side else _WAITER_EXCHANGE, best)


@inline
def threats(search: Search, node: Node, side: int) -> int:
    pieces, enemies = node.pieces, node.sides[side ^ 1]
    minors, majors = (pieces[KNIGHT] | pieces[BISHOP]) & enemies, (pieces[ROOK] | pieces[QUEEN]) & enemies
    attacked, defended = search.attacked[side], search.attacked[side ^ 1]
    by_minors = search.attacks_of[side, KNIGHT] | search.attacks_of[side, BISHOP]
    pushed = forward(pieces[PAWN] & ~enemies, side) & ~occupied_squares(node) & ~search.attacks_of[side ^ 1, PAWN]
    after_push = forward(beside(pushed & (attacked | ~defended)), side)
    return (
        weigh(search, _BY_PAWN, popcount(search.attacks_of[side, PAWN] & (minors | majors)))
        + weigh(search, _MINOR_ON_MINOR, popcount(by_minors & minors))
        + weigh(search, _MINOR_ON_MAJOR, popcount(by_minors & majors))
        + weigh(search, _ROOK_ON_QUEEN, popcount(search.attacks_of[side, ROOK] & pieces[QUEEN] & enemies))
        + weigh(search, _LOOSE_PIECE, popcount(attacked & ~defended & (minors | majors)))
        + weigh(search, _LOOSE_PAWN, popcount(attacked & ~defended & pieces[PAWN] & enemies))
        + weigh(search, _BY_PAWN_PUSH, popcount(after_push & (minors | majors)))
    )


@inline
def piece_play(search: Search, node: Node, side: int) -> int:
    pieces, own = node.pieces, node.sides[side]
    pawns, enemy_pawns = pieces[PAWN] & own, pieces[PAWN] & ~own
    knights, bishops, rooks = pieces[KNIGHT] & own, pieces[BISHOP] & own, pieces[ROOK] & own
    on_light, on_dark = popcount(bishops & LIGHT_SQUARES), popcount(bishops & ~LIGHT_SQUARES)
    hindrances = on_light * popcount(pawns & LIGHT_SQUARES) + on_dark * popcount(pawns & ~LIGHT_SQUARES)
    total = (
        weigh(search, _BISHOP_PAIR, min(1, on_light * on_dark))
        + weigh(search, _BISHOP_PAWN, hindrances)
        + weigh(search, _KNIGHT_PAWN, popcount(knights) * (popcount(pawns) - 4))
        + weigh(search, _BEHIND_PAWN, popcount(forward(knights | bishops, side) & pieces[PAWN]))
    )
    supported = (knights | bishops) & search.attacks_of[side, PAWN]
    while supported:
        square = lowest_square(supported)
        challengers = enemy_pawns & search.neighbour_files[square & 7] & search.ahead[side, square]
        outpost = _KNIGHT_OUTPOST if knights >> square & 1 else _BISHOP_OUTPOST
        total += weigh(search, outpost, (rank_seen_by(side, square) >= 3) & (challengers == 0))
        supported = without_lowest(supported)
    while rooks:
        file = search.file[lowest_square(rooks)]
        total += weigh(search, _HALF_OPEN_FILE if enemy_pawns & file else _OPEN_FILE, (pawns & file) == 0)
        rooks = without_lowest(rooks)
    return total
