"""How hard a player worked: its depth, speed and use of time."""

import operator
from collections.abc import Sequence
from typing import NamedTuple

from arena.match.record import MoveRecord
from players.search.limits import Limits


class EffortTotals(NamedTuple):
    """A player's moves, time and searches, as sums, so that those of several games add up."""

    moves: int = 0
    seconds: float = 0.0
    allowed_seconds: float = 0.0
    searches: int = 0
    depths: float = 0.0
    nodes: float = 0.0
    search_seconds: float = 0.0

    @classmethod
    def of(cls, plies: Sequence[MoveRecord], limits: Limits) -> "EffortTotals":
        """From one side's plies in one game."""
        chosen = [ply for ply in plies if ply.was_chosen]
        searches = [ply.search[-1] for ply in chosen if ply.search and ply.search[-1].depth]
        seconds = sum(ply.seconds for ply in chosen)
        if limits.tc and chosen:
            allowed = seconds + (chosen[-1].clock or 0.0)
        else:
            allowed = len(chosen) * (limits.move_time or 0.0)
        return cls(
            len(chosen),
            seconds,
            allowed,
            len(searches),
            float(sum(info.depth for info in searches)),
            float(sum(info.nodes for info in searches)),
            sum(info.seconds for info in searches),
        )

    def plus(self, other: "EffortTotals") -> "EffortTotals":
        return EffortTotals._make(map(operator.add, self, other))

    @property
    def mean_depth(self) -> float | None:
        return self.depths / self.searches if self.searches else None

    @property
    def speed(self) -> float | None:
        """Nodes a second."""
        return self.nodes / self.search_seconds if self.nodes and self.search_seconds > 0 else None

    @property
    def time_used(self) -> float | None:
        """As a share of the time that the clock gave."""
        return self.seconds / self.allowed_seconds if self.allowed_seconds > 0 else None
