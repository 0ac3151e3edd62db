"""The SQLite file: its schema and version, and its failures in plain words."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engines.errors import Failure, InputError

SCHEMA_VERSION = 1
APPLICATION_ID = int.from_bytes(b"Arna", "big")
BUSY_SECONDS = 10.0

_SCHEMA = """
CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    created REAL NOT NULL,
    settings TEXT NOT NULL,           -- JSON, with the keys of an event file
    reference_seats INTEGER NOT NULL,
    planned_games INTEGER NOT NULL,
    finished INTEGER NOT NULL DEFAULT 0,
    imported INTEGER NOT NULL DEFAULT 0,
    openings BLOB NOT NULL            -- zlib of MessagePack, in the order of use
);
CREATE TABLE entrants (
    id INTEGER PRIMARY KEY,
    event INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    seat INTEGER NOT NULL,            -- a replacement takes over the seat
    name TEXT NOT NULL,
    hash TEXT NOT NULL,
    first_round INTEGER NOT NULL,
    tried INTEGER NOT NULL DEFAULT 0,
    problem TEXT,                     -- why it cannot start
    superseded INTEGER NOT NULL DEFAULT 0,
    spec TEXT NOT NULL,               -- JSON, without the files
    files BLOB NOT NULL               -- zlib of MessagePack
);
CREATE UNIQUE INDEX one_entrant_a_seat ON entrants (event, seat) WHERE NOT superseded;
CREATE TABLE listings (               -- every game: played, analysed, imported or of a tournament
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    event INTEGER REFERENCES events ON DELETE CASCADE,
    source TEXT NOT NULL,
    game TEXT NOT NULL,
    first TEXT NOT NULL,
    second TEXT NOT NULL,
    result TEXT NOT NULL,             -- first, second, draw or none
    margin INTEGER,
    plies INTEGER NOT NULL,
    date TEXT NOT NULL,               -- 2024-03-17, 2024-03, 2024 or empty
    title TEXT NOT NULL,              -- the game's own Event tag
    first_key TEXT NOT NULL,          -- these three are without case and accents, for filters
    second_key TEXT NOT NULL,
    title_key TEXT NOT NULL
);
CREATE INDEX listings_of_event ON listings (event);
CREATE TABLE trees (                  -- a tournament game has one only after it has been annotated
    game INTEGER PRIMARY KEY REFERENCES listings ON DELETE CASCADE,
    tree BLOB NOT NULL                -- zlib of MessagePack
);
CREATE TABLE unfinished (             -- what the Play page needs to go on with a game
    game INTEGER PRIMARY KEY REFERENCES listings ON DELETE CASCADE,
    saved REAL NOT NULL,
    state BLOB NOT NULL
);
CREATE TABLE games (                  -- those that count for standings
    id INTEGER PRIMARY KEY REFERENCES listings ON DELETE CASCADE,
    event INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    round INTEGER NOT NULL,
    pair INTEGER NOT NULL,
    first_seat INTEGER NOT NULL,
    second_seat INTEGER NOT NULL,
    winner TEXT,
    reason TEXT NOT NULL,
    margin INTEGER,
    plies INTEGER NOT NULL,
    digest INTEGER NOT NULL,
    forfeiter TEXT,
    started REAL NOT NULL,
    superseded INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX games_of_event ON games (event, superseded);
CREATE INDEX superseded_games ON games (id) WHERE superseded;
CREATE UNIQUE INDEX each_game_once ON games (event, pair, round, first_seat, second_seat) WHERE NOT superseded;
CREATE TABLE efforts (                -- one side's totals in one game
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    entrant INTEGER NOT NULL,
    moves INTEGER NOT NULL,
    seconds REAL NOT NULL,
    allowed_seconds REAL NOT NULL,
    searches INTEGER NOT NULL,
    depths REAL NOT NULL,
    nodes REAL NOT NULL,
    search_seconds REAL NOT NULL,
    PRIMARY KEY (game, entrant)
) WITHOUT ROWID;
CREATE TABLE records (                -- apart from games, so that standings read little
    game INTEGER PRIMARY KEY REFERENCES listings ON DELETE CASCADE,
    record BLOB NOT NULL              -- zlib of MessagePack
)
"""


class Database:
    """For use by one thread."""

    def __init__(self, path: Path, *, create: bool) -> None:
        """Without `create`, a missing file reads as an empty database, and is not made."""
        self.path = path
        if create:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InputError(f"cannot make the folder for {path}: {error.strerror}") from None
        with self._explained():
            location = path if create or path.exists() else ":memory:"
            self._connection = sqlite3.connect(location, BUSY_SECONDS, isolation_level=None)
        try:
            self._set_up()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._explained():
            yield self._connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction."""
        with self._explained():
            self._connection.execute("BEGIN IMMEDIATE")
            with self._connection:
                yield self._connection

    def _set_up(self) -> None:
        with self.reading() as connection:
            is_new = self._check_version()
            connection.execute("PRAGMA foreign_keys = ON")
            # With a write-ahead log, a killed process loses no committed game, and readers never block the writer.
            connection.execute("PRAGMA synchronous = NORMAL")
            if not is_new:
                return
            connection.execute("PRAGMA journal_mode = WAL")
        with self.writing() as connection:
            if self._check_version():  # another process may have been quicker
                for statement in _SCHEMA.split(";\n"):
                    connection.execute(statement)
                connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")

    def _check_version(self) -> bool:
        """Whether the file is still empty."""
        owner, version, tables = self._connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and owner != APPLICATION_ID:
            raise InputError(f"{self.path} is another program's database: choose another file")
        if version > SCHEMA_VERSION:
            raise InputError(
                f"{self.path} was written by a newer Arena (schema version {version}; this one reads up to "
                f"{SCHEMA_VERSION}): upgrade Arena to open it"
            )
        return not tables

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
            raise
        except sqlite3.Error as error:
            raise self._in_plain_words(error) from None

    def _in_plain_words(self, error: sqlite3.Error) -> Exception:
        safe = "The games stored so far are safe"
        match getattr(error, "sqlite_errorcode", 0) & 255:
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                return Failure(f"cannot write {self.path}: the disk is full or failing. {safe}; free space and resume")
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                return Failure(f"{self.path} is locked by another program. {safe}; close that program and resume")
            case sqlite3.SQLITE_NOTADB | sqlite3.SQLITE_CORRUPT:
                return self.damaged()
            case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_PERM:
                return InputError(f"cannot open {self.path} for writing: check that it is a file, and its permissions")
        return Failure(f"{self.path}: {error}")

    def damaged(self) -> InputError:
        return InputError(
            f"{self.path} is damaged, or is no database, and has been left as it is: "
            "restore a copy, or rescue its games with sqlite3's .recover"
        )
