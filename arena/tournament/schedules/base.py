"""What the runner and the standings ask of a format."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from arena.storage.rows import Pairing
from arena.tournament.results import Results


@dataclass(frozen=True, slots=True)
class Placing:
    """What a format adds to a player's line in the standings."""

    order: tuple[float, ...]
    """Higher is better."""
    tie_break: float | None = None
    byes: int = 0
    bye_points: float = 0.0


class Schedule(ABC):
    """A format of event: which pairings are due, given the results so far, and how the players are placed."""

    tie_break_name: str | None = None

    def __init__(self, seats: Sequence[int], pairs: int, results: Results, withdrawn: Collection[int] = ()) -> None:
        self.seats = list(seats)
        self.pairs = pairs
        self.results = results
        self.withdrawn = withdrawn

    @abstractmethod
    def stages(self) -> Iterator[Iterator[Pairing]]:
        """Every pairing, played or not. The next stage is drawn once the one before it has been played out."""

    @abstractmethod
    def planned_games(self) -> int:
        """How many games the event has, as far as is known."""

    @abstractmethod
    def placings(self, elos: Mapping[int, float]) -> dict[int, Placing]: ...

    def is_decided(self) -> bool:
        """Whether the event is over, though pairings remain."""
        return False

    def is_drawn(self, round: int, low: int, high: int) -> bool:
        """Whether two seats that have met in this round before are still to meet in it."""
        return True

    def touches(self, seat: int, pairing: Pairing) -> bool:
        """Whether the pairing must be played again when the entrant in `seat` is replaced."""
        return seat in (pairing.low, pairing.high)

    def points(self, seat: int) -> float:
        totals = self.results.seats[seat]
        return totals.as_first.points + totals.as_second.points

    def match(self, round: int, one: int, other: int) -> list[Pairing]:
        return [Pairing.of(round, one, other, pair) for pair in range(self.pairs)]

    def match_points(self, seat: int, pairings: Sequence[Pairing]) -> tuple[float, float] | None:
        """The points of `seat` and of its opponent, or None while a game is missing."""
        taken = [self.results.half_points(pairing) for pairing in pairings]
        if None in taken:
            return None
        low = sum(filter(None, taken)) / 2
        high = 2 * len(pairings) - low
        return (low, high) if seat == pairings[0].low else (high, low)
