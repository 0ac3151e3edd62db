"""Knockout: a bracket seeded in the order of entry, with byes for the top seeds."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from arena.storage.rows import Pairing
from arena.tournament.schedules.base import Placing, Schedule

MAX_TIE_BREAK_PAIRS = 4
"""A match that is still level after these goes to the higher seed."""


@dataclass(frozen=True, slots=True)
class Tie:
    """One match of the bracket. A seat is None for a bye, or while it is not yet known."""

    seats: tuple[int | None, int | None]
    points: tuple[float, float] = (0.0, 0.0)
    winner: int | None = None
    pairings: tuple[Pairing, ...] = ()
    tie_breaks: int = 0


class Knockout(Schedule):
    """The winner of each tie goes on to the next round."""

    def stages(self) -> Iterator[Iterator[Pairing]]:
        last: list[Pairing] = []
        while True:
            ties = [tie for ties in self.bracket() for tie in ties if tie.winner is None]
            due = [pairing for tie in ties for pairing in tie.pairings]
            if due in ([], last):
                return
            yield iter(last := due)

    def planned_games(self) -> int:
        tie_breaks = sum(tie.tie_breaks for ties in self.bracket() for tie in ties)
        return 2 * (max(0, len(self.seats) - len(self.withdrawn) - 1) * self.pairs + tie_breaks)

    def placings(self, elos: Mapping[int, float]) -> dict[int, Placing]:
        reached = dict.fromkeys(self.seats, 0)
        for number, ties in enumerate(self.bracket(), 1):
            reached.update({tie.winner: number for tie in ties if tie.winner is not None})
        return {seat: Placing((reached[seat], self.points(seat))) for seat in self.seats}

    def is_drawn(self, round: int, low: int, high: int) -> bool:
        return any({*tie.seats} == {low, high} for tie in self.bracket()[round])

    def touches(self, seat: int, pairing: Pairing) -> bool:
        """Every match on the seat's way to the final, since who plays in them may change."""
        slots, shift = self._slots(), pairing.round + 1
        return seat in slots and slots.index(seat) >> shift == slots.index(pairing.low) >> shift

    def bracket(self) -> list[list[Tie]]:
        """The ties of each round, from top to bottom."""
        rounds: list[list[Tie]] = []
        left = self._slots()
        while len(left) > 1:
            rounds.append([self._tie(len(rounds), *left[slot : slot + 2]) for slot in range(0, len(left), 2)])
            left = [tie.winner for tie in rounds[-1]]
        return rounds

    def _slots(self) -> list[int | None]:
        """The first seed can meet the second only in the final, the third or fourth only a round before, and so on."""
        seeds = [0]
        while len(seeds) < len(self.seats):
            seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) - 1 - seed)]
        return [self.seats[seed] if seed < len(self.seats) else None for seed in seeds]

    def _tie(self, number: int, one: int | None, other: int | None) -> Tie:
        if one is None or other is None:
            return Tie((one, other), winner=one if number == 0 else None)
        if one in self.withdrawn or other in self.withdrawn:
            return Tie((one, other), winner=other if one in self.withdrawn else one)
        pairings, extra = self.match(number, one, other), 0
        while (points := self.match_points(one, pairings)) and points[0] == points[1] and extra < MAX_TIE_BREAK_PAIRS:
            pairings.append(Pairing.of(number, one, other, len(pairings)))
            extra += 1
        if points is None:
            played = [pairing for pairing in pairings if not self.results.missing_legs(pairing)]
            so_far = self.match_points(one, played) if played else None
            return Tie((one, other), so_far or (0.0, 0.0), None, tuple(pairings), extra)
        winner = min(one, other) if points[0] == points[1] else one if points[0] > points[1] else other
        return Tie((one, other), points, winner, tuple(pairings), extra)
