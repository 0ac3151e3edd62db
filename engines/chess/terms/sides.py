"""Each side's pieces and what they attack, worked out once for all terms."""

from functools import lru_cache

import chess
from chess import BB_ALL, BB_FILE_A, BB_FILE_H, scan_reversed

from engines.chess.rules import ChessPosition

OFFICER_NAMES = ("knight", "bishop", "rook", "queen")


def forward(squares: int, colour: chess.Color) -> int:
    return squares << 8 & BB_ALL if colour else squares >> 8


def beside(squares: int) -> int:
    return (squares & ~BB_FILE_A) >> 1 | (squares & ~BB_FILE_H) << 1


def rank_seen_by(colour: chess.Color, square: chess.Square) -> int:
    """From 0, the side's own back rank, to 7."""
    return square >> 3 if colour else 7 - (square >> 3)


def lines_from(square: chess.Square, occupied: int) -> tuple[int, int]:
    """What a bishop and a rook would attack."""
    diagonals = chess.BB_DIAG_ATTACKS[square][chess.BB_DIAG_MASKS[square] & occupied]
    rank = chess.BB_RANK_ATTACKS[square][chess.BB_RANK_MASKS[square] & occupied]
    return diagonals, rank | chess.BB_FILE_ATTACKS[square][chess.BB_FILE_MASKS[square] & occupied]


AHEAD = (
    [(1 << (square & 56)) - 1 for square in chess.SQUARES],
    [BB_ALL << (square & 56) + 8 & BB_ALL for square in chess.SQUARES],
)
"""By colour and square: all the ranks in front."""
NEIGHBOUR_FILES = [beside(file) for file in chess.BB_FILES]


class SidePieces:
    """One side's pieces and their attacks. An officer is a knight, bishop, rook or queen."""

    __slots__ = ("attacked", "attacked_twice", "attacks_of", "colour", "king", "officers", "pawns", "sign", "squares")

    def __init__(self, board: chess.Board, colour: chess.Color) -> None:
        self.colour = colour
        self.sign = 1 if colour == board.turn else -1
        self.squares = own = board.occupied_co[colour]
        self.pawns = board.pawns & own
        self.king = (board.kings & own).bit_length() - 1
        self.officers = [
            (kind, square, board.attacks_mask(square))
            for kind, bits in enumerate((board.knights, board.bishops, board.rooks, board.queens), chess.KNIGHT)
            for square in scan_reversed(bits & own)
        ]
        pawn_attacks, king_attacks = forward(beside(self.pawns), colour), chess.BB_KING_ATTACKS[self.king]
        self.attacks_of = attacks_of = [0, pawn_attacks, 0, 0, 0, 0]
        """By python-chess piece type."""
        attacked, twice = pawn_attacks | king_attacks, pawn_attacks & king_attacks
        for kind, _, attacks in self.officers:
            attacks_of[kind] |= attacks
            twice |= attacked & attacks
            attacked |= attacks
        self.attacked, self.attacked_twice = attacked, twice


@lru_cache(maxsize=1)
def both_sides(position: ChessPosition) -> tuple[tuple[SidePieces, SidePieces], ...]:
    """Each side, paired with its enemy."""
    white, black = SidePieces(position.shared_board, chess.WHITE), SidePieces(position.shared_board, chess.BLACK)
    return (white, black), (black, white)
