"""A built table, and what can be said of it as a whole."""

import random
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from engines.errors import InvalidPosition
from engines.position import Position
from engines.retrograde.container import digest_of
from engines.retrograde.endgame import Endgame
from engines.retrograde.entries import DRAW, LOST, NO_POSITION

_EXAMPLE_TRIES = 50


@dataclass(frozen=True)
class ResultCounts:
    """How many positions of a table have each result. Mirror images count once."""

    draws: int
    by_plies: tuple[int, ...]
    """The mover loses at even distances, and wins at odd ones."""

    @property
    def wins(self) -> int:
        return sum(self.by_plies[1::2])

    @property
    def losses(self) -> int:
        return sum(self.by_plies[::2])

    @property
    def positions(self) -> int:
        return self.draws + sum(self.by_plies)

    @property
    def longest_win(self) -> int:
        """In plies, with the winner to move."""
        return max((plies for plies, count in enumerate(self.by_plies) if count and plies % 2), default=0)


@dataclass(frozen=True, eq=False)
class EndgameTable:
    """The entries of one endgame, a byte for each index."""

    endgame: Endgame
    entries: bytes = field(repr=False)

    @cached_property
    def checksum(self) -> str:
        """The same on every machine."""
        return digest_of(identity_of(self.endgame), self.entries).hex()[:16]

    @cached_property
    def counts(self) -> ResultCounts:
        import numpy as np

        counts = np.zeros(NO_POSITION + 1, np.int64)
        for part in np.array_split(np.frombuffer(self.entries, np.uint8), 32):  # bincount widens what it is given
            counts += np.bincount(part, minlength=len(counts))
        return ResultCounts(int(counts[DRAW]), tuple(np.trim_zeros(counts[LOST:NO_POSITION], "b").tolist()))

    def example(self, entry: int, rng: random.Random) -> Position | None:
        """A position with this entry, which a game could reach."""
        for _ in range(_EXAMPLE_TRIES):
            index = self.entries.find(entry, rng.randrange(len(self.entries)))
            if (index := index if index >= 0 else self.entries.find(entry)) < 0:
                break
            position = self.endgame.position_at(index)
            with suppress(InvalidPosition):
                return position.game.start(str(position))
        return None


def identity_of(endgame: Endgame) -> str:
    return f"{endgame.game} {endgame.name} layout {endgame.layout}"


def entry_of(position: Position, tables: Iterable[EndgameTable]) -> int | None:
    """By the rules if the game is over, and otherwise from whichever table holds the position."""
    if outcome := position.outcome():
        return DRAW if outcome.winner is None else LOST
    for table in tables:
        if (index := table.endgame.index_of(position)) is not None:
            return table.entries[index]
    return None
