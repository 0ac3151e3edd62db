"""Terms for what the pieces are worth, where they stand and what they attack."""

from collections.abc import Iterator
from functools import lru_cache

import chess
from chess import BISHOP, KNIGHT, PAWN, QUEEN, ROOK, scan_reversed

from engines.chess.rules import PIECE_WORTH, ChessPosition
from engines.chess.terms.sides import AHEAD, NEIGHBOUR_FILES, OFFICER_NAMES, beside, both_sides, forward, rank_seen_by
from engines.evaluation.terms import Feature, Term

CENTRE = chess.BB_CENTER
AROUND_CENTRE = 0x00003C3C3C3C0000 & ~CENTRE
ROOM = 4
"""An officer with fewer moves than this is cramped."""


@lru_cache(maxsize=1)
def _men(position: ChessPosition) -> list[tuple[int, int, int, int]]:
    """(piece index, sign, square, square as its owner sees it) for every piece."""
    board = position.shared_board
    kinds = (board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings)
    return [
        (kind, sign, square, square ^ mirror)
        for colour, sign in ((board.turn, 1), (not board.turn, -1))
        for mirror in [0 if colour else 56]
        for kind, bits in enumerate(kinds)
        for square in scan_reversed(bits & board.occupied_co[colour])
    ]


def material(position: ChessPosition) -> list[Feature]:
    return [(kind, sign, square) for kind, sign, square, _ in _men(position) if kind < 5]


def piece_squares(position: ChessPosition) -> list[Feature]:
    return [(64 * kind + seen, sign, square) for kind, sign, square, seen in _men(position)]


def manoeuvrability(position: ChessPosition) -> Iterator[Feature]:
    for ours, theirs in both_sides(position):
        open_to_us = ~(ours.squares | theirs.attacks_of[PAWN])
        for kind, square, attacks in ours.officers:
            moves = (attacks & open_to_us).bit_count()
            yield kind - KNIGHT, ours.sign * moves, square
            if moves < ROOM:
                yield len(OFFICER_NAMES) + kind - KNIGHT, ours.sign * (ROOM - moves), square


def control(position: ChessPosition) -> list[Feature]:
    return [
        (slot, ours.sign, square)
        for ours, theirs in both_sides(position)
        for slot, zone in enumerate((CENTRE, AROUND_CENTRE, ~(CENTRE | AROUND_CENTRE)))
        for square in scan_reversed(ours.attacked & ~theirs.attacked & zone)
    ]


def exchanges(position: ChessPosition) -> Iterator[Feature]:
    """For each side, the most that one capture and its recapture would win."""
    board = position.shared_board
    for ours, theirs in both_sides(position):
        best, target = 0, None
        for square in scan_reversed(ours.attacked & theirs.squares & ~board.kings):
            bit = 1 << square
            gain = PIECE_WORTH[board.piece_type_at(square) or 0]
            if theirs.attacked & bit:
                gain -= next((PIECE_WORTH[kind] for kind in range(PAWN, QUEEN) if ours.attacks_of[kind] & bit), gain)
            if gain > best:
                best, target = gain, square
        if best:
            yield 0 if ours.sign > 0 else 1, ours.sign * best, target


def threats(position: ChessPosition) -> Iterator[Feature]:
    board = position.shared_board
    minors, majors = board.knights | board.bishops, board.rooks | board.queens
    for ours, theirs in both_sides(position):
        by_minors, loose = ours.attacks_of[KNIGHT] | ours.attacks_of[BISHOP], ours.attacked & ~theirs.attacked
        pushed = forward(ours.pawns, ours.colour) & ~board.occupied & ~theirs.attacks_of[PAWN]
        targets = (
            ours.attacks_of[PAWN] & (minors | majors),
            by_minors & minors,
            by_minors & majors,
            ours.attacks_of[ROOK] & board.queens,
            loose & (minors | majors),
            loose & board.pawns,
            forward(beside(pushed & (ours.attacked | ~theirs.attacked)), ours.colour) & (minors | majors),
        )
        for slot, squares in enumerate(targets):
            if squares := squares & theirs.squares:
                for square in scan_reversed(squares):
                    yield slot, ours.sign, square


_PAIR, _OPEN, _HALF_OPEN, _KNIGHT_OUTPOST, _BISHOP_OUTPOST, _SHELTERED, _BISHOP_PAWN, _KNIGHT_PAWN = range(8)


def piece_play(position: ChessPosition) -> Iterator[Feature]:
    board = position.shared_board
    for ours, theirs in both_sides(position):
        sign, colour, bishops = ours.sign, ours.colour, board.bishops & ours.squares
        if bishops & chess.BB_LIGHT_SQUARES and bishops & chess.BB_DARK_SQUARES:
            yield _PAIR, sign, chess.msb(bishops)
        for kind, square, _ in ours.officers:
            bit = 1 << square
            if kind == ROOK and not ours.pawns & (file := chess.BB_FILES[square & 7]):
                yield _HALF_OPEN if theirs.pawns & file else _OPEN, sign, square
            if kind >= ROOK:
                continue
            if (
                ours.attacks_of[PAWN] & bit
                and rank_seen_by(colour, square) >= 3
                and not theirs.pawns & NEIGHBOUR_FILES[square & 7] & AHEAD[colour][square]
            ):
                yield _KNIGHT_OUTPOST if kind == KNIGHT else _BISHOP_OUTPOST, sign, square
            if forward(bit, colour) & board.pawns:
                yield _SHELTERED, sign, square
            if kind == BISHOP:
                shade = chess.BB_LIGHT_SQUARES if bit & chess.BB_LIGHT_SQUARES else chess.BB_DARK_SQUARES
                yield _BISHOP_PAWN, sign * (ours.pawns & shade).bit_count(), square
            else:
                yield _KNIGHT_PAWN, sign * (ours.pawns.bit_count() - 4), square


def tempo(position: ChessPosition) -> list[Feature]:
    return [(0, 1, None)]


TERMS = (
    Term("material", "Pieces on the board.", ("pawn", *OFFICER_NAMES), material),
    Term(
        "piece_squares",
        "A value for each piece on each square.",
        ("pawn", *OFFICER_NAMES, "king"),
        piece_squares,
        by_square=True,
    ),
    Term(
        "manoeuvrability",
        "Squares that a piece can go to, safe from pawns, and how many it is short of four.",
        (*OFFICER_NAMES, *(f"cramped_{name}" for name in OFFICER_NAMES)),
        manoeuvrability,
    ),
    Term("control", "Squares that only one side attacks.", ("centre", "around_centre", "rest"), control),
    Term("exchanges", "Pawns' worth that each side's best capture would win.", ("mover", "waiter"), exchanges),
    Term(
        "threats",
        "Pieces that are attacked by cheaper ones, attacked and undefended, or a pawn's step from attack.",
        ("by_pawn", "minor_on_minor", "minor_on_major", "rook_on_queen", "loose_piece", "loose_pawn", "by_pawn_push"),
        threats,
    ),
    Term(
        "piece_play",
        "The bishop pair, rooks on open files, outposts, and how the pawns suit the minor pieces.",
        (
            *("bishop_pair", "rook_open_file", "rook_half_open_file", "knight_outpost", "bishop_outpost"),
            *("minor_behind_pawn", "pawn_on_bishop_colour", "pawn_with_knight"),
        ),
        piece_play,
    ),
    Term("tempo", "Having the move.", ("move",), tempo),
)
