"""Formats whose pairings are known from the start: round robin, gauntlet, and the match of an SPRT."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from arena.statistics.sprt import Sprt
from arena.storage.rows import Pairing
from arena.tournament.results import Results
from arena.tournament.schedules.base import Placing, Schedule


class RoundRobin(Schedule):
    """Everyone meets everyone else."""

    tie_break_name: str | None = "Sonneborn-Berger"

    def stages(self) -> Iterator[Iterator[Pairing]]:
        yield (Pairing.of(0, one, other, pair) for pair in range(self.pairs) for one, other in self.meetings())

    def meetings(self) -> Iterator[tuple[int, int]]:
        """By the circle method, so that everyone has played about equally at any moment."""
        circle: list[int | None] = [*self.seats, *[None] * (len(self.seats) % 2)]
        for _ in circle[1:]:
            for one, other in zip(circle[: len(circle) // 2], reversed(circle), strict=False):
                if one is not None and other is not None:
                    yield one, other
            circle.insert(1, circle.pop())

    def planned_games(self) -> int:
        return len(self.seats) * (len(self.seats) - 1) * self.pairs

    def placings(self, elos: Mapping[int, float]) -> dict[int, Placing]:
        points = {seat: self.points(seat) for seat in self.seats}
        weighted: defaultdict[int, float] = defaultdict(float)
        for (low, high), totals in self.results.matches.items():
            weighted[low] += totals.balance.points * points[high]
            weighted[high] += (totals.balance.games - totals.balance.points) * points[low]
        return {
            seat: Placing((points[seat], weighted[seat], self.results.seats[seat].margin), weighted[seat])
            for seat in self.seats
        }


class Gauntlet(RoundRobin):
    """The seats below `references` meet all the others."""

    tie_break_name = None

    def __init__(self, seats: Sequence[int], pairs: int, results: Results, references: int) -> None:
        super().__init__(seats, pairs, results)
        self._references = [seat for seat in seats if seat < references]
        self._others = [seat for seat in seats if seat >= references]

    def meetings(self) -> Iterator[tuple[int, int]]:
        return ((reference, other) for reference in self._references for other in self._others)

    def planned_games(self) -> int:
        return 2 * len(self._references) * len(self._others) * self.pairs

    def placings(self, elos: Mapping[int, float]) -> dict[int, Placing]:
        # The references play more games than the rest, so points do not compare.
        return {seat: Placing((round(elos.get(seat, 0), 3), self.results.seats[seat].margin)) for seat in self.seats}


class SprtMatch(RoundRobin):
    """A match of two that ends when an SPRT decides.

    Pairs count in the order of the schedule, so that the verdict does not depend on which finishes first.
    """

    tie_break_name = None

    def __init__(self, seats: Sequence[int], pairs: int, results: Results, test: Sprt) -> None:
        super().__init__(seats, pairs, results)
        self._test = test
        self._counts = [0] * 5
        self.counted_pairs = 0
        while self._count_next_pair():
            pass
        self._decided = test.decide(test.llr(self._counts)) is not None

    def is_decided(self) -> bool:
        while not self._decided and self._count_next_pair():
            self._decided = self._test.decide(self._test.llr(self._counts)) is not None
        return self._decided

    def planned_games(self) -> int:
        return 2 * self.counted_pairs if self._decided else super().planned_games()

    def _count_next_pair(self) -> bool:
        half_points = self.results.half_points(Pairing(0, 0, 1, self.counted_pairs))
        if half_points is None:
            return False
        self._counts[half_points] += 1
        self.counted_pairs += 1
        return True
