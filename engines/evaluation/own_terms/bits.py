"""Helpers for terms over 8×8 bitboards, in plain and in compiled terms alike. Bit 0 is a1, bit 7 h1 and bit 63 h8."""

from collections.abc import Iterator

__all__ = [
    "ALL",
    "bishop_attacks",
    "count",
    "flip",
    "knight_attacks",
    "named",
    "neighbours",
    "rook_attacks",
    "shifted",
    "slide",
    "squares",
]

ALL = 2**64 - 1
_COLUMN_A = 0x0101010101010101
_NAMES = [f"{column}{row}" for row in "12345678" for column in "abcdefgh"]


def named(names: str) -> int:
    """The bitboard of squares, columns and rows such as "a1 h8", "d e" or "7". For constants outside a term."""
    board = 0
    for name in names.lower().split():
        matches = sum(1 << index for index, square in enumerate(_NAMES) if name in square)
        if not matches:
            raise ValueError(f"{name!r} is no square, column or row")
        board |= matches
    return board


def squares(board: int) -> Iterator[int]:
    """The index of each square. A term that returns this counts one for each."""
    board &= ALL
    while board:
        lowest = board & -board
        yield lowest.bit_length() - 1
        board ^= lowest


def count(board: int) -> int:
    return (board & ALL).bit_count()


def flip(board: int) -> int:
    """Upside down: row 1 becomes row 8."""
    return int.from_bytes((board & ALL).to_bytes(8, "little"), "big")


def shifted(board: int, columns: int, rows: int) -> int:
    """Moved towards column h and row 8, or away from them if negative. What leaves the board is lost."""
    board &= (0xFF >> columns if columns >= 0 else 0xFF << -columns & 0xFF) * _COLUMN_A
    distance = 8 * rows + columns
    return board << distance & ALL if distance >= 0 else board >> -distance


def slide(board: int, columns: int, rows: int, occupied: int) -> int:
    """All that is reached by repeating a step, up to and including the first occupied square."""
    free = ~occupied
    board |= free & shifted(board, columns, rows)
    free &= shifted(free, columns, rows)
    board |= free & shifted(board, 2 * columns, 2 * rows)
    free &= shifted(free, 2 * columns, 2 * rows)
    board |= free & shifted(board, 4 * columns, 4 * rows)
    return shifted(board, columns, rows)


def neighbours(board: int) -> int:
    """The squares one step from any of these, in all eight directions. They are a king's attacks."""
    beside = shifted(board, 1, 0) | shifted(board, -1, 0)
    return beside | shifted(board | beside, 0, 1) | shifted(board | beside, 0, -1)


def knight_attacks(board: int) -> int:
    near, far = shifted(board, 1, 0) | shifted(board, -1, 0), shifted(board, 2, 0) | shifted(board, -2, 0)
    return shifted(near, 0, 2) | shifted(near, 0, -2) | shifted(far, 0, 1) | shifted(far, 0, -1)


def bishop_attacks(board: int, occupied: int) -> int:
    ahead = slide(board, 1, 1, occupied) | slide(board, -1, 1, occupied)
    return ahead | slide(board, 1, -1, occupied) | slide(board, -1, -1, occupied)


def rook_attacks(board: int, occupied: int) -> int:
    sideways = slide(board, 1, 0, occupied) | slide(board, -1, 0, occupied)
    return sideways | slide(board, 0, 1, occupied) | slide(board, 0, -1, occupied)
