"""How an import is written: an event whose entrants are the players that its games name."""

import itertools
import time
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from arena.tournament.event import Event
from arena.tournament.listings import INSERT_LISTING, Values
from arena.tournament.results import GameRow
from arena.tournament.store import Store, StoredEvent, packed
from engines.position import Outcome

_INSERT_PERSON = """INSERT INTO entrants (event, seat, name, hash, first_round, tried, spec, files)
    VALUES (?, ?, ?, ?, 0, 1, '', x'')"""


class ImportedGame(NamedTuple):
    number: int
    listing: Values
    tree: bytes
    names: tuple[str, str]
    outcome: Outcome | None
    plies: int
    digest: int


class ImportStore(Store):
    def add_import(self, game: str, name: str | None, stem: str) -> StoredEvent:
        """Without a name, it is called `stem`, with a number if that is taken."""
        with self._database.writing() as connection:
            names = (stem if number == 1 else f"{stem} {number}" for number in itertools.count(1))
            name = self._free_name(next(itertools.filterfalse(self._is_taken, names)) if name is None else name)
            connection.execute(
                "INSERT INTO events (name, created, settings, reference_seats, planned_games, imported, openings)"
                " VALUES (?, ?, ?, 0, 0, 1, ?)",
                (name, time.time(), msgspec.json.encode(Event(game=game)).decode(), packed([])),
            )
        return self.event(name)

    def add_imported(self, event: StoredEvent, games: Sequence[ImportedGame], seats: dict[str, int]) -> None:
        """One transaction. `seats` holds the event's players by name, and gains the new ones."""
        with self._database.writing() as connection:
            for game in games:
                game_id = connection.execute(INSERT_LISTING, (event.id, "import", *game.listing)).lastrowid
                assert game_id is not None
                connection.execute("INSERT INTO trees VALUES (?, ?)", (game_id, game.tree))
                for name in (name for name in game.names if name not in seats):
                    seats[name] = len(seats)
                    connection.execute(_INSERT_PERSON, (event.id, seats[name], name, f"{seats[name]:08x}"))
                first, second = map(seats.__getitem__, game.names)
                if (outcome := game.outcome) and first != second:
                    result = outcome.winner and outcome.winner.value, outcome.reason, outcome.margin
                    row = GameRow(game_id, 0, game.number, first, second, *result, game.plies, game.digest, None)
                    self._insert_row(event, row, event.created)
            connection.execute(
                "UPDATE events SET planned_games = planned_games + ? WHERE id = ?", (len(games), event.id)
            )
