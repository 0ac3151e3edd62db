"""The 24 points as bits: a byte for each ring from the outside in, clockwise from its top left corner.

The functions on bitboards call nothing else, so that the kernels can compile them as they are.
"""

from collections.abc import Iterator

POINTS = (
    *("a7", "d7", "g7", "g4", "g1", "d1", "a1", "a4"),
    *("b6", "d6", "f6", "f4", "f2", "d2", "b2", "b4"),
    *("c5", "d5", "e5", "e4", "e3", "d3", "c3", "c4"),
)
POINT_INDEX = {name: index for index, name in enumerate(POINTS)}
ROWS = tuple(tuple(POINT_INDEX[name] for name in sorted(POINTS) if name[1] == rank) for rank in "7654321")
"""The points as they are read, from the top."""
LINES = (
    *((ring + corner, ring + corner + 1, ring + (corner + 2) % 8) for ring in (0, 8, 16) for corner in (0, 2, 4, 6)),
    *((middle, middle + 8, middle + 16) for middle in (1, 3, 5, 7)),
)

ALL, CORNERS, MIDDLES = 0xFFFFFF, 0x555555, 0xAAAAAA
STONES = 9
FEWEST = 3
"""A side with this many stones flies, and with fewer it has lost."""


def points_of(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def neighbours(stones: int) -> int:
    along = (stones << 1 & 0xFEFEFE) | (stones >> 7 & 0x010101) | (stones >> 1 & 0x7F7F7F) | (stones << 7 & 0x808080)
    return along | ((stones << 8 | stones >> 8) & MIDDLES)


def closing_points(stones: int) -> int:
    """The points, empty or not, that share a line with two of `stones`. Those among `stones` stand in mills."""
    one_on = (stones << 1 & 0xFEFEFE) | (stones >> 7 & 0x010101)
    two_on = (stones << 2 & 0xFCFCFC) | (stones >> 6 & 0x030303)
    one_back = (stones >> 1 & 0x7F7F7F) | (stones << 7 & 0x808080)
    two_back = (stones >> 2 & 0x3F3F3F) | (stones << 6 & 0xC0C0C0)
    across = (stones << 8 | stones >> 16) & (stones << 16 | stones >> 8)
    return ((one_on & one_back | across) & MIDDLES) | ((one_on & two_on | one_back & two_back) & CORNERS)


ADJACENT = tuple(neighbours(1 << point) for point in range(len(POINTS)))
