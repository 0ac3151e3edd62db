"""Terms for what material is worth in the company of other material."""

from collections.abc import Iterator

import chess
from chess import BISHOP, KNIGHT, PAWN, QUEEN, ROOK, square_distance

from engines.chess.rules import PIECE_WORTH, ChessPosition
from engines.chess.terms.sides import SidePieces, both_sides
from engines.evaluation.terms import Feature, Term

MAX_LEAD = 3
QUEENSIDE = 0x0F0F0F0F0F0F0F0F


def _counts(board: chess.Board, ours: SidePieces) -> list[int]:
    """Pawns, knights, bishops, rooks and queens."""
    return [board.pieces_mask(kind, ours.colour).bit_count() for kind in (PAWN, KNIGHT, BISHOP, ROOK, QUEEN)]


def _worth(counts: list[int]) -> int:
    return sum(PIECE_WORTH[kind] * count for kind, count in enumerate(counts, PAWN))


def imbalance(position: ChessPosition) -> Iterator[Feature]:
    board = position.shared_board
    for ours, theirs in both_sides(position):
        pawns, knights, bishops, rooks, queens = _counts(board, ours)
        _, enemy_knights, enemy_bishops, enemy_rooks, _ = _counts(board, theirs)
        amounts = (
            knights > 1,
            rooks > 1,
            bishops * (pawns - 4),
            rooks * (pawns - 4),
            queens * (pawns - 4),
            min(queens, 1) * rooks,
            min(queens, 1) * (enemy_knights + enemy_bishops),
            min(queens, 1) * enemy_rooks,
            pawns == 0,
            pawns == 1,
        )
        yield from ((slot, ours.sign * amount, None) for slot, amount in enumerate(amounts) if amount)


def _has_wrong_corner(board: chess.Board, ours: SidePieces, theirs: SidePieces) -> bool:
    """Whether only rook's pawns are left, and nothing can drive the enemy king from their queening square."""
    if ours.pawns and any(not ours.pawns & ~file for file in (chess.BB_FILE_A, chess.BB_FILE_H)):
        corner = chess.msb(ours.pawns) & 7 | (56 if ours.colour else 0)
        other_shade = chess.BB_DARK_SQUARES if chess.BB_LIGHT_SQUARES >> corner & 1 else chess.BB_LIGHT_SQUARES
        useless = board.kings | board.pawns | board.bishops & other_shade
        return not ours.squares & ~useless and square_distance(theirs.king, corner) <= 1
    return False


def conversion(position: ChessPosition) -> Iterator[Feature]:
    board = position.shared_board
    officers = board.occupied & ~(board.pawns | board.kings)
    for ours, theirs in both_sides(position):
        counts = _counts(board, ours)
        if (lead := _worth(counts) - _worth(_counts(board, theirs))) <= 0:
            continue
        own_bishops, capped = board.bishops & ours.squares, min(lead, MAX_LEAD)
        on_light = board.bishops & chess.BB_LIGHT_SQUARES
        amounts = (
            capped * (counts[0] - 4),
            capped * (not board.pawns & QUEENSIDE or not board.pawns & ~QUEENSIDE),
            capped * (board.bishops.bit_count() == 2 and own_bishops.bit_count() == on_light.bit_count() == 1),
            capped * (officers == board.rooks and (officers & ours.squares).bit_count() == 1 == len(theirs.officers)),
            capped * (not officers),
            lead * _has_wrong_corner(board, ours, theirs),
        )
        yield from ((slot, ours.sign * amount, None) for slot, amount in enumerate(amounts) if amount)


TERMS = (
    Term(
        "imbalance",
        "Pairs that overlap, pieces by their side's pawns beyond four, a queen by the other pieces, the last pawns.",
        (
            *("knight_pair", "rook_pair", "pawn_with_bishop", "pawn_with_rook", "pawn_with_queen"),
            *("queen_with_rook", "queen_against_minor", "queen_against_rook", "no_pawn", "last_pawn"),
        ),
        imbalance,
    ),
    Term(
        "conversion",
        "Pawns' worth of a material lead, by what makes it easier or harder to win with.",
        ("pawn_beyond_four", "one_wing", "opposite_bishops", "rook_ending", "pawn_ending", "wrong_corner"),
        conversion,
    ),
)
