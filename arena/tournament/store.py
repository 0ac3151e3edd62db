"""Events, entrants and games in the database."""

import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec
from filelock import FileLock, Timeout

from arena.home import default_database
from arena.match.record import GameRecord
from arena.tournament.database import Database
from arena.tournament.effort import Effort
from arena.tournament.event import Event
from arena.tournament.listings import COUNTS, INSERT_LISTING, listing_of_record
from arena.tournament.openings import Opening
from arena.tournament.results import GameRow
from arena.tournament.trees import StoredTree
from engines.errors import Failure, InputError, unknown_name
from players.specs.spec import PlayerSpec
from players.specs.words import checked_name

Stored = TypeVar("Stored")

_ROW = "id, round, pair, first_seat, second_seat, winner, reason, margin, plies, digest, forfeiter"
_EVENT_COLUMNS = "id, name, created, settings, reference_seats, planned_games, finished, imported"
_EVENT = f"""SELECT {_EVENT_COLUMNS},
    iif(imported, planned_games, (SELECT count(*) FROM games WHERE event = events.id AND superseded = 0)) FROM events"""


@dataclass(frozen=True, slots=True)
class StoredEvent:
    id: int
    name: str
    created: float
    settings: Event
    reference_seats: int
    planned_games: int
    finished: bool
    games: int
    imported: bool = False
    """Whether the games came from files. Of the settings, only `game` then means anything."""


@dataclass(frozen=True, slots=True)
class Entrant:
    id: int
    seat: int
    name: str
    hash: str
    first_round: int
    tried: bool
    problem: str | None


