"""The moves and un-moves of three or four stones against three or four."""

import math
from functools import partial
from typing import Annotated

import numpy as np

from engines.morris import board
from engines.morris.board import ALL, FEWEST, POINTS
from engines.morris.layout import IMAGES, part_start, sets_of
from engines.retrograde.batch import OPEN, Batch, add_link, address_of, load_byte, result
from engines.retrograde.endgame import Walker
from engines.retrograde.entries import LOST, NO_POSITION
from engines.search.compiling.intrinsics import lowest_square, popcount, without_lowest
from engines.search.compiling.jit import Record, Shorts, Words, inline, kernel, routine

_MOST = 4
_MOST_SETS = math.comb(len(POINTS), _MOST)
_CHOOSE = np.array([[math.comb(point, count) for point in range(32)] for count in range(8)])
_neighbours, _closing_points = inline(board.neighbours), inline(board.closing_points)


class Ending(Record):
    """A `Stones` endgame as the kernels read it.

    The arrays are indexed first by the number of stones, and then by set or by shape.
    """

    more: int
    fewer: int
    after_capture: int
    """The address of the entries to which a capture leads, unless it ends the game."""
    second_part: int
    set_counts: Annotated[Words, (_MOST + 1,)]
    sets: Annotated[Words, (_MOST + 1, _MOST_SETS)]
    shapes: Annotated[Words, (_MOST + 1, _MOST_SETS)]
    shape_numbers: Annotated[Shorts, (_MOST + 1, _MOST_SETS)]
    to_shape: Annotated[Words, (_MOST + 1, _MOST_SETS)]
    """A bit for each symmetry that takes the set to the lowest of its shape."""
    images: Annotated[Shorts, (_MOST + 1, _MOST_SETS, len(IMAGES))]
    # The position in hand:
    mover: int
    opponent: int


@inline
def _set_number(stones: int) -> int:
    number = count = 0
    while stones:
        count += 1
        number += _CHOOSE[count & 7, lowest_square(stones) & 31]
        stones = without_lowest(stones)
    return number


@routine
def _index(ending: Ending, mover: int, opponent: int) -> int:
    """It also serves for the table after a capture, where the mover is never the stronger side."""
    own_count, other_count, own, other = popcount(mover), popcount(opponent), _set_number(mover), _set_number(opponent)
    lowest, symmetries = _MOST_SETS, ending.to_shape[own_count, own]
    while symmetries:
        lowest = min(lowest, ending.images[other_count, other, lowest_square(symmetries) & 15])
        symmetries = without_lowest(symmetries)
    start = ending.second_part if own_count > other_count else 0
    return int(start + ending.shape_numbers[own_count, own] * ending.set_counts[other_count] + lowest)


@inline
def _take_up(ending: Ending, index: int) -> None:
    own_count, other_count = ending.fewer, ending.more
    if index >= ending.second_part:
        own_count, other_count, index = ending.more, ending.fewer, index - ending.second_part
    ending.mover = ending.shapes[own_count, index // ending.set_counts[other_count]]
    ending.opponent = ending.sets[other_count, index % ending.set_counts[other_count]]


@inline
def _reachable(stones: int, stone: int, empty: int) -> int:
    return empty if popcount(stones) == FEWEST else empty & _neighbours(stone)


@inline
def _link_captures(ending: Ending, batch: Batch, moved: int) -> None:
    opponent = ending.opponent
    if popcount(opponent) == FEWEST:
        add_link(batch, result(LOST))
        return
    takeable = opponent & ~_closing_points(opponent) or opponent
    while takeable:
        left = opponent ^ 1 << lowest_square(takeable)
        add_link(batch, result(load_byte(ending.after_capture, _index(ending, left, moved))))
        takeable = without_lowest(takeable)


@inline
def _link_moves(ending: Ending, batch: Batch) -> None:
    mover, opponent, unmoved = ending.mover, ending.opponent, ending.mover
    while unmoved:
        stone, unmoved = 1 << lowest_square(unmoved), without_lowest(unmoved)
        targets, closing = _reachable(mover, stone, ALL ^ (mover | opponent)), _closing_points(mover ^ stone)
        while targets:
            target, targets = 1 << lowest_square(targets), without_lowest(targets)
            if target & closing:
                _link_captures(ending, batch, mover ^ stone | target)
            else:
                add_link(batch, _index(ending, opponent, mover ^ stone | target))


@kernel
def forward(ending: Ending, batch: Batch) -> None:
    for place in range(batch.count):
        index, start, verdict = batch.indices[place], batch.used, NO_POSITION
        _take_up(ending, index)
        if not ending.mover & ending.opponent and _index(ending, ending.mover, ending.opponent) == index:
            _link_moves(ending, batch)
            verdict = OPEN if batch.used > start else LOST
        batch.verdicts[place], batch.ends[place] = verdict, batch.used


@kernel
def backward(ending: Ending, batch: Batch) -> None:
    for place in range(batch.count):
        _take_up(ending, batch.indices[place])
        mover, opponent = ending.mover, ending.opponent
        arrivals = opponent & ~_closing_points(opponent)  # a stone that arrived in a mill would have captured
        while arrivals:
            stone, arrivals = 1 << lowest_square(arrivals), without_lowest(arrivals)
            origins = _reachable(opponent, stone, ALL ^ (mover | opponent))
            while origins:
                add_link(batch, _index(ending, opponent ^ stone | 1 << lowest_square(origins), mover))
                origins = without_lowest(origins)
        batch.ends[place] = batch.used


def walker_for(more: int, fewer: int, after_capture: bytes) -> Walker:
    ending = Ending.allocate()
    ending.more, ending.fewer, ending.second_part = more, fewer, part_start(more, fewer)
    ending.after_capture = address_of(after_capture)
    for count in range(FEWEST, more + 1):
        layout = sets_of(count)
        sets, total = np.array(layout.sets), len(layout.sets)
        points = sets[:, None] >> np.arange(len(POINTS)) & 1
        images = np.searchsorted(sets, points @ (1 << np.array(IMAGES).T))
        ending.set_counts[count] = total
        ending.sets[count, :total] = sets
        ending.shapes[count, : len(layout.shapes)] = layout.shapes
        ending.shape_numbers[count, :total] = [layout.shape_numbers[stones] for stones in layout.sets]
        ending.to_shape[count, :total] = (images == images.min(axis=1, keepdims=True)) @ (1 << np.arange(len(IMAGES)))
        ending.images[count, :total] = images
    return Walker(partial(forward, ending), partial(backward, ending))
