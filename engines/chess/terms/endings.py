"""Terms for endings in which the material alone misleads."""

from collections.abc import Iterator

import chess

from engines.chess.rules import PIECE_WORTH, ChessPosition
from engines.chess.terms.sides import SidePieces, both_sides
from engines.evaluation.terms import Feature, Term

MATING_LEAD = 4
"""In pawns' worth of officers. Without pawns, a smaller lead seldom wins."""


def _worth(ours: SidePieces) -> int:
    return sum(PIECE_WORTH[kind] for kind, _, _ in ours.officers)


def _can_force_mate(ours: SidePieces, theirs: SidePieces) -> bool:
    two_knights = [kind for kind, _, _ in ours.officers] == [chess.KNIGHT, chess.KNIGHT]
    return _worth(ours) - _worth(theirs) >= MATING_LEAD and not two_knights


def mop_up(position: ChessPosition) -> Iterator[Feature]:
    for ours, theirs in both_sides(position):
        if theirs.pawns or not _can_force_mate(ours, theirs):
            continue
        file, rank = theirs.king & 7, theirs.king >> 3
        yield 0, ours.sign * (max(3 - file, file - 4) + max(3 - rank, rank - 4)), theirs.king
        yield 1, ours.sign * (14 - abs(file - (ours.king & 7)) - abs(rank - (ours.king >> 3))), ours.king
        if [kind for kind, _, _ in ours.officers] == [chess.KNIGHT, chess.BISHOP]:
            # Mate is forced only in the bishop's corners, which lie furthest from the other colour's long diagonal.
            on_light = position.shared_board.bishops & ours.squares & chess.BB_LIGHT_SQUARES
            yield 2, ours.sign * abs(file - rank if on_light else file + rank - 7), theirs.king


def drawish(position: ChessPosition) -> Iterator[Feature]:
    board = position.shared_board
    for ours, theirs in both_sides(position):
        if not ours.pawns and not _can_force_mate(ours, theirs):
            lead = _worth(ours) - _worth(theirs) - theirs.pawns.bit_count()
            if lead > 0:
                yield 0, ours.sign * lead, None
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
