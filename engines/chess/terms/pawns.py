"""Terms for the pawns."""

from collections.abc import Iterator
from functools import lru_cache

import chess
from chess import scan_reversed, square_distance

from engines.chess.rules import ChessPosition
from engines.chess.terms.sides import AHEAD, NEIGHBOUR_FILES, beside, both_sides, forward, rank_seen_by
from engines.evaluation.terms import Feature, Term

_DOUBLED, _ISOLATED, _BACKWARD, _EXPOSED, _SUPPORTED, _ABREAST, _CONNECTED_ADVANCE = range(7)
_BLOCKED, _SAFE_STEP, _FREE_PATH, _DEFENDED, _OWN_KING, _ENEMY_KING, _UNSTOPPABLE = range(6, 13)


def pawn_structure(position: ChessPosition) -> list[Feature]:
    board = position.shared_board
    return _structure(board.pawns & board.occupied_co[chess.WHITE], board.pawns, board.turn)


@lru_cache(maxsize=4096)
def _structure(white_pawns: int, all_pawns: int, turn: chess.Color) -> list[Feature]:
    features: list[Feature] = []
    for colour, own in ((chess.WHITE, white_pawns), (chess.BLACK, all_pawns ^ white_pawns)):
        sign, theirs = 1 if colour == turn else -1, all_pawns ^ own
        abreast, supported = beside(own), forward(beside(own), colour)
        held_back = forward(forward(beside(theirs), not colour), not colour)
        for square in scan_reversed(own):
            bit, ahead, neighbours = 1 << square, AHEAD[colour][square], own & NEIGHBOUR_FILES[square & 7]
            path = chess.BB_FILES[square & 7] & ahead
            if own & path:
                features.append((_DOUBLED, sign, square))
            if not neighbours or (held_back & bit and not neighbours & ~ahead):
                features.append((_BACKWARD if neighbours else _ISOLATED, sign, square))
                if not theirs & path:
                    features.append((_EXPOSED, sign, square))
            if supported & bit:
                features.append((_SUPPORTED, sign, square))
            if abreast & bit:
                features.append((_ABREAST, sign, square))
            if (supported | abreast) & bit and (advance := rank_seen_by(colour, square) - 2) > 0:
                features.append((_CONNECTED_ADVANCE, sign * advance * advance, square))
    return features


@lru_cache(maxsize=4096)
def _passers(own: int, theirs: int, colour: chess.Color) -> list[chess.Square]:
    return [
        square
        for square in scan_reversed(own)
        if not ((own | theirs) & chess.BB_FILES[square & 7] | theirs & NEIGHBOUR_FILES[square & 7])
        & AHEAD[colour][square]
    ]


def passed_pawns(position: ChessPosition) -> Iterator[Feature]:
    occupied = position.shared_board.occupied
    for ours, theirs in both_sides(position):
        colour = ours.colour
        for square in _passers(ours.pawns, theirs.pawns, colour):
            rank, path = rank_seen_by(colour, square), chess.BB_FILES[square & 7] & AHEAD[colour][square]
            yield rank - 1, ours.sign, square
            if not theirs.officers and not path & occupied:
                goal = square & 7 | (56 if colour else 0)
                if square_distance(theirs.king, goal) - (theirs.sign > 0) > min(5, 7 - rank):
                    yield _UNSTOPPABLE, ours.sign, square
            if rank < 3:
                continue
            urgency, stop = ours.sign * ((rank - 1) * (rank - 2) // 2), square + 8 if colour else square - 8
            if occupied >> stop & 1:
                yield _BLOCKED, urgency, square
            elif not theirs.attacked >> stop & 1:
                yield _SAFE_STEP, urgency, square
            if not path & (theirs.attacked | theirs.squares):
                yield _FREE_PATH, urgency, square
            if ours.attacked >> square & 1:
                yield _DEFENDED, urgency, square
            yield _OWN_KING, urgency * min(5, square_distance(ours.king, stop)), square
            yield _ENEMY_KING, urgency * min(5, square_distance(theirs.king, stop)), square


TERMS = (
    Term(
        "pawn_structure",
        "Weak pawns, weak ones on files open to the enemy, and pawns that hold together.",
        ("doubled", "isolated", "backward", "exposed", "supported", "abreast", "connected_advance"),
        pawn_structure,
    ),
    Term(
        "passed_pawns",
        "Passed pawns by rank. What helps or stops them counts 1, 3, 6 and 10 times from the fourth rank on.",
        (
            *(f"rank_{rank}" for rank in range(2, 8)),
            *("blocked", "safe_step", "free_path", "defended", "own_king_distance", "enemy_king_distance"),
            "unstoppable",
        ),
        passed_pawns,
    ),
)
