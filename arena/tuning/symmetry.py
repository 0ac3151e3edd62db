"""The mirror images of a square, so that one stroke on a table paints them all."""

import re
from collections.abc import Callable, Mapping

from engines.evaluation.terms import Vocabulary

_Point = tuple[int, int]
"""Measured from the centre of the board, in half squares."""
Images = Mapping[str, frozenset[str]]
"""Each square's images, itself included."""

_SYMMETRIES: Mapping[str, Callable[[int, int], list[_Point]]] = {
    "None": lambda x, y: [(x, y)],
    "Left and right": lambda x, y: [(x, y), (-x, y)],
    "All eight ways": lambda x, y: [each for a in (x, -x) for b in (y, -y) for each in ((a, b), (b, a))],
}


def symmetries(vocabulary: Vocabulary) -> dict[str, Images]:
    """Those that the board has, by name, the weakest first."""
    squares = {point: square for square, point in _points(vocabulary).items()}
    return {
        name: {square: frozenset(squares[image] for image in images(*point)) for point, square in squares.items()}
        for name, images in _SYMMETRIES.items()
        if all(image in squares for point in squares for image in images(*point))
    }


def symmetry_of(vocabulary: Vocabulary, table: Mapping[str, float]) -> str:
    """The strongest symmetry that a table has."""
    held = (
        name
        for name, images in reversed(symmetries(vocabulary).items())
        if all(table[square] == table[image] for square in images for image in images[square])
    )
    return next(held)


def _points(vocabulary: Vocabulary) -> dict[str, _Point]:
    """From names such as d7, which hold on a board with gaps too, or else from the layout of a weights file."""
    if all(re.fullmatch(r"[a-z]\d+", square) for square in vocabulary.squares):
        places = {square: (ord(square[0]), int(square[1:])) for square in vocabulary.squares}
    else:
        rows = enumerate(vocabulary.table_rows)
        places = {vocabulary.squares[index]: (x, y) for y, row in rows for x, index in enumerate(row)}
    if not places:
        return {}
    across, down = (min(axis) + max(axis) for axis in zip(*places.values(), strict=True))
    return {square: (2 * x - across, 2 * y - down) for square, (x, y) in places.items()}
