"""How a table numbers its positions: by the shape of the mover's stones, and then by the set of the opponent's.

The board has 16 symmetries: those of a square, each with the inner and outer rings exchanged or not. A shape is a set
of stones with its mirror images. Of a position's images, the one with the lowest index stands for all.
"""

from functools import cache
from itertools import combinations
from typing import NamedTuple

from engines.morris.board import POINTS, points_of

IMAGES = tuple(
    tuple(rings[point >> 3] + (mirror * point + turn) % 8 for point in range(len(POINTS)))
    for rings in ((0, 8, 16), (16, 8, 0))
    for mirror in (1, -1)
    for turn in (0, 2, 4, 6)
)
"""By symmetry, and then by point."""


class Sets(NamedTuple):
    """All the sets of so many stones, as ascending bitboards."""

    sets: list[int]
    set_numbers: dict[int, int]
    shapes: list[int]
    """The lowest set of each shape."""
    shape_numbers: dict[int, int]


@cache
def images_of(stones: int) -> tuple[int, ...]:
    points = list(points_of(stones))
    return tuple([sum([1 << image[point] for point in points]) for image in IMAGES])


@cache
def sets_of(count: int) -> Sets:
    sets = sorted(map(sum, combinations([1 << point for point in range(len(POINTS))], count)))
    shapes: list[int] = []
    shape_numbers: dict[int, int] = {}
    for stones in sets:
        if stones not in shape_numbers:
            shape_numbers.update(dict.fromkeys(images_of(stones), len(shapes)))
            shapes.append(stones)
    return Sets(sets, {stones: number for number, stones in enumerate(sets)}, shapes, shape_numbers)


def part_size(mover_count: int, opponent_count: int) -> int:
    return len(sets_of(mover_count).shapes) * len(sets_of(opponent_count).sets)


def part_start(mover_count: int, opponent_count: int) -> int:
    """Where the counts differ, the positions in which the weaker side moves come first."""
    return part_size(opponent_count, mover_count) if mover_count > opponent_count else 0
