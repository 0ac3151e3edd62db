"""Terms for how the two sides get in each other's way."""

from collections.abc import Iterator

import chess
from chess import BISHOP, KNIGHT, PAWN, ROOK, scan_reversed, square_distance

from engines.chess.rules import ChessPosition
from engines.chess.terms.sides import OFFICER_NAMES, SidePieces, both_sides, forward, lines_from
from engines.evaluation.terms import Feature, Term

HOME_CENTRES = (0x003C3C3C00000000, 0x000000003C3C3C00)
"""By python-chess colour: the four middle files, from the side's second rank to its fourth."""
_PINNED_PAWN, _PINNED_OFFICER, _DISCOVERY, _KNIGHT_AT_QUEEN, _SLIDER_AT_QUEEN, _CONTESTED, _SPACE, _PAWN_MOVE = range(8)


def _lone_blockers(board: chess.Board, ours: SidePieces, target: chess.Square) -> Iterator[chess.Square]:
    """The pieces that stand alone between a slider of `ours` and the target."""
    diagonals, straights = lines_from(target, 0)
    sliders = diagonals & (board.bishops | board.queens) | straights & (board.rooks | board.queens)
    for slider in scan_reversed(sliders & ours.squares):
        if (blockers := chess.between(slider, target) & board.occupied).bit_count() == 1:
            yield chess.msb(blockers)


def _approaches_to_queen(board: chess.Board, ours: SidePieces, theirs: SidePieces) -> Iterator[Feature]:
    if (queens := board.queens & theirs.squares).bit_count() == 1:
        queen, safe = chess.msb(queens), ~(ours.squares | theirs.attacks_of[PAWN] | theirs.attacked_twice)
        diagonals, straights = lines_from(queen, board.occupied)
        by_knights = chess.BB_KNIGHT_ATTACKS[queen] & ours.attacks_of[KNIGHT]
        by_sliders = (diagonals & ours.attacks_of[BISHOP] | straights & ours.attacks_of[ROOK]) & ours.attacked_twice
        for slot, squares in ((_KNIGHT_AT_QUEEN, by_knights), (_SLIDER_AT_QUEEN, by_sliders)):
            if squares & safe:
                yield slot, ours.sign * (squares & safe).bit_count(), queen


def restraint(position: ChessPosition) -> Iterator[Feature]:
    board = position.shared_board
    for ours, theirs in both_sides(position):
        for square in _lone_blockers(board, ours, theirs.king):
            if theirs.squares >> square & 1:
                yield _PINNED_PAWN if theirs.pawns >> square & 1 else _PINNED_OFFICER, ours.sign, square
            elif not ours.pawns >> square & 1:
                yield _DISCOVERY, ours.sign, square
        yield from _approaches_to_queen(board, ours, theirs)
        firmly_held = theirs.attacks_of[PAWN] | theirs.attacked_twice & ~ours.attacked_twice
        behind = forward(ours.pawns, theirs.colour)
        counted = (
            (_CONTESTED, ours.attacked & theirs.attacked & ~firmly_held),
            (_SPACE, (behind | forward(behind, theirs.colour)) & HOME_CENTRES[ours.colour] & ~theirs.attacked),
            (_PAWN_MOVE, forward(ours.pawns, ours.colour) & ~board.occupied & ~firmly_held),
        )
        for slot, squares in counted:
            for square in scan_reversed(squares):
                yield slot, ours.sign, square


def king_distance(position: ChessPosition) -> Iterator[Feature]:
    for ours, theirs in both_sides(position):
        for kind, square, _ in ours.officers:
            for first_slot, king in ((0, ours.king), (len(OFFICER_NAMES), theirs.king)):
                yield first_slot + kind - KNIGHT, ours.sign * (square_distance(square, king) - 4), square


TERMS = (
    Term(
        "restraint",
        "Pins, checks to discover, safe ways to attack the queen, disputed squares, and room behind and before pawns.",
        (
            *("pinned_pawn", "pinned_officer", "discovered_check", "knight_at_queen", "slider_at_queen"),
            *("contested_square", "space", "pawn_move"),
        ),
        restraint,
    ),
    Term(
        "king_distance",
        "Each step beyond four from a piece to its own king, and to the enemy's.",
        (*(f"{name}_to_own" for name in OFFICER_NAMES), *(f"{name}_to_enemy" for name in OFFICER_NAMES)),
        king_distance,
    ),
)
