"""The moves and un-moves of White's king and one or two men against Black's king."""

from collections.abc import Mapping, Sequence
from functools import partial

import chess
import numpy as np

from engines.chess.endgames.layout import IMAGES, KING_SQUARES, SYMMETRIES
from engines.retrograde.batch import OPEN, Batch, add_link, address_of, load_byte, result
from engines.retrograde.endgame import Walker
from engines.retrograde.entries import DRAW, LOST, NO_POSITION
from engines.search.compiling.intrinsics import lowest_square, without_lowest
from engines.search.compiling.jit import Record, inline, kernel, routine, signed

_PAWN, _KING, _WHITE_TO_MOVE, _BLACK_TO_MOVE = int(chess.PAWN), int(chess.KING), 0, 1


def _reach(kind: int, square: int) -> int:
    board = chess.BaseBoard.empty()
    board.set_piece_at(square, chess.Piece(kind, chess.WHITE) if kind else None)
    return signed(board.attacks_mask(square))


def _symmetries_to_king_square(has_pawn: int, square: int) -> int:
    images = [image[square] for image in IMAGES[: SYMMETRIES[has_pawn]]]
    return sum(1 << symmetry for symmetry, image in enumerate(images) if image == min(images))


_REACH = np.array([[_reach(kind, square) for square in range(64)] for kind in range(_KING + 1)])
"""On an empty board. Kind 0, an absent man, reaches nothing."""
_BETWEEN = np.array([[signed(chess.between(one, other)) for other in range(64)] for one in range(64)])
_IMAGES = np.array(IMAGES)
_KING_SQUARES = np.array([np.resize(squares, 32) for squares in KING_SQUARES])
_KING_PLACES = np.array([np.searchsorted(squares, range(64)) for squares in KING_SQUARES])
_TO_KING_SQUARE = np.array([[_symmetries_to_king_square(pawn, square) for square in range(64)] for pawn in (0, 1)])


class Ending(Record):
    """A `LoneKing` endgame as the kernels read it, with the position in hand."""

    first_kind: int
    second_kind: int
    """Zero if there is no second man."""
    has_pawn: int
    queen_table: int
    """The address of the entries to which a promotion leads."""
    rook_table: int
    # The position in hand:
    turn: int
    king: int
    lone_king: int
    first: int
    second: int
    white: int


@routine
def _index(has_pawn: int, has_second: int, turn: int, king: int, lone_king: int, first: int, second: int) -> int:
    lowest, symmetries = 1 << 62, _TO_KING_SQUARE[has_pawn & 1, king & 63]
    while symmetries:
        symmetry = lowest_square(symmetries) & 7
        index = _KING_PLACES[has_pawn & 1, _IMAGES[symmetry, king & 63] & 63] * 2 + turn
        index = index << 12 | _IMAGES[symmetry, lone_king & 63] << 6 | _IMAGES[symmetry, first & 63]
        lowest = min(lowest, index << 6 | _IMAGES[symmetry, second & 63] if has_second else index)
        symmetries = without_lowest(symmetries)
    return lowest


@inline
def _link(ending: Ending, batch: Batch, king: int, lone_king: int, first: int, second: int) -> None:
    add_link(batch, _index(ending.has_pawn, ending.second_kind, 1 - ending.turn, king, lone_king, first, second))


@inline
def _take_up(ending: Ending, index: int) -> None:
    ending.second, ending.white = index & 63, 0
    if ending.second_kind:
        ending.white = 1 << ending.second
        index >>= 6
    ending.first, ending.lone_king, ending.turn = index & 63, index >> 6 & 63, index >> 12 & 1
    ending.king = _KING_SQUARES[ending.has_pawn, index >> 13]
    ending.white |= 1 << ending.king | 1 << ending.first


@inline
def _reaches(kind: int, origin: int, target: int, blockers: int) -> bool:
    return bool(_REACH[kind & 7, origin & 63] >> target & 1) and not _BETWEEN[origin & 63, target & 63] & blockers


@routine
def _is_attacked(ending: Ending, square: int) -> bool:
    return (
        _reaches(_KING, ending.king, square, 0)
        or _reaches(ending.first_kind, ending.first, square, ending.white)
        or _reaches(ending.second_kind, ending.second, square, ending.white)
    )


