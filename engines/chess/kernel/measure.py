"""The amounts of the built-in terms, for fitting. The evaluation is linear, so weights of 0 and 1 reveal them."""

from typing import Annotated

from engines.chess.kernel.board import set_up
from engines.chess.kernel.evaluate import _positional
from engines.chess.kernel.state import FIRST_SLOT, KING, PAWN_ENTRIES, Node, Search, slot
from engines.chess.terms import TERMS
from engines.search.compiling.intrinsics import load, lowest_square, neighbour, without_lowest
from engines.search.compiling.jit import Record, Shorts, inline, kernel

SLOT_COUNT = sum(len(term.weights) * (64 if term.by_square else 1) for term in TERMS)
BOARD_WORDS = 8
"""The six kinds of piece, Black's pieces, and the side to move."""
_MATERIAL, _SQUARES, _TEMPO = FIRST_SLOT["material"], FIRST_SLOT["piece_squares"], slot("tempo", "move")
_FIRST_POSITIONAL = _SQUARES + 6 * 64
_LANES, _LANE_BITS = 4, 16
"""One evaluation reveals several amounts, each in a lane of its sum."""


class Amounts(Record):
    by_slot: Annotated[Shorts, (SLOT_COUNT,)]


@inline
def _measure_placement(node: Node, amounts: Amounts) -> None:
    for side in range(2):
        sign = 1 if side == node.side else -1
        for kind in range(KING + 1):
            squares = node.pieces[kind] & node.sides[side]
            while squares:
                amounts.by_slot[_SQUARES + 64 * kind + (lowest_square(squares) ^ 56 * side)] += sign
                if kind != KING:
                    amounts.by_slot[_MATERIAL + kind] += sign
                squares = without_lowest(squares)


@inline
def _measure_lanes(search: Search, node: Node, amounts: Amounts, first: int) -> None:
    lanes = min(_LANES, SLOT_COUNT - first)
    for lane in range(lanes):
        search.weights[first + lane] = 1 << _LANE_BITS * lane
    search.pawn_entries[node.pawn_key & PAWN_ENTRIES - 1, 0] = ~node.pawn_key  # it was priced with other weights
    total = (1 - 2 * node.side) * _positional(search, node)
    for lane in range(lanes):
        search.weights[first + lane] = 0
        amounts.by_slot[first + lane] = total
        total = total - amounts.by_slot[first + lane] >> _LANE_BITS


@kernel
def measure(search: Search, node: Node, boards: int, first_amounts: Amounts, count: int) -> None:
    """Fill a zeroed row of amounts from the array at `boards`. The search's weights must all be zero."""
    for index in range(count):
        at, amounts = BOARD_WORDS * index, neighbour(first_amounts, index)
        pawns, knights, bishops = load(boards, at), load(boards, at + 1), load(boards, at + 2)
        rooks, queens, kings = load(boards, at + 3), load(boards, at + 4), load(boards, at + 5)
        black, side = load(boards, at + 6), load(boards, at + 7)
        set_up(search, node, pawns, knights, bishops, rooks, queens, kings, black, 0, side, 0, 0)
        _measure_placement(node, amounts)
        for first in range(_FIRST_POSITIONAL, SLOT_COUNT, _LANES):
            _measure_lanes(search, node, amounts, first)
        amounts.by_slot[_TEMPO] = 1
