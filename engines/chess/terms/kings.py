"""Terms for sheltering one king and attacking the other."""

from collections.abc import Iterator

import chess
from chess import BB_KING_ATTACKS, BISHOP, KNIGHT, QUEEN, ROOK, scan_reversed

from engines.chess.rules import ChessPosition
from engines.chess.terms.sides import AHEAD, NEIGHBOUR_FILES, OFFICER_NAMES, both_sides, forward, lines_from
from engines.evaluation.terms import Feature, Term

MAX_PRESSURE = 20
_FIRST_CHECK, _WEAK_SQUARE, _OPEN_LINE, _PRESSURE = 4, 8, 9, 10


def king_safety(position: ChessPosition) -> Iterator[Feature]:
    for ours, theirs in both_sides(position):
        king, colour = ours.king, ours.colour
        ring = BB_KING_ATTACKS[king]
        further = forward(ring, colour) & ~ring & ~(1 << king)
        bare_files = [not ours.pawns & file for file in chess.BB_FILES[max(0, (king & 7) - 1) : (king & 7) + 2]]
        bare_own_file = not ours.pawns & chess.BB_FILES[king & 7]
        amounts = (
            (ours.pawns & ring).bit_count(),
            (ours.pawns & further).bit_count(),
            bare_own_file,
            sum(bare_files) - bare_own_file,
            (theirs.pawns & (further | forward(further, colour)) & ~forward(ours.pawns, colour)).bit_count(),
            (ring & theirs.attacked).bit_count(),
        )
        for slot, amount in enumerate(amounts):
            if amount:
                yield slot, ours.sign * amount, king


def king_pawns(position: ChessPosition) -> Iterator[Feature]:
    for ours, theirs in both_sides(position):
        file, mirror = ours.king & 7, 0 if ours.colour else 56
        zone = (chess.BB_FILES[file] | NEIGHBOUR_FILES[file]) & ~AHEAD[not ours.colour][ours.king]
        for table, pawns in enumerate((ours.pawns, theirs.pawns & ~forward(ours.pawns, ours.colour))):
            for square in scan_reversed(pawns & zone):
                yield 64 * table + (square ^ mirror), ours.sign, square


def king_attack(position: ChessPosition) -> Iterator[Feature]:
    board = position.shared_board
    for ours, theirs in both_sides(position):
        sign, king, ring = ours.sign, theirs.king, BB_KING_ATTACKS[theirs.king]
        zone, pressure = ring | forward(ring, theirs.colour), 0
        for kind, square, attacks in ours.officers:
            if hits := (attacks & zone).bit_count():
                pressure += 2
                yield kind - KNIGHT, sign * hits, square

        weak = ring & ours.attacked & ~theirs.attacked_twice
        safe = ~ours.squares & (~theirs.attacked | weak & ours.attacked_twice)
        diagonals, straights = lines_from(king, board.occupied)
        checks = chess.BB_KNIGHT_ATTACKS[king], diagonals, straights, diagonals | straights
        for kind in (KNIGHT, BISHOP, ROOK, QUEEN):
            if checks[kind - KNIGHT] & ours.attacks_of[kind] & safe:
                pressure += 2
                yield _FIRST_CHECK + kind - KNIGHT, sign, king

        if board.queens & ours.squares:
            pressure = min(MAX_PRESSURE, pressure + weak.bit_count())
            yield _WEAK_SQUARE, sign * weak.bit_count(), king
            yield _OPEN_LINE, sign * ((diagonals | straights) & ~theirs.squares).bit_count(), king
            yield _PRESSURE, sign * (pressure * pressure // 4), king


TERMS = (
    Term(
        "king_safety",
        "Pawns around the king, files without them, enemy pawns coming, and attacked squares beside it.",
        ("shield_pawn", "advanced_shield_pawn", "open_file", "open_next_file", "storming_pawn", "attacked_square"),
        king_safety,
    ),
    Term(
        "king_pawns",
        "By square, on the three files before the king: its own pawns, and enemy pawns that those do not block.",
        ("shelter", "storm"),
        king_pawns,
        by_square=True,
    ),
    Term(
        "king_attack",
        "Attacks near the enemy king and safe checks. With a queen: weak squares, open lines, and all of it squared.",
        (*OFFICER_NAMES, *(f"{name}_check" for name in OFFICER_NAMES), "weak_square", "open_line", "pressure"),
        king_attack,
    ),
)