@inline
def _is_position(ending: Ending, index: int) -> bool:
    king, lone_king, first, second = ending.king, ending.lone_king, ending.first, ending.second
    if king == first or ending.white >> lone_king & 1 or (ending.second_kind and second in (king, first)):
        return False
    if _reaches(_KING, king, lone_king, 0) or (ending.has_pawn and not 8 <= first < 56):
        return False
    if ending.turn == _WHITE_TO_MOVE and _is_attacked(ending, lone_king):
        return False
    return _index(ending.has_pawn, ending.second_kind, ending.turn, king, lone_king, first, second) == index


@routine
def _link_white_pieces(ending: Ending, batch: Batch) -> None:
    """But for a pawn's, White's moves are also its un-moves. The builder skips those that leave Black in check."""
    king, lone_king, first, second = ending.king, ending.lone_king, ending.first, ending.second
    occupied = ending.white | 1 << lone_king
    targets = _REACH[_KING, king] & ~_REACH[_KING, lone_king] & ~occupied
    while targets:
        _link(ending, batch, lowest_square(targets), lone_king, first, second)
        targets = without_lowest(targets)
    for is_second in range(0 if ending.has_pawn else 2):
        origin = second if is_second else first
        targets = _REACH[ending.second_kind if is_second else ending.first_kind, origin] & ~occupied
        while targets:
            target = lowest_square(targets)
            if not _BETWEEN[origin & 63, target & 63] & occupied:
                _link(ending, batch, king, lone_king, first if is_second else target, target if is_second else second)
            targets = without_lowest(targets)


@routine
def _link_pawn(ending: Ending, batch: Batch, step: int, double_step_rank: int) -> None:
    king, lone_king, target = ending.king, ending.lone_king, ending.first + step
    if target in (king, lone_king) or target < 8:
        return
    if target >= 56:
        promoted = _index(0, 0, _BLACK_TO_MOVE, king, lone_king, target, 0)
        add_link(batch, result(load_byte(ending.queen_table, promoted)))
        add_link(batch, result(load_byte(ending.rook_table, promoted)))
        add_link(batch, result(DRAW))  # a bishop or a knight
        return
    _link(ending, batch, king, lone_king, target, 0)
    if ending.first >> 3 == double_step_rank and target + step not in (king, lone_king):
        _link(ending, batch, king, lone_king, target + step, 0)


@inline
def _link_moves(ending: Ending, batch: Batch) -> None:
    if ending.turn == _WHITE_TO_MOVE:
        _link_white_pieces(ending, batch)
        if ending.has_pawn:
            _link_pawn(ending, batch, 8, 1)
        return
    targets = _REACH[_KING, ending.lone_king]
    while targets:
        target, targets = lowest_square(targets), without_lowest(targets)
        if _is_attacked(ending, target):
            continue
        if ending.white >> target & 1:
            add_link(batch, result(DRAW))
        else:
            _link(ending, batch, ending.king, target, ending.first, ending.second)


@kernel
def forward(ending: Ending, batch: Batch) -> None:
    for place in range(batch.count):
        index, start, verdict = batch.indices[place], batch.used, NO_POSITION
        _take_up(ending, index)
        if _is_position(ending, index):
            _link_moves(ending, batch)
            verdict = OPEN if batch.used > start else LOST if _is_attacked(ending, ending.lone_king) else DRAW
        batch.verdicts[place], batch.ends[place] = verdict, batch.used


@kernel
def backward(ending: Ending, batch: Batch) -> None:
    for place in range(batch.count):
        _take_up(ending, batch.indices[place])
        if ending.turn == _BLACK_TO_MOVE:
            _link_white_pieces(ending, batch)
            if ending.has_pawn:
                _link_pawn(ending, batch, -8, 3)
        else:
            origins = _REACH[_KING, ending.lone_king] & ~_REACH[_KING, ending.king] & ~ending.white
            while origins:
                _link(ending, batch, ending.king, lowest_square(origins), ending.first, ending.second)
                origins = without_lowest(origins)
        batch.ends[place] = batch.used


def walker_for(kinds: Sequence[int], needed: Mapping[str, bytes]) -> Walker:
    ending = Ending.allocate()
    ending.first_kind, ending.second_kind = (*kinds, 0)[:2]
    if _PAWN in kinds:
        ending.has_pawn, ending.queen_table, ending.rook_table = 1, address_of(needed["KQK"]), address_of(needed["KRK"])
    return Walker(partial(forward, ending), partial(backward, ending))
