"""Terms for sheltering one king and attacking the other."""

from collections.abc import Iterator

import chess
from chess import BB_KING_ATTACKS, BISHOP, KNIGHT, QUEEN, ROOK, scan_reversed

from engines.chess.rules import ChessPosition
from engines.chess.terms.armies import AHEAD, NEIGHBOUR_FILES, OFFICER_NAMES, armies, forward, lines_from
from engines.evaluation.terms import Feature, Term

MAX_PRESSURE = 20
_FIRST_CHECK, _WEAK_SQUARE, _OPEN_LINE, _PRESSURE = 4, 8, 9, 10


def king_safety(position: ChessPosition) -> Iterator[Feature]:
    for army, enemy in armies(position):
        king, colour = army.king, army.colour
        ring = BB_KING_ATTACKS[king]
        further = forward(ring, colour) & ~ring & ~(1 << king)
        bare_files = [not army.pawns & file for file in chess.BB_FILES[max(0, (king & 7) - 1) : (king & 7) + 2]]
        bare_own_file = not army.pawns & chess.BB_FILES[king & 7]
        amounts = (
            (army.pawns & ring).bit_count(),
            (army.pawns & further).bit_count(),
            bare_own_file,
            sum(bare_files) - bare_own_file,
            (enemy.pawns & (further | forward(further, colour)) & ~forward(army.pawns, colour)).bit_count(),
            (ring & enemy.attacked).bit_count(),
        )
        for slot, amount in enumerate(amounts):
            if amount:
                yield slot, army.sign * amount, king


def king_pawns(position: ChessPosition) -> Iterator[Feature]:
    for army, enemy in armies(position):
        file, mirror = army.king & 7, 0 if army.colour else 56
        zone = (chess.BB_FILES[file] | NEIGHBOUR_FILES[file]) & ~AHEAD[not army.colour][army.king]
        for table, pawns in enumerate((army.pawns, enemy.pawns & ~forward(army.pawns, army.colour))):
            for square in scan_reversed(pawns & zone):
                yield 64 * table + (square ^ mirror), army.sign, square


def king_attack(position: ChessPosition) -> Iterator[Feature]:
    board = position.shared_board
    for army, enemy in armies(position):
        sign, king, ring = army.sign, enemy.king, BB_KING_ATTACKS[enemy.king]
        zone, pressure = ring | forward(ring, enemy.colour), 0
        for kind, square, attacks in army.officers:
            if hits := (attacks & zone).bit_count():
                pressure += 2
                yield kind - KNIGHT, sign * hits, square

        weak = ring & army.attacked & ~enemy.attacked_twice
        safe = ~army.squares & (~enemy.attacked | weak & army.attacked_twice)
        diagonals, straights = lines_from(king, board.occupied)
        checks = chess.BB_KNIGHT_ATTACKS[king], diagonals, straights, diagonals | straights
        for kind in (KNIGHT, BISHOP, ROOK, QUEEN):
            if checks[kind - KNIGHT] & army.attacks_of[kind] & safe:
                pressure += 2
                yield _FIRST_CHECK + kind - KNIGHT, sign, king

        if board.queens & army.squares:
            pressure = min(MAX_PRESSURE, pressure + weak.bit_count())
            yield _WEAK_SQUARE, sign * weak.bit_count(), king
            yield _OPEN_LINE, sign * ((diagonals | straights) & ~enemy.squares).bit_count(), king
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
