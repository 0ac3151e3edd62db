"""What the network reads: where the pieces stand, and facts about them, whose twin is `kernel/network_facts.py`."""

from collections.abc import Iterator

import chess
from chess import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK, scan_reversed

from engines.chess.network import (
    CHECK,
    COUNT,
    DANGER,
    ENEMY_KING,
    FACTS_OF_A_SIDE,
    LEVELS,
    MOVES,
    OWN_KING,
    PLACES,
    RING,
    STOP,
)
from engines.chess.rules import PIECE_WORTH, ChessPosition
from engines.chess.terms.sides import AHEAD, NEIGHBOUR_FILES, SidePieces, both_sides, lines_from, rank_seen_by

_Fact = tuple[int, int, int]
"""The subject, the kind from 1 or the rank, and the level."""


def inputs_of(position: ChessPosition) -> tuple[list[int], list[int]]:
    """Those of the mover's view, which alone has the facts, and those of the other's."""
    board = position.shared_board
    facts = [
        PLACES + FACTS_OF_A_SIDE * (ours.sign < 0) + (subject * 6 + kind - 1) * LEVELS + min(level, LEVELS - 1)
        for ours, theirs in both_sides(position)
        for source in (_material, _moves, _dangers, _king_attack, _passed_pawns)
        for subject, kind, level in source(board, ours, theirs)
    ]
    return _places(board, board.turn) + facts, _places(board, not board.turn)


def _places(board: chess.Board, viewer: chess.Color) -> list[int]:
    """On a board turned so that the viewer plays upwards with the king on the left half."""
    flip = (0 if viewer else 56) | (7 if (board.king(viewer) or 0) & 4 else 0)
    return [
        (kind - 1 + 6 * (colour != viewer)) * 64 + (square ^ flip)
        for colour in chess.COLORS
        for kind in chess.PIECE_TYPES
        for square in scan_reversed(board.pieces_mask(kind, colour))
    ]


def _material(board: chess.Board, ours: SidePieces, theirs: SidePieces) -> Iterator[_Fact]:
    """How many there are of each kind, and in the king's place the lead in pawns."""
    lead = 0
    for kind in range(PAWN, KING):
        if count := board.pieces_mask(kind, ours.colour).bit_count():
            yield COUNT, kind, count - 1
        lead += PIECE_WORTH[kind] * (count - board.pieces_mask(kind, theirs.colour).bit_count())
    if lead > 0:
        yield COUNT, KING, lead - 1


def _moves(board: chess.Board, ours: SidePieces, theirs: SidePieces) -> Iterator[_Fact]:
    """An officer's that are safe from pawns, and the king's safe ones. From the fourth on, two make a level."""
    reaches = [(kind, attacks & ~theirs.attacks_of[PAWN]) for kind, _, attacks in ours.officers]
    for kind, reach in (*reaches, (KING, chess.BB_KING_ATTACKS[ours.king] & ~theirs.attacked)):
        moves = (reach & ~ours.squares).bit_count()
        yield MOVES, kind, min(moves, 2 + moves // 2)


def _dangers(board: chess.Board, ours: SidePieces, theirs: SidePieces) -> Iterator[_Fact]:
    """A piece that is undefended (1), attacked (2), or attacked by a cheaper one (4)."""
    cheaper = 0
    for kind in range(PAWN, KING):
        for square in scan_reversed(board.pieces_mask(kind, ours.colour) & (theirs.attacked | ~ours.attacked)):
            attack = (theirs.attacked >> square & 1) + (cheaper >> square & 1)
            yield DANGER, kind, 2 * attack + (~ours.attacked >> square & 1)
        if kind != KNIGHT:
            cheaper |= theirs.attacks_of[kind] | theirs.attacks_of[KNIGHT] * (kind == BISHOP)


def _king_attack(board: chess.Board, ours: SidePieces, theirs: SidePieces) -> Iterator[_Fact]:
    """The squares beside the enemy king that each kind attacks, and whether it has a check (0) or a safe one (1)."""
    for kind in range(PAWN, KING):
        if hits := (ours.attacks_of[kind] & chess.BB_KING_ATTACKS[theirs.king]).bit_count():
            yield RING, kind, hits - 1
    diagonals, straights = lines_from(theirs.king, board.occupied)
    lines = chess.BB_KNIGHT_ATTACKS[theirs.king], diagonals, straights, diagonals | straights
    for kind, line in zip((KNIGHT, BISHOP, ROOK, QUEEN), lines, strict=True):
        if checks := line & ours.attacks_of[kind] & ~ours.squares:
            yield CHECK, kind, bool(checks & ~theirs.attacked)


def _passed_pawns(board: chess.Board, ours: SidePieces, theirs: SidePieces) -> Iterator[_Fact]:
    """Each king's distance from the square before it, and whether that is attacked (1), defended (2) or taken (4)."""
    for square in scan_reversed(ours.pawns):
        if not theirs.pawns & AHEAD[ours.colour][square] & (NEIGHBOUR_FILES[square & 7] | chess.BB_FILES[square & 7]):
            rank, stop = rank_seen_by(ours.colour, square), square + (8 if ours.colour else -8)
            yield OWN_KING, rank, chess.square_distance(ours.king, stop)
            yield ENEMY_KING, rank, chess.square_distance(theirs.king, stop)
            controls = (theirs.attacked, ours.attacked, board.occupied)
            yield STOP, rank, sum((squares >> stop & 1) << bit for bit, squares in enumerate(controls))
