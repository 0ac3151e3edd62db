"""Terms for how the two armies get in each other's way."""

from collections.abc import Iterator

import chess
from chess import BISHOP, KNIGHT, PAWN, ROOK, scan_reversed, square_distance

from engines.chess.rules import ChessPosition
from engines.chess.terms.armies import OFFICER_NAMES, Army, armies, forward, lines_from
from engines.evaluation.terms import Feature, Term

HOME_CENTRES = (0x003C3C3C00000000, 0x000000003C3C3C00)
"""By python-chess colour: the four middle files, from the side's second rank to its fourth."""
_PINNED_PAWN, _PINNED_OFFICER, _DISCOVERY, _KNIGHT_AT_QUEEN, _SLIDER_AT_QUEEN, _CONTESTED, _SPACE, _PAWN_MOVE = range(8)


def _lone_blockers(board: chess.Board, army: Army, target: chess.Square) -> Iterator[chess.Square]:
    """The pieces that stand alone between a slider of `army` and the target."""
    diagonals, straights = lines_from(target, 0)
    sliders = diagonals & (board.bishops | board.queens) | straights & (board.rooks | board.queens)
    for slider in scan_reversed(sliders & army.squares):
        if (blockers := chess.between(slider, target) & board.occupied).bit_count() == 1:
            yield chess.msb(blockers)


def _approaches_to_queen(board: chess.Board, army: Army, enemy: Army) -> Iterator[Feature]:
    if (queens := board.queens & enemy.squares).bit_count() == 1:
        queen, safe = chess.msb(queens), ~(army.squares | enemy.attacks_of[PAWN] | enemy.attacked_twice)
        diagonals, straights = lines_from(queen, board.occupied)
        by_knights = chess.BB_KNIGHT_ATTACKS[queen] & army.attacks_of[KNIGHT]
        by_sliders = (diagonals & army.attacks_of[BISHOP] | straights & army.attacks_of[ROOK]) & army.attacked_twice
        for slot, squares in ((_KNIGHT_AT_QUEEN, by_knights), (_SLIDER_AT_QUEEN, by_sliders)):
            if squares & safe:
                yield slot, army.sign * (squares & safe).bit_count(), queen


def restraint(position: ChessPosition) -> Iterator[Feature]:
    board = position.shared_board
    for army, enemy in armies(position):
        for square in _lone_blockers(board, army, enemy.king):
            if enemy.squares >> square & 1:
                yield _PINNED_PAWN if enemy.pawns >> square & 1 else _PINNED_OFFICER, army.sign, square
            elif not army.pawns >> square & 1:
                yield _DISCOVERY, army.sign, square
        yield from _approaches_to_queen(board, army, enemy)
        firmly_held = enemy.attacks_of[PAWN] | enemy.attacked_twice & ~army.attacked_twice
        behind = forward(army.pawns, enemy.colour)
        counted = (
            (_CONTESTED, army.attacked & enemy.attacked & ~firmly_held),
            (_SPACE, (behind | forward(behind, enemy.colour)) & HOME_CENTRES[army.colour] & ~enemy.attacked),
            (_PAWN_MOVE, forward(army.pawns, army.colour) & ~board.occupied & ~firmly_held),
        )
        for slot, squares in counted:
            for square in scan_reversed(squares):
                yield slot, army.sign, square


def king_distance(position: ChessPosition) -> Iterator[Feature]:
    for army, enemy in armies(position):
        for kind, square, _ in army.officers:
            for first_slot, king in ((0, army.king), (len(OFFICER_NAMES), enemy.king)):
                yield first_slot + kind - KNIGHT, army.sign * (square_distance(square, king) - 4), square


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
