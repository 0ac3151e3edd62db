"""Turns played games into the positions from which the network learns, each with its target."""

import math
from typing import Annotated

from engines.chess.kernel.attacks import occupied_squares
from engines.chess.kernel.evaluate import evaluate
from engines.chess.kernel.evaluate_network import is_mop_up
from engines.chess.kernel.moves import is_noisy, list_moves
from engines.chess.kernel.state import BLACK, KING, WHITE, Node, Search
from engines.chess.training.kernel.selfplay import MAX_SCORE, PlayedGame, advance
from engines.search.compiling.intrinsics import lowest_square, neighbour, swap_bytes, without_lowest
from engines.search.compiling.jit import Bytes, Record, Shorts, inline, kernel

BASE, TARGET = range(2)
TARGET_ONE = 2**14
ILLEGAL = -1
_MAX_SWING = 0.1
"""Of expected points, in a ply. A larger one is mostly the small search's blunder, which says little of a position."""


class Sample(Record):
    """A quiet position in 32 bytes, turned so that the mover plays upwards."""

    occupied: int
    pieces: Annotated[Bytes, (16,)]
    """Four bits for each occupied square: the kind, and 6 more for an enemy."""
    labels: Annotated[Shorts, (2,)]
    """The value of the written terms, and the mover's expected points."""


@inline
def expected_points(score: float, scale: float) -> float:
    return 1 / (1 + math.exp(-score / scale))


@inline
def _pack(search: Search, node: Node, sample: Sample) -> None:
    side = node.side & 1
    squares = sample.occupied = swap_bytes(occupied_squares(node)) if side else occupied_squares(node)
    for number in range(32):
        if squares:
            square = lowest_square(squares) ^ 56 * side
            piece = node.kinds[square] + 6 * (node.sides[side ^ 1] >> square & 1)
            sample.pieces[number >> 1] |= piece << (number & 1) * 4
            squares = without_lowest(squares)
    sample.labels[BASE] = max(-MAX_SCORE, min(MAX_SCORE, evaluate(search, node)))


@inline
def unpack(sample: Sample, node: Node) -> None:
    """With White to move, and only as much of a node as the network reads."""
    node.side = node.sides[WHITE] = node.sides[BLACK] = 0
    for kind in range(KING + 1):
        node.pieces[kind] = 0
    squares, number = sample.occupied, 0
    while squares:
        square, piece = lowest_square(squares) & 63, sample.pieces[number >> 1 & 15] >> (number & 1) * 4 & 15
        side = int(piece >= 6)
        node.kinds[square] = kind = piece - 6 * side & 7
        node.pieces[kind] |= 1 << square
        node.sides[side] |= 1 << square
        squares, number = without_lowest(squares), number + 1


@inline
def _is_legal(search: Search, node: Node, move: int) -> bool:
    found = False
    for index in range(list_moves(search, node)):
        found |= node.moves[index] == move
    return found


@kernel
def add_samples(search: Search, root: Node, game: PlayedGame, first: Sample, scale: float, foresight: float) -> int:
    """Fill zeroed samples from `first` on, and count them, or return ILLEGAL. `root` holds the start.

    A target is TD(λ) over the scores that follow and the result, with `foresight` as λ. The scores are overwritten.
    """
    later, to_come = game.result / 2, 0.0
    for ply in range(game.length - 1, game.random_plies - 1, -1):
        points = expected_points(game.scores[ply], scale)
        later, to_come = points, foresight * (max(-_MAX_SWING, min(_MAX_SWING, later - points)) + to_come)
        game.scores[ply] = round(max(0.0, min(1.0, points + to_come)) * TARGET_ONE)
    count = 0
    for ply in range(game.length):
        move = int(game.moves[ply])
        if not _is_legal(search, root, move):
            return ILLEGAL
        if ply >= game.random_plies and not (root.checkers or is_noisy(root, move) or is_mop_up(root)):
            sample = neighbour(first, count)
            _pack(search, root, sample)
            sample.labels[TARGET] = game.scores[ply] if root.side == WHITE else TARGET_ONE - game.scores[ply]
            count += 1
        advance(search, root, move)
    return count
