"""An event as it stands: its entrants, results and schedule, read from the store."""

from arena.storage.rows import GameRow, StoredEvent
from arena.storage.store import Store
from arena.tournament.results import Results
from arena.tournament.schedules.base import Schedule
from arena.tournament.schedules.formats import make_schedule
from engines.catalog import get_game


class EventState:
    """An event's entrants, results and schedule, as they were read from the store."""

    def __init__(self, store: Store, event: StoredEvent, *, keep_rows: bool = False) -> None:
        self.event = event
        self.game = get_game(event.settings.game)
        self.entrants = {entrant.seat: entrant for entrant in store.entrants(event)}
        self.results = Results(self.game.max_margin)
        self.rows: list[GameRow] = []
        """The games as they were when the state was read, with `keep_rows`."""
        for row in store.games.rows(event):
            self.results.add(row)
            if keep_rows:
                self.rows.append(row)
        starters = [entrant for entrant in self.entrants.values() if entrant.problem is None]
        self.schedule: Schedule = make_schedule(
            event.settings,
            [entrant.seat for entrant in starters],
            event.reference_seats,
            self.results,
            store.games.drawn_matches(event) if event.settings.format == "swiss" else None,
            {entrant.seat: entrant.first_round for entrant in starters if entrant.first_round},
            {entrant.seat for entrant in starters if entrant.withdrawn},
        )

    def games_touched_by(self, seat: int) -> list[int]:
        """The ids of the kept rows that no longer count if another version, or nobody, takes the seat."""
        return [row.id for row in self.rows if self.schedule.touches(seat, row.pairing)]
