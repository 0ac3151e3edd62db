"""Static exchange evaluation: what a move wins when both sides go on capturing on its square while it pays."""

from engines.chess.kernel.attacks import bishop_attacks, occupied_squares, rook_attacks
from engines.chess.kernel.moves import flag_of, origin_of, target_of
from engines.chess.kernel.state import BISHOP, BLACK, KING, KNIGHT, PAWN, QUEEN, ROOK, WHITE, Node, Search
from engines.search.compiling.intrinsics import lowest_square
from engines.search.compiling.jit import inline, kernel

_WORTH_BY_KIND = sum(pawns << 4 * kind for kind, pawns in enumerate((1, 3, 3, 5, 9)))


@inline
def worth_of(kind: int) -> int:
    """In hundredths of a pawn. A king and an empty square are worth nothing."""
    return 100 * (_WORTH_BY_KIND >> 4 * kind & 15)


@kernel
def wins_at_least(search: Search, node: Node, move: int, threshold: int) -> bool:
    """Pins are ignored, and castling, en passant and promotions count as even."""
    if flag_of(move):
        return threshold <= 0
    origin, target = origin_of(move), target_of(move)
    surplus = worth_of(node.kinds[target]) - threshold
    if surplus < 0:
        return False
    surplus -= worth_of(node.kinds[origin])
    if surplus >= 0:
        return True

    pieces, occupied = node.pieces, occupied_squares(node) ^ 1 << origin
    diagonal, straight = pieces[BISHOP] | pieces[QUEEN], pieces[ROOK] | pieces[QUEEN]
    steppers = (
        search.pawn_attacks[BLACK, target] & pieces[PAWN] & node.sides[WHITE]
        | search.pawn_attacks[WHITE, target] & pieces[PAWN] & node.sides[BLACK]
        | search.knight_attacks[target] & pieces[KNIGHT]
        | search.king_attacks[target] & pieces[KING]
    )
    # At each turn `side` is behind unless it captures, and `surplus` is what the other side has if it does.
    side = ~node.side & 1
    while True:
        sliders = (
            bishop_attacks(search, target, occupied) & diagonal | rook_attacks(search, target, occupied) & straight
        )
        takers = (steppers | sliders) & occupied
        own_takers = takers & node.sides[side]
        if not own_takers:
            return side != node.side
        kind = PAWN
        while not own_takers & pieces[kind]:
            kind += 1
        if kind == KING and takers != own_takers:
            return side != node.side
        surplus = -surplus - 1 - worth_of(kind)
        if surplus >= 0:
            return side == node.side
        occupied ^= 1 << lowest_square(own_takers & pieces[kind])
        side ^= 1
