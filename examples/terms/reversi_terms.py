"""Three compiled terms for Reversi. `reversi.toml` adds them to some built-in ones."""

from arena import bits, compiled

TOP_AND_BOTTOM, SIDES = bits.named("1 8"), bits.named("a h")
FROM_CENTRE = [max(abs(2 * column - 7), abs(2 * row - 7)) // 2 for row in range(8) for column in range(8)]


def _between(discs, columns, rows):
    """The squares that have one of these discs on each side."""
    return bits.shifted(discs, columns, rows) & bits.shifted(discs, -columns, -rows)


@compiled
def wedges(own, other):
    """Edge discs that stand between two of the other side's."""
    return bits.squares(own & (TOP_AND_BOTTOM & _between(other, 1, 0) | SIDES & _between(other, 0, 1)))


@compiled
def spread(own):
    """How far each disc is from the centre."""
    for square in bits.squares(own):
        yield square, FROM_CENTRE[square]


@compiled
def share_of_moves(mover_moves, opponent_moves):
    """The lead in moves, as a share of all moves. One more matters most when there are few."""
    mine, theirs = bits.count(mover_moves), bits.count(opponent_moves)
    return (mine - theirs) / (mine + theirs + 2)
