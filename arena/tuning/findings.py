"""What is found over many positions, as plain data that the window can show without NumPy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from engines.position import Move

Reference = Literal["result", "search"]


class MoveChange(NamedTuple):
    spot: int
    move_number: int
    was: Move
    now: Move
    was_written: str
    now_written: str


@dataclass(frozen=True)
class Comparison:
    """Two versions' values over a set of positions. By position, in the game's unit, from the first side's view."""

    reference: Reference
    values: list[float]
    baseline_values: list[float]
    truths: list[float | None]
    slope: float | None
    """Where the truth is a result from 0 to 1, it turns a value into the log-odds of winning."""
    error: float | None
    """The root mean square: in the game's unit, or in points of a game where there is a slope."""
    baseline_error: float | None
    changes: tuple[MoveChange, ...] = ()
    depth: int = 0
    share: float = 1.0
    """How much of the searching is done."""


@dataclass(frozen=True)
class Course:
    """The terms' values through a game.

    By term and then by ply, in hundredths from the first side's view. A finished position has no value.
    """

    terms: dict[str, list[int]]
    baseline_terms: dict[str, list[int]]


def totals_of(terms: dict[str, list[int]]) -> Sequence[int]:
    return [*map(sum, zip(*terms.values(), strict=True))]
