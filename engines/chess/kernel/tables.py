"""The tables that never change. They take a few milliseconds to build, so they are stored nowhere."""

import random
from functools import cache

import chess
import numpy as np
import numpy.typing as npt

from engines.chess.kernel.state import BLACK, WHITE, Geometry
from engines.chess.terms.sides import AHEAD, NEIGHBOUR_FILES
from engines.search.compiling.jit import Words

_FILES, _RANKS = np.arange(64) & 7, np.arange(64) >> 3
_OTHERS = ~np.eye(64, dtype=bool)


@cache
def geometry() -> Geometry:
    tables = Geometry.allocate()
    _fill_attacks(tables)
    _fill_lines(tables)
    _fill_keys(tables)
    return tables


def _words(bitboards: npt.ArrayLike) -> Words:
    return np.array(bitboards, np.uint64).view(np.int64)


def _bitboards(members: npt.NDArray[np.bool_]) -> Words:
    """The last axis says, for each square, whether it is in the set."""
    return np.packbits(members, axis=-1, bitorder="little").view("<i8")[..., 0]


def _fill_attacks(tables: Geometry) -> None:
    for side, colour in ((WHITE, chess.WHITE), (BLACK, chess.BLACK)):
        tables.pawn_attacks[side] = _words(chess.BB_PAWN_ATTACKS[colour])
        tables.ahead[side] = _words(AHEAD[colour])
    tables.knight_attacks[:] = _words(chess.BB_KNIGHT_ATTACKS)
    tables.king_attacks[:] = _words(chess.BB_KING_ATTACKS)
    tables.neighbour_files[:] = _words(NEIGHBOUR_FILES)
    tables.rank_attacks[:] = [
        [chess.BB_RANK_ATTACKS[file][inner << 1 & chess.BB_RANK_MASKS[file]] for inner in range(64)]
        for file in range(8)
    ]


def _fill_lines(tables: Geometry) -> None:
    squares = np.arange(64)
    low, high = np.minimum.outer(squares, squares), np.maximum.outer(squares, squares)
    numbered_between = _bitboards((low[..., None] < squares) & (squares < high[..., None]))
    lines = []
    for coordinate in (_RANKS - _FILES, _RANKS + _FILES, _FILES, _RANKS):
        aligned = np.equal.outer(coordinate, coordinate)
        lines.append(_bitboards(aligned & _OTHERS))
        tables.line_through[:] |= np.where(aligned & _OTHERS, _bitboards(aligned)[:, None], 0)
    tables.between[:] = tables.line_through & numbered_between
    tables.rising[:], tables.falling[:], tables.file[:], rank = lines
    tables.bishop_rays[:] = tables.rising | tables.falling
    tables.rook_rays[:] = tables.file | rank
    tables.distances[:] = np.maximum(abs(np.subtract.outer(_FILES, _FILES)), abs(np.subtract.outer(_RANKS, _RANKS)))


def _fill_keys(tables: Geometry) -> None:
    rng = random.Random(0)
    for keys in (tables.piece_keys, tables.castling_keys, tables.en_passant_keys):
        keys[:] = np.frombuffer(rng.randbytes(keys.nbytes), "<i8").reshape(keys.shape)
    tables.en_passant_keys[0] = 0
    tables.side_key = rng.getrandbits(63)
