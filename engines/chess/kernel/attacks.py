"""Which squares the pieces attack."""

from engines.chess.kernel.state import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK, WHITE, Node, Search
from engines.search.compiling.intrinsics import (
    lowest_square,
    shift_right,
    swap_bytes,
    without_lowest,
    wrapping_subtract,
)
from engines.search.compiling.jit import inline, signed

FILE_A, FILE_H = 0x0101010101010101, signed(0x8080808080808080)
LIGHT_SQUARES = 0x55AA55AA55AA55AA


@inline
def forward(squares: int, side: int) -> int:
    return squares << 8 if side == WHITE else shift_right(squares, 8)


@inline
def beside(squares: int) -> int:
    return shift_right(squares & ~FILE_A, 1) | (squares & ~FILE_H) << 1


@inline
def rank_seen_by(side: int, square: int) -> int:
    return (square >> 3) ^ (7 * side)


@inline
def distance(search: Search, one: int, other: int) -> int:
    """In a king's steps."""
    return int(search.distances[one & 63, other & 63])


@inline
def occupied_squares(node: Node) -> int:
    return int(node.sides[0] | node.sides[1])


@inline
def king_square(node: Node, side: int) -> int:
    return lowest_square(node.pieces[KING] & node.sides[side & 1])


@inline
def _slide(line: int, square: int, occupied: int) -> int:
    """Along a line with one square on each rank.

    Subtracting the slider borrows from the first blocker above it, which changes just the squares up to there. The
    same on the board turned upside down gives the squares below.
    """
    blockers = occupied & line
    upwards = wrapping_subtract(blockers, 1 << square)
    downwards = swap_bytes(wrapping_subtract(swap_bytes(blockers), 1 << (square ^ 56)))
    return (upwards ^ downwards) & line


@inline
def bishop_attacks(search: Search, square: int, occupied: int) -> int:
    return _slide(search.rising[square], square, occupied) | _slide(search.falling[square], square, occupied)


@inline
def rook_attacks(search: Search, square: int, occupied: int) -> int:
    rank_start = square & 56
    along_rank: int = search.rank_attacks[square & 7, occupied >> rank_start + 1 & 63] << rank_start
    return along_rank | _slide(search.file[square], square, occupied)


@inline
def officer_attacks(search: Search, kind: int, square: int, occupied: int) -> int:
    if kind == KNIGHT:
        return int(search.knight_attacks[square])
    attacks = 0 if kind == ROOK else bishop_attacks(search, square, occupied)
    return attacks if kind == BISHOP else attacks | rook_attacks(search, square, occupied)


@inline
def attackers(search: Search, node: Node, side: int, square: int, occupied: int) -> int:
    """The pieces of `side` that attack `square`, were `occupied` the squares that block."""
    pieces, own = node.pieces, node.sides[side & 1]
    found: int = (
        search.pawn_attacks[~side & 1, square] & pieces[PAWN]
        | search.knight_attacks[square] & pieces[KNIGHT]
        | search.king_attacks[square] & pieces[KING]
    ) & own
    diagonal, straight = (pieces[BISHOP] | pieces[QUEEN]) & own, (pieces[ROOK] | pieces[QUEEN]) & own
    if search.bishop_rays[square] & diagonal:
        found |= bishop_attacks(search, square, occupied) & diagonal
    if search.rook_rays[square] & straight:
        found |= rook_attacks(search, square, occupied) & straight
    return found


@inline
def attacked_by(search: Search, node: Node, side: int) -> int:
    own, occupied, pieces = node.sides[side & 1], occupied_squares(node), node.pieces
    attacked: int = forward(beside(pieces[PAWN] & own), side) | search.king_attacks[king_square(node, side) & 63]
    for kind in range(KNIGHT, KING):
        officers = pieces[kind] & own
        while officers:
            attacked |= officer_attacks(search, kind, lowest_square(officers) & 63, occupied)
            officers = without_lowest(officers)
    return attacked
