"""What AlphaBeta asks of a backend. The `python` one is in `players`; a game may bring a `compiled` one."""

import math
import random
import time
from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from engines.position import PASS, Move, Position
from engines.score import Score, score_of

MAX_DEPTH = 64

Progress = Callable[[float], None]
"""Told the share of a compilation that is done, from 0 to 1."""


def depth_after(depth: int, move: Move) -> int:
    """A pass costs no depth, so all leaves of a Reversi search have the same number of discs."""
    return depth if move == PASS else depth - 1


class StopFlag:
    """Set by one thread to stop a search in another. A kernel reads it at `address`, without the GIL."""

    def __init__(self) -> None:
        self._word = array("q", [0])

    def set(self) -> None:
        self._word[0] = 1

    def is_set(self) -> bool:
        return self._word[0] != 0

    @property
    def address(self) -> int:
        return self._word.buffer_info()[0]


@dataclass(frozen=True, slots=True)
class Allowance:
    """What one move's search may spend."""

    deadline: float = math.inf
    """On the `time.perf_counter` clock."""
    nodes: int | None = None
    stop: StopFlag = field(default_factory=StopFlag)

    def is_spent(self, nodes: int) -> bool:
        return (self.nodes is not None and nodes >= self.nodes) or (
            self.stop.is_set() or time.perf_counter() >= self.deadline
        )


@dataclass(frozen=True, slots=True)
class SearchOptions:
    """The settings with which a backend is made."""

    selective: bool = True
    """When false, the value at each depth is exactly MinMax's."""
    table_megabytes: int = 16
    threads: int = 1
    parameters: Mapping[str, int] = field(default_factory=dict, hash=False)
    """By name, those of `Game.search_parameters` that differ from their defaults."""


class Variation(NamedTuple):
    """A line of play from the root, with its value."""

    value: int
    """A search value: see `engines.score`."""
    moves: tuple[Move, ...]


class Iteration(NamedTuple):
    """One round of a deepening search."""

    depth: int
    confidence: float | None = None
    """For a solver, which goes to the end of the game: how sure it is of each line that it skips. 1 is a proof."""
    outcome_only: bool = False
    """Whether it asks only who wins."""


class IterationResult(NamedTuple):
    """The best line that an iteration has found, with the score to show for it."""

    value: int
    """A search value, by which the lines of one step are ranked."""
    score: Score
    moves: tuple[Move, ...]


@dataclass(slots=True)
class Counters:
    """A search's statistics. Totals since `Backend.begin`."""

    nodes: int = 0
    cutoffs: int = 0
    first_move_cutoffs: int = 0
    table_probes: int = 0
    table_hits: int = 0


class Backend(ABC):
    """Searches one position to a given depth. It lives for one game, and keeps its table from move to move."""

    @abstractmethod
    def begin(self, position: Position, allowance: Allowance) -> None:
        """Take up a position whose game is not over."""

    @abstractmethod
    def search(self, depth: int, excluded: Collection[Move] = ()) -> Variation | None:
        """The best line at this depth, or None if the allowance ran out first.

        It begins with none of the `excluded` moves, which are never all the legal ones.
        """

    def steps(self, max_depth: int) -> Iterator[Iteration]:
        """The rounds in which to search the position. A backend with a solver ends with its rounds."""
        return map(Iteration, range(1, max_depth + 1))

    def take(self, step: Iteration, position: Position, excluded: Collection[Move] = ()) -> IterationResult | None:
        """Like `search`, for one of `steps` from the `position` that was begun."""
        line = self.search(step.depth, excluded)
        return line and IterationResult(line.value, score_of(line.value, position, step.depth), line.moves)

    def unfinished_finding(self) -> IterationResult | None:
        """A move that the round which ran out had already shown to beat the last round's choice."""
        return None

    @abstractmethod
    def best_so_far(self) -> Move | None:
        """The best root move seen, for when not even the first depth finished."""

    @abstractmethod
    def counters(self) -> Counters: ...

    def close(self) -> None:  # noqa: B027
        """End any threads."""


class Guidance(NamedTuple):
    """What a `RootGuide` says of a position."""

    moves: tuple[Move, ...]
    """The legal moves among which to choose. A single one is played without a search."""
    score: Score | None = None
    """The position's value, if it is known. It is reported in place of the search's."""


class RootGuide(ABC):
    """Knowledge that narrows the choice before a search begins: an opening book, or endgame tables."""

    @abstractmethod
    def guide(self, position: Position, rng: random.Random) -> Guidance | None: ...

    @abstractmethod
    def checksum(self) -> str:
        """It changes when the files do, and enters the player's hash."""

    @abstractmethod
    def close(self) -> None: ...
