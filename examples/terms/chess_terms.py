"""Three compiled terms for chess. Each is written for one side, whose pawns go up the board, and measured for both."""

from arena import bits, compiled

CENTRALITY = [3 - max(abs(2 * file - 7), abs(2 * rank - 7)) // 2 for rank in range(8) for file in range(8)]


@compiled
def central_knights(own, knights):
    """How near the centre each knight stands."""
    for square in bits.squares(own & knights):
        yield square, CENTRALITY[square]


@compiled
def free_runners(own, other, pawns):
    """How far each pawn has come that no enemy pawn can stop."""
    watched = bits.slide(other & pawns, 0, -1, 0)
    watched |= bits.shifted(watched, 1, 0) | bits.shifted(watched, -1, 0)
    for square in bits.squares(own & pawns & ~watched):
        yield square, square // 8


@compiled
def long_range(own, other, bishops, rooks, queens):
    """Squares that bishops, rooks and queens reach."""
    diagonal = bits.bishop_attacks(own & (bishops | queens), own | other)
    straight = bits.rook_attacks(own & (rooks | queens), own | other)
    return bits.squares((diagonal | straight) & ~own)