class Store:
    """For use by one thread. Only an event's coordinator, which holds its lock, adds to the event."""

    def __init__(self, path: Path | str | None = None, *, create: bool = False) -> None:
        self.path = Path(path).expanduser().absolute() if path else default_database()
        self._database = Database(self.path, create=create)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Events

    def add_event(
        self, event: Event, specs: Sequence[PlayerSpec], references: int, openings: Sequence[Opening], planned: int
    ) -> StoredEvent:
        settings = msgspec.json.encode(event).decode()
        with self._database.writing() as connection:
            name = self._free_name(event.name) if event.name is not None else self._automatic_name(event)
            event_id = connection.execute(
                "INSERT INTO events (name, created, settings, reference_seats, planned_games, openings)"
                " VALUES (?, ?, ?, ?, ?, ?)",
                (name, time.time(), settings, references, planned, packed(openings)),
            ).lastrowid
            assert event_id is not None
            for seat, spec in enumerate(specs):
                self._insert_entrant(event_id, seat, spec, 0)
        return self.event(name)

    def events(self) -> list[StoredEvent]:
        """The newest first."""
        return [self._event_of(row) for row in self._query(f"{_EVENT} ORDER BY id DESC")]

    def event(self, name: str) -> StoredEvent:
        rows = self._query(f"{_EVENT} WHERE name = ?", " ".join(name.split()).encode(errors="replace").decode())
        if rows:
            return self._event_of(rows[0])
        names = [name for (name,) in self._query("SELECT name FROM events ORDER BY id DESC LIMIT 20")]
        raise unknown_name("event", name, names) if names else InputError(f"no event {name!r}: {self.path} has none")

    def rename_event(self, event: StoredEvent, name: str) -> None:
        with self._database.writing() as connection:
            if name != event.name:
                connection.execute("UPDATE events SET name = ? WHERE id = ?", (self._free_name(name), event.id))

    def delete_event(self, event: StoredEvent) -> None:
        with self.lock(event), self._database.writing() as connection:
            connection.execute("DELETE FROM events WHERE id = ?", (event.id,))

    def set_progress(self, event: StoredEvent, planned_games: int, *, finished: bool) -> None:
        self._change(
            "UPDATE events SET planned_games = ?, finished = ? WHERE id = ?", planned_games, finished, event.id
        )

    def openings(self, event: StoredEvent) -> list[Opening]:
        return self._unpacked(self._query("SELECT openings FROM events WHERE id = ?", event.id)[0][0], list[Opening])

    def lock(self, event: StoredEvent) -> Any:
        """Take the right to coordinate an event, as a context manager. The system frees it if the process dies."""
        try:
            return FileLock(self._lock_path(event), thread_local=False).acquire(timeout=1.0)
        except Timeout:
            raise Failure(
                f"{event.name!r} is already running in another window or terminal: stop it there first"
            ) from None
        except OSError as error:
            raise Failure(f"cannot make a lock beside {self.path}: {error.strerror}") from None

    def is_running(self, event: StoredEvent) -> bool:
        if event.finished or not self._lock_path(event).exists():
            return False
        try:
            with FileLock(self._lock_path(event), timeout=0):
                return False
        except OSError as error:
            return isinstance(error, Timeout)

    # Entrants

    def entrants(self, event: StoredEvent) -> list[Entrant]:
        """By seat, without those that were replaced."""
        columns = "id, seat, name, hash, first_round, tried, problem"
        rows = self._query(f"SELECT {columns} FROM entrants WHERE event = ? AND NOT superseded ORDER BY seat", event.id)
        return [Entrant(*row) for row in rows]

    def spec(self, entrant: Entrant) -> PlayerSpec:
        spec, files = self._query("SELECT spec, files FROM entrants WHERE id = ?", entrant.id)[0]
        if not spec:
            raise InputError("this event was imported from files, so there is nothing to play in it")
        return replace(msgspec.json.decode(spec, type=PlayerSpec), files=self._unpacked(files, dict[str, bytes]))

    def set_tried(self, entrant: Entrant, problem: str | None) -> None:
        self._change("UPDATE entrants SET tried = 1, problem = ? WHERE id = ?", problem, entrant.id)

    def seat_entrants(
        self, event: StoredEvent, entries: Iterable[tuple[int, PlayerSpec, int]], stale_games: Iterable[int]
    ) -> None:
        """Enter each (seat, spec, first round) in place of whoever had the seat, and supersede the stale games."""
        with self._database.writing() as connection:
            for seat, spec, first_round in entries:
                connection.execute("UPDATE entrants SET superseded = 1 WHERE event = ? AND seat = ?", (event.id, seat))
                self._insert_entrant(event.id, seat, spec, first_round)
            connection.executemany("UPDATE games SET superseded = 1 WHERE id = ?", [(game,) for game in stale_games])
            connection.execute("UPDATE events SET finished = 0 WHERE id = ?", (event.id,))

    # Games

    def add_game(self, event: StoredEvent, row: GameRow, record: GameRecord, efforts: dict[int, Effort]) -> GameRow:
        """One transaction. `efforts` is by entrant id. Returns the row with its id."""
        blob = packed(record)
        with self._database.writing() as connection:
            game_id = connection.execute(INSERT_LISTING, (event.id, "tournament", *listing_of_record(record))).lastrowid
            assert game_id is not None
            self._insert_row(event, row._replace(id=game_id), record.started)
            connection.execute("INSERT INTO records VALUES (?, ?)", (game_id, blob))
            connection.executemany(
                "INSERT INTO efforts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [(game_id, entrant, *effort) for entrant, effort in efforts.items()],
            )
        return row._replace(id=game_id)

    def rows(self, event: StoredEvent, *, superseded: bool = False) -> Iterator[GameRow]:
        """In the order in which the games finished."""
        with self._database.reading() as connection:
            query = f"SELECT {_ROW} FROM games WHERE event = ? AND superseded = ? ORDER BY id"
            yield from map(GameRow._make, connection.execute(query, (event.id, superseded)))

    def record(self, game_id: int) -> GameRecord:
        """An imported game may go on after `Position.outcome`, where its players did not claim a draw."""
        if rows := self._query("SELECT record FROM records WHERE game = ?", game_id):
            return self._unpacked(rows[0][0], GameRecord)
        if tree := self.tree(game_id):
            return tree.record()
        raise InputError("the game is no longer in the database")

    def tree(self, game_id: int) -> StoredTree | None:
        rows = self._query("SELECT tree FROM trees WHERE game = ?", game_id)
        return self._unpacked(rows[0][0], StoredTree) if rows else None

    def place_of(self, game_id: int) -> tuple[StoredEvent, GameRow]:
        """Of a tournament's game. The event's `games` are those that are planned."""
        event_id, *row = self._query(f"SELECT event, {_ROW} FROM games WHERE id = ?", game_id)[0]
        # Counting the event's games for each of them would make an export quadratic.
        uncounted = f"SELECT {_EVENT_COLUMNS}, planned_games FROM events WHERE id = ?"
        return self._event_of(self._query(uncounted, event_id)[0]), GameRow(*row)

    def game_ids(self, event: StoredEvent, *, with_result: bool = True) -> list[int]:
        """In the order in which they came, without superseded games. An import may also hold games with no result."""
        wanted = f"event = ? AND {COUNTS}" + (" AND result != 'none'" if with_result else "")
        return [game_id for (game_id,) in self._query(f"SELECT id FROM listings WHERE {wanted} ORDER BY id", event.id)]

    def drawn_matches(self, event: StoredEvent) -> dict[int, set[tuple[int, int]]]:
        """By round, the seats that have a game together, superseded or not."""
        drawn: dict[int, set[tuple[int, int]]] = {}
        query = "SELECT DISTINCT round, min(first_seat, second_seat), max(first_seat, second_seat) FROM games"
        for number, low, high in self._query(f"{query} WHERE event = ?", event.id):
            drawn.setdefault(number, set()).add((low, high))
        return drawn

    def supersede_pairs_from(self, event: StoredEvent, pair: int) -> None:
        self._change("UPDATE games SET superseded = 1 WHERE event = ? AND pair >= ?", event.id, pair)

    def efforts(self, event: StoredEvent) -> dict[int, Effort]:
        """Totals by entrant id."""
        sums = ", ".join(f"sum({column})" for column in Effort._fields)
        source = "games JOIN efforts ON game = games.id WHERE event = ? AND superseded = 0"
        return {
            row[0]: Effort(*row[1:])
            for row in self._query(f"SELECT entrant, {sums} FROM {source} GROUP BY 1", event.id)
        }

    def records_by_name(self) -> dict[str, tuple[int, int, int]]:
        """Wins, draws and losses over all tournaments."""
        totals = """SELECT name, sum(winner IS side), sum(winner IS NULL), sum(winner IS NOT NULL AND winner != side)
            FROM (SELECT event, first_seat AS seat, 'first' AS side, winner FROM games WHERE superseded = 0
                UNION ALL SELECT event, second_seat, 'second', winner FROM games WHERE superseded = 0)
            JOIN entrants USING (event, seat) WHERE NOT entrants.superseded AND spec != '' GROUP BY name"""
        return {name: (wins, draws, losses) for name, wins, draws, losses in self._query(totals)}

    def _query(self, sql: str, *values: object) -> list[Any]:
        with self._database.reading() as connection:
            return connection.execute(sql, values).fetchall()

    def _change(self, sql: str, *values: object) -> None:
        with self._database.writing() as connection:
            connection.execute(sql, values)

    def _insert_entrant(self, event_id: int, seat: int, spec: PlayerSpec, first_round: int) -> None:
        described = msgspec.json.encode(replace(spec, files={})).decode()
        self._query(
            "INSERT INTO entrants (event, seat, name, hash, first_round, spec, files) VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(event_id, seat, spec.name, spec.content_hash(), first_round, described, packed(spec.files)),
        )

    def _insert_row(self, event: StoredEvent, row: GameRow, started: float) -> None:
        marks = ", ?" * (len(row) + 1)
        self._query(f"INSERT INTO games ({_ROW}, event, started) VALUES (?{marks})", *row, event.id, started)

    def _event_of(self, row: Sequence[Any]) -> StoredEvent:
        event_id, name, created, settings, references, planned, finished, imported, games = row
        try:
            event = msgspec.structs.replace(msgspec.json.decode(settings, type=Event), name=name)
        except msgspec.DecodeError:
            raise self._database.damaged() from None
        return StoredEvent(event_id, name, created, event, references, planned, bool(finished), games, bool(imported))

    def _is_taken(self, name: str) -> bool:
        return bool(self._query("SELECT 1 FROM events WHERE name = ?", name))

    def _free_name(self, name: str) -> str:
        name = checked_name(name)
        if self._is_taken(name):
            raise InputError(f"an event named {name!r} exists: resume it, or choose another name")
        return name

    def _automatic_name(self, event: Event) -> str:
        stem, number = f"{event.game}-{time.strftime('%Y-%m-%d')}", 1
        while self._is_taken(name := f"{stem}-{number}"):
            number += 1
        return name

    def _lock_path(self, event: StoredEvent) -> Path:
        path = self.path.resolve()
        return path.with_name(f"{path.name}-locks") / f"{event.id}.lock"

    def _unpacked(self, blob: bytes, expected: type[Stored]) -> Stored:
        try:
            return msgspec.msgpack.decode(zlib.decompress(blob), type=expected)
        except (zlib.error, msgspec.DecodeError):
            raise self._database.damaged() from None


def packed(value: object) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(value), 1)
