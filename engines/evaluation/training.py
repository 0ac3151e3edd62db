"""What `arena tune train` asks of a game that can train tables by self-play."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from engines.position import Position

TrainingProgress = Callable[[str, int, int], None]
"""Told what is being done, how much of it is done, and out of how much."""


@dataclass(frozen=True)
class TrainingPlan:
    """The settings of a training by self-play."""

    cycles: int = 8
    """In all, with those that the folder already holds."""
    games: int = 50_000
    """For each cycle."""
    depth: int = 4
    solved_empties: int = 12
    window: int = 3
    """How many of the latest cycles' games are fitted."""
    passes: int = 20
    seed: int = 1


@dataclass(frozen=True)
class CycleReport:
    """What one cycle of a training has achieved."""

    cycle: int
    plan: TrainingPlan
    positions: int
    """That were fitted."""
    errors: dict[str, float]
    """By phase: the root mean square error on held-out games, in the game's unit."""
    match_games: int
    match_score: float
    """The new tables' share of the points against the best before them."""

    @property
    def gained(self) -> bool:
        return self.match_score > 0.5


class Trainer(ABC):
    """Trains a game's tables by self-play, in one folder from which it resumes."""

    weights_path: Path
    """The weights file of the strongest tables so far."""

    @abstractmethod
    def reports(self) -> list[CycleReport]:
        """Of the cycles that are finished."""

    @abstractmethod
    def train(self, plan: TrainingPlan, progress: TrainingProgress) -> Iterator[CycleReport]:
        """Run the cycles that are left, and stop after one that gains no strength."""

    @abstractmethod
    def read_solved(self, path: Path) -> list[tuple[Position, float]]:
        """Positions from a file of outside games, each with the result of best play. They are never fitted."""

    @abstractmethod
    def error_on(self, solved: Sequence[tuple[Position, float]]) -> float:
        """The root mean square error of the strongest tables."""
