"""What chess evaluations measure. Tables are written from White's side, and mirrored for Black."""

from collections.abc import Iterator
from functools import lru_cache

import chess
from chess import scan_reversed

from engines.chess.rules import PIECE_WORTH, ChessPosition
from engines.evaluation import Feature, Term, Vocabulary

CENTRE = chess.BB_CENTER
AROUND_CENTRE = 0x00003C3C3C3C0000 & ~CENTRE
_PIECES = ("pawn", "knight", "bishop", "rook", "queen", "king")
_ADJACENT_FILES = [(file << 1 & ~chess.BB_FILE_A | file >> 1 & ~chess.BB_FILE_H) for file in chess.BB_FILES]


def _ahead(colour: chess.Color, square: chess.Square) -> int:
    rank = square >> 3
    return chess.BB_ALL << 8 * (rank + 1) & chess.BB_ALL if colour else (1 << 8 * rank) - 1


_AHEAD = [[_ahead(colour, square) for square in chess.SQUARES] for colour in (chess.BLACK, chess.WHITE)]


class _Army:
    """One side's pieces and what they attack, worked out once for all terms."""

    __slots__ = ("attacked", "colour", "king", "officers", "pawn_attacks", "pawns", "sign", "squares")

    def __init__(self, board: chess.Board, colour: chess.Color) -> None:
        self.colour = colour
        self.sign = 1 if colour == board.turn else -1
        self.squares = own = board.occupied_co[colour]
        self.pawns = pawns = board.pawns & own
        self.king = (board.kings & own).bit_length() - 1
        beside = (pawns & ~chess.BB_FILE_A) >> 1 | (pawns & ~chess.BB_FILE_H) << 1
        self.pawn_attacks = beside << 8 if colour else beside >> 8
        self.officers = [
            (kind, square, board.attacks_mask(square))
            for kind, bits in enumerate((board.knights, board.bishops, board.rooks, board.queens), chess.KNIGHT)
            for square in scan_reversed(bits & own)
        ]
        self.attacked = self.pawn_attacks | chess.BB_KING_ATTACKS[self.king]
        for _, _, attacks in self.officers:
            self.attacked |= attacks


@lru_cache(maxsize=1)
def _armies(position: ChessPosition) -> tuple[tuple[_Army, _Army], ...]:
    """Each side, paired with its enemy."""
    white, black = _Army(position.shared_board, chess.WHITE), _Army(position.shared_board, chess.BLACK)
    return (white, black), (black, white)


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
    for army, enemy in _armies(position):
        open_to_us = ~(army.squares | enemy.pawn_attacks)
        for kind, square, attacks in army.officers:
            yield kind - chess.KNIGHT, army.sign * (attacks & open_to_us).bit_count(), square


def control(position: ChessPosition) -> Iterator[Feature]:
    (white, black), _ = _armies(position)
    for army, enemy in ((white, black), (black, white)):
        held = army.attacked & ~enemy.attacked
        for slot, zone in enumerate((CENTRE, AROUND_CENTRE, ~(CENTRE | AROUND_CENTRE))):
            for square in scan_reversed(held & zone):
                yield slot, army.sign, square


def exchanges(position: ChessPosition) -> Iterator[Feature]:
    """For each side, the most that one capture and its recapture would win."""
    board = position.shared_board
    for army, enemy in _armies(position):
        best, target = 0, None
        for square in scan_reversed(army.attacked & enemy.squares & ~board.kings):
            bit = 1 << square
            gain = PIECE_WORTH[board.piece_type_at(square) or 0]
            if enemy.attacked & bit:
                takers = [PIECE_WORTH[kind] for kind, _, attacks in army.officers if attacks & bit]
                gain -= 1 if army.pawn_attacks & bit else min(takers, default=gain)
            if gain > best:
                best, target = gain, square
        if best:
            yield 0 if army.sign > 0 else 1, army.sign * best, target


def pawn_structure(position: ChessPosition) -> list[Feature]:
    board = position.shared_board
    return _pawn_features(board.pawns & board.occupied_co[chess.WHITE], board.pawns, board.turn)


@lru_cache(maxsize=4096)
def _pawn_features(white_pawns: int, all_pawns: int, turn: chess.Color) -> list[Feature]:
    features: list[Feature] = []
    for colour, own in ((chess.WHITE, white_pawns), (chess.BLACK, all_pawns ^ white_pawns)):
        sign = 1 if colour == turn else -1
        for square in scan_reversed(own):
            file, beside, ahead = chess.BB_FILES[square & 7], _ADJACENT_FILES[square & 7], _AHEAD[colour][square]
            if own & file & ahead:
                features.append((0, sign, square))
            elif not all_pawns & ~own & (file | beside) & ahead:
                features.append((2, sign * (square >> 3 if colour else 7 - (square >> 3)), square))
            if not own & beside:
                features.append((1, sign, square))
    return features


def king_safety(position: ChessPosition) -> Iterator[Feature]:
    for army, enemy in _armies(position):
        king, ring = army.king, chess.BB_KING_ATTACKS[army.king]
        front = (ring | (ring << 8 if army.colour else ring >> 8)) & _AHEAD[army.colour][king]
        yield 0, army.sign * (army.pawns & front).bit_count(), king
        yield 1, army.sign * (not army.pawns & chess.BB_FILES[king & 7]), king
        yield 2, army.sign * (ring & enemy.attacked).bit_count(), king


def stage(position: ChessPosition) -> int:
    board = position.shared_board
    minors = (board.knights | board.bishops).bit_count()
    return max(0, 24 - minors - 2 * board.rooks.bit_count() - 4 * board.queens.bit_count())


VOCABULARY = Vocabulary(
    terms=(
        Term("material", "Pieces on the board.", _PIECES[:5], material),
        Term("piece_squares", "A value for each piece on each square.", _PIECES, piece_squares, by_square=True),
        Term("manoeuvrability", "Squares that a piece can go to, safe from pawns.", _PIECES[1:5], manoeuvrability),
        Term("control", "Squares that only one side attacks.", ("centre", "around_centre", "rest"), control),
        Term("exchanges", "Pawns' worth that each side's best capture would win.", ("mover", "waiter"), exchanges),
        Term(
            "pawn_structure",
            "Doubled and isolated pawns, and the ranks that passed pawns have reached.",
            ("doubled", "isolated", "passed_rank"),
            pawn_structure,
        ),
        Term(
            "king_safety",
            "Pawns before the king, no pawn on its file, and attacked squares beside it.",
            ("shield_pawn", "open_file", "attacked_square"),
            king_safety,
        ),
    ),
    phases=("middle", "end"),
    stage=stage,
    stages_per_phase=24,
    squares=tuple(chess.SQUARE_NAMES),
    table_rows=tuple(tuple(range(rank, rank + 8)) for rank in range(56, -1, -8)),
)
