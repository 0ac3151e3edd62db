"""Reversi geometry on Python integers. Bit 0 is a1 (top left), bit 7 is h1 and bit 63 is h8."""

from collections.abc import Iterator

SQUARES = tuple(f"{column}{row}" for row in "12345678" for column in "abcdefgh")
SQUARE_INDEX = {name: index for index, name in enumerate(SQUARES)}

ALL = 2**64 - 1
INNER_COLUMNS = 0x7E7E7E7E7E7E7E7E
NOT_COLUMN_A = 0xFEFEFEFEFEFEFEFE
NOT_COLUMN_H = 0x7F7F7F7F7F7F7F7F
TOP_ROW, BOTTOM_ROW = 0xFF, 0xFF << 56
LEFT_COLUMN, RIGHT_COLUMN = 0x0101010101010101, 0x8080808080808080
CORNERS = 0x8100000000000081
X_SQUARES = 0x0042000000004200
C_SQUARES = 0x4281000000008142


def squares_of(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def legal_squares(mover: int, opponent: int) -> int:
    inner = opponent & INNER_COLUMNS  # a run that changes column must not wrap round the board
    ends = 0
    for step, flippable in ((1, inner), (8, opponent), (7, inner), (9, inner)):
        run = flippable & mover << step
        while run:
            run <<= step
            ends |= run
            run &= flippable
        run = flippable & mover >> step
        while run:
            run >>= step
            ends |= run
            run &= flippable
    return ends & ~(mover | opponent) & ALL


def ray(square: int, columns: int, rows: int) -> tuple[int, ...]:
    """The bits met on the way from `square` to the edge, nearest first."""
    column, row, bits = square % 8 + columns, square // 8 + rows, []
    while 0 <= column < 8 and 0 <= row < 8:
        bits.append(1 << 8 * row + column)
        column, row = column + columns, row + rows
    return tuple(bits)


_DIRECTIONS = [(columns, rows) for columns in (-1, 0, 1) for rows in (-1, 0, 1) if columns or rows]
_RAYS = [[bits for way in _DIRECTIONS if len(bits := ray(square, *way)) > 1] for square in range(64)]


def flipped_by(mover: int, opponent: int, square: int) -> int:
    flipped = 0
    for bits in _RAYS[square]:
        run = 0
        for bit in bits:
            if not bit & opponent:
                if bit & mover:
                    flipped |= run
                break
            run |= bit
    return flipped


def neighbours(bits: int) -> int:
    """The squares of `bits` and all that touch them."""
    wide = bits | bits << 1 & NOT_COLUMN_A | bits >> 1 & NOT_COLUMN_H
    return (wide | wide << 8 | wide >> 8) & ALL


def stable_edge_discs(own: int, occupied: int) -> int:
    """Edge discs that can never flip: those on a full edge, or joined to a corner by their own colour."""
    stable = own & CORNERS
    if not occupied & CORNERS:
        return 0
    for edge in (TOP_ROW, BOTTOM_ROW, LEFT_COLUMN, RIGHT_COLUMN):
        if occupied & edge == edge:
            stable |= own & edge
    in_rows, in_columns = own & (TOP_ROW | BOTTOM_ROW) & INNER_COLUMNS, own & (LEFT_COLUMN | RIGHT_COLUMN)
    for _ in range(6):
        stable |= (stable << 1 | stable >> 1) & in_rows | (stable << 8 | stable >> 8) & in_columns
    return stable
