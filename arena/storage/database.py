"""The connection to the SQLite file, with its failures in plain words."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from arena.storage.schema import APPLICATION_ID, MIGRATIONS, SCHEMA_VERSION
from engines.errors import Failure, InputError

BUSY_SECONDS = 10.0
Stored = TypeVar("Stored")


def packed(value: object) -> bytes:
    """As a BLOB column holds it. `Database.unpacked` reads it back."""
    return zlib.compress(msgspec.msgpack.encode(value), 1)


class Database:
    """An open database, for use by one thread. Opening it brings its schema up to date."""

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

    def query(self, sql: str, *values: object) -> list[Any]:
        with self._explained():
            return self._connection.execute(sql, values).fetchall()

    def stream(self, sql: str, *values: object) -> Iterator[Any]:
        """As `query`, a row at a time."""
        with self._explained():
            yield from self._connection.execute(sql, values)

    def change(self, sql: str, *values: object) -> int:
        """Outside `transaction`, it is committed at once. After an INSERT, returns the new row's id."""
        with self._explained():
            return self._connection.execute(sql, values).lastrowid or 0

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.change("BEGIN IMMEDIATE")
        with self._explained(), self._connection:
            yield

    def unpacked(self, blob: bytes, expected: type[Stored]) -> Stored:
        try:
            return msgspec.msgpack.decode(zlib.decompress(blob), type=expected)
        except (zlib.error, msgspec.DecodeError):
            raise self._damaged() from None

    def decoded(self, json: str, expected: type[Stored]) -> Stored:
        try:
            return msgspec.json.decode(json, type=expected)
        except msgspec.DecodeError:
            raise self._damaged() from None

    def _set_up(self) -> None:
        version = self._version()
        self.query("PRAGMA foreign_keys = ON")
        # With a write-ahead log, a killed process loses no committed game, and readers never block the writer.
        self.query("PRAGMA synchronous = NORMAL")
        if version == SCHEMA_VERSION:
            return
        self.query("PRAGMA journal_mode = WAL")
        with self.transaction():
            for migration in MIGRATIONS[self._version() :]:  # another process may have been quicker
                for statement in migration.split(";\n"):
                    self.change(statement)
            self.change(f"PRAGMA application_id = {APPLICATION_ID}")
            self.change(f"PRAGMA user_version = {SCHEMA_VERSION}")

    def _version(self) -> int:
        """Of the schema. An empty file has 0."""
        ((owner, version, tables),) = self.query(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        )
        if tables and owner != APPLICATION_ID:
            raise InputError(f"{self.path} is another program's database: choose another file")
        if version > SCHEMA_VERSION:
            raise InputError(
                f"{self.path} was written by a newer Arena (schema version {version}; this one reads up to "
                f"{SCHEMA_VERSION}): upgrade Arena to open it"
            )
        return int(version) if tables else 0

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
                return self._damaged()
            case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_PERM:
                return InputError(f"cannot open {self.path} for writing: check that it is a file, and its permissions")
        return Failure(f"{self.path}: {error}")

    def _damaged(self) -> InputError:
        return InputError(
            f"{self.path} is damaged, or is no database, and has been left as it is: "
            "restore a copy, or rescue its games with sqlite3's .recover"
        )
