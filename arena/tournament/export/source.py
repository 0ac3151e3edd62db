"""What an export reads. Games and standings come from one reading of the store, so they agree in mid-event too."""

from collections.abc import Iterator

from arena.match.record import GameRecord
from arena.storage.rows import GameRow, StoredEvent
from arena.storage.store import Store
from arena.tournament.standings import standings_of
from arena.tournament.state import EventState


class ExportSource:
    """An event's state, standings and games, for an export to write."""

    def __init__(self, store: Store, event: StoredEvent, *, superseded: bool = False) -> None:
        self.store = store
        self.state = EventState(store, event, keep_rows=True)
        self.standings = standings_of(self.state, store.games.efforts(event))
        rows = store.games.rows(event, superseded=True) if superseded else self.state.rows
        self.rows = sorted(rows, key=lambda row: (row.round, row.pair, row.pairing, row.first))
        """In an order that does not depend on which game finished first."""

    def ids(self) -> list[int]:
        """An import's games without a result have no row, but are exported too."""
        event = self.state.event
        return self.store.games.game_ids(event, with_result=False) if event.imported else [row.id for row in self.rows]

    def games(self) -> Iterator[tuple[GameRow, GameRecord, bool]]:
        """Each game, and whether it repeats one before it."""
        seen = set()
        for row in self.rows:
            yield row, self.store.games.record(row.id), row.digest in seen
            seen.add(row.digest)
