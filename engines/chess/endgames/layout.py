"""An index has these digits: the stronger king's place, the side to move, the lone king, and each other man.

The stronger side is taken to be White. Of a position's mirror images, the one with the lowest index stands for all.
"""

import chess

_FLIPS = (0, 7, 56, 63)
IMAGES = (
    *(tuple(square ^ flip for square in chess.SQUARES) for flip in _FLIPS),
    *(tuple((square >> 3 | (square & 7) << 3) ^ flip for square in chess.SQUARES) for flip in _FLIPS),
)
"""By symmetry, and then by square."""
SYMMETRIES = (len(IMAGES), 2)
"""How many of the images hold, without a pawn and with one."""
KING_SQUARES = tuple(
    tuple(sorted({min(image[square] for image in IMAGES[:count]) for square in chess.SQUARES})) for count in SYMMETRIES
)
"""Where the stronger king may stand, without a pawn and with one."""
