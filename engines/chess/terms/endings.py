"""Terms for endings in which the material alone misleads."""

from collections.abc import Iterator

import chess

from engines.chess.rules import PIECE_WORTH, ChessPosition
from engines.chess.terms.armies import Army, armies
from engines.evaluation.terms import Feature, Term

MATING_LEAD = 4
"""In pawns' worth of officers. Without pawns, a smaller lead seldom wins."""


def _worth(army: Army) -> int:
    return sum(PIECE_WORTH[kind] for kind, _, _ in army.officers)


def _can_force_mate(army: Army, enemy: Army) -> bool:
    two_knights = [kind for kind, _, _ in army.officers] == [chess.KNIGHT, chess.KNIGHT]
    return _worth(army) - _worth(enemy) >= MATING_LEAD and not two_knights


def mop_up(position: ChessPosition) -> Iterator[Feature]:
    for army, enemy in armies(position):
        if enemy.pawns or not _can_force_mate(army, enemy):
            continue
        file, rank = enemy.king & 7, enemy.king >> 3
        yield 0, army.sign * (max(3 - file, file - 4) + max(3 - rank, rank - 4)), enemy.king
        yield 1, army.sign * (14 - abs(file - (army.king & 7)) - abs(rank - (army.king >> 3))), army.king
        if [kind for kind, _, _ in army.officers] == [chess.KNIGHT, chess.BISHOP]:
            # Mate is forced only in the bishop's corners, which lie furthest from the other colour's long diagonal.
            on_light = position.shared_board.bishops & army.squares & chess.BB_LIGHT_SQUARES
            yield 2, army.sign * abs(file - rank if on_light else file + rank - 7), enemy.king


def drawish(position: ChessPosition) -> Iterator[Feature]:
    board = position.shared_board
    for army, enemy in armies(position):
        if not army.pawns and not _can_force_mate(army, enemy):
            lead = _worth(army) - _worth(enemy) - enemy.pawns.bit_count()
            if lead > 0:
                yield 0, army.sign * lead, None
    if not board.knights | board.rooks | board.queens and board.bishops.bit_count() == 2:
        own = board.occupied_co[board.turn]
        if (board.bishops & own).bit_count() == (board.bishops & chess.BB_LIGHT_SQUARES).bit_count() == 1:
            yield 1, (board.pawns & own).bit_count() - (board.pawns & ~own).bit_count(), None


TERMS = (
    Term(
        "mop_up",
        "Against a king without pawns: driving it to the edge, coming close, and the corner for bishop and knight.",
        ("edge", "closeness", "bishop_corner"),
        mop_up,
    ),
    Term(
        "drawish",
        "Pawns' worth of a lead that seldom wins: too small without pawns, or with bishops of opposite colours.",
        ("pawnless_lead", "opposite_bishops_lead"),
        drawish,
    ),
)
