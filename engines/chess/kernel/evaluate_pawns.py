"""The compiled twin of `terms/pawns.py`."""

from engines.chess.kernel.attacks import beside, distance, forward, king_square, occupied_squares, rank_seen_by
from engines.chess.kernel.evaluate_pieces import weigh
from engines.chess.kernel.state import KING, PAWN, PAWN_ENTRIES, WHITE, Node, Search, slot
from engines.search.compiling.intrinsics import lowest_square, popcount, without_lowest
from engines.search.compiling.jit import inline

_DOUBLED, _EXPOSED = slot("pawn_structure", "doubled"), slot("pawn_structure", "exposed")
_ISOLATED, _BACKWARD = slot("pawn_structure", "isolated"), slot("pawn_structure", "backward")
_SUPPORTED, _ABREAST = slot("pawn_structure", "supported"), slot("pawn_structure", "abreast")
_CONNECTED_ADVANCE = slot("pawn_structure", "connected_advance")
_PASSED_RANK = slot("passed_pawns", "rank_2") - 1
_BLOCKED, _SAFE_STEP = slot("passed_pawns", "blocked"), slot("passed_pawns", "safe_step")
_FREE_PATH, _DEFENDED = slot("passed_pawns", "free_path"), slot("passed_pawns", "defended")
_OWN_KING, _ENEMY_KING = slot("passed_pawns", "own_king_distance"), slot("passed_pawns", "enemy_king_distance")
_UNSTOPPABLE = slot("passed_pawns", "unstoppable")

_KEY, _TOTAL, _PASSERS = range(3)


@inline
def _structure_of(search: Search, node: Node, side: int) -> tuple[int, int]:
    own, enemy = node.pieces[PAWN] & node.sides[side], node.pieces[PAWN] & node.sides[side ^ 1]
    abreast, supported = own & beside(own), own & forward(beside(own), side)
    held_back = forward(forward(beside(enemy), side ^ 1), side ^ 1)
    total = weigh(search, _SUPPORTED, popcount(supported)) + weigh(search, _ABREAST, popcount(abreast))
    passers, left = 0, own
    while left:
        square = lowest_square(left)
        ahead, neighbour_files = search.ahead[side, square], search.neighbour_files[square & 7]
        path, neighbours = search.file[square] & ahead, own & neighbour_files
        total += weigh(search, _DOUBLED, (own & path) != 0)
        if not neighbours or (held_back >> square & 1 and not neighbours & ~ahead):
            total += weigh(search, _BACKWARD if neighbours else _ISOLATED, 1)
            total += weigh(search, _EXPOSED, (enemy & path) == 0)
        advance = max(0, rank_seen_by(side, square) - 2) * ((supported | abreast) >> square & 1)
        total += weigh(search, _CONNECTED_ADVANCE, advance * advance)
        if not (own | enemy) & path | enemy & neighbour_files & ahead:
            passers |= 1 << square
        left = without_lowest(left)
    return total, passers


@inline
def pawn_structure(search: Search, node: Node) -> tuple[int, int]:
    """The weight pair from White's view, and both sides' passed pawns. Pawns move seldom, so these are cached."""
    entry = node.pawn_key & PAWN_ENTRIES - 1
    if search.pawn_entries[entry, _KEY] != node.pawn_key:
        total = passers = 0
        for side in range(2):
            side_total, side_passers = _structure_of(search, node, side)
            total += side_total if side == WHITE else -side_total
            passers |= side_passers
        search.pawn_entries[entry, _KEY] = node.pawn_key
        search.pawn_entries[entry, _TOTAL] = total
        search.pawn_entries[entry, _PASSERS] = passers
    return search.pawn_entries[entry, _TOTAL], search.pawn_entries[entry, _PASSERS]


@inline
def passed_pawns(search: Search, node: Node, side: int, passers: int) -> int:
    enemies, occupied, guarded = node.sides[side ^ 1], occupied_squares(node), search.attacked[side ^ 1]
    own_king, enemy_king = king_square(node, side), king_square(node, side ^ 1)
    only_king_defends = not enemies & ~(node.pieces[PAWN] | node.pieces[KING])
    total = 0
    while passers:
        square = lowest_square(passers)
        passers = without_lowest(passers)
        rank, path = rank_seen_by(side, square), search.file[square] & search.ahead[side, square]
        total += weigh(search, _PASSED_RANK + rank, 1)
        if only_king_defends and not path & occupied:
            steps_to_goal = distance(search, enemy_king, square & 7 | 56 * (side ^ 1)) - (side != node.side)
            total += weigh(search, _UNSTOPPABLE, steps_to_goal > min(5, 7 - rank))
        stop = square + 8 - 16 * side
        urgency = (rank - 1) * (rank - 2) >> 1
        total += urgency * (
            weigh(search, _BLOCKED, occupied >> stop & 1)
            + weigh(search, _SAFE_STEP, ~(occupied | guarded) >> stop & 1)
            + weigh(search, _FREE_PATH, (path & (guarded | enemies)) == 0)
            + weigh(search, _DEFENDED, search.attacked[side] >> square & 1)
            + weigh(search, _OWN_KING, min(5, distance(search, own_king, stop)))
            + weigh(search, _ENEMY_KING, min(5, distance(search, enemy_king, stop)))
        )
    return total
