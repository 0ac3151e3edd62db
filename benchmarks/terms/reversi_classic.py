"""Reversi's `classic` evaluation as a user would write it. Each function is named after the weight that it takes."""

from arena import bits, compiled

CORNERS = bits.named("a1 h1 a8 h8")
X_SQUARES, C_SQUARES = bits.named("b2 g2 b7 g7"), bits.named("b1 g1 a2 h2 a7 h7 b8 g8")
TOP, BOTTOM, LEFT, RIGHT = (bits.named(edge) for edge in "18ah")


@compiled
def discs_disc(own):
    return bits.squares(own)


@compiled
def mobility_move(own_moves):
    return bits.squares(own_moves)


@compiled
def potential_mobility_square(other, empty):
    return bits.squares(bits.neighbours(other) & empty)


@compiled
def frontier_disc(own, empty):
    return bits.squares(own & bits.neighbours(empty))


@compiled
def corners_corner(own):
    return bits.squares(own & CORNERS)


@compiled
def corners_x_square(own, empty):
    return bits.squares(own & X_SQUARES & bits.neighbours(CORNERS & empty))


@compiled
def corners_c_square(own, empty):
    return bits.squares(own & C_SQUARES & bits.neighbours(CORNERS & empty))


@compiled
def edge_stability_disc(own, empty):
    if empty & CORNERS == CORNERS:
        return 0
    stable = own & CORNERS
    for edge in (TOP, BOTTOM, LEFT, RIGHT):
        if not empty & edge:
            stable |= own & edge
    in_rows, in_columns = own & (TOP | BOTTOM) & ~CORNERS, own & (LEFT | RIGHT)
    for _ in range(6):
        stable |= (stable << 1 | stable >> 1) & in_rows | (stable << 8 | stable >> 8) & in_columns
    return bits.squares(stable)


@compiled
def parity_last_move(empty):
    return 1 if bits.count(empty) % 2 else -1
