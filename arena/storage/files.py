"""The files in the user's folder: where the database lies, and JSON documents with a format version."""

import json
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from engines.errors import InputError
from engines.home import home_folder
from engines.textfiles import atomic_writer, check_version, read_text

Document = TypeVar("Document")


def default_database() -> Path:
    return home_folder() / "arena.db"


def database_stamp() -> list[tuple[int, int]]:
    """It changes when any process writes to the user's database, and is had without opening that."""
    path, stamp = default_database(), []
    for each in (path, path.with_name(f"{path.name}-wal")):
        with suppress(OSError):
            if (status := each.stat()).st_size:  # a reader makes an empty log
                stamp.append((status.st_size, status.st_mtime_ns))
    return stamp


def read_document(path: Path, shape: type[Document], newest_version: int) -> Document | None:
    """None if there is no such file. Raises InputError for one that is damaged, or from a newer Arena."""
    if not path.exists():
        return None
    try:
        document = json.loads(read_text(path))
        if isinstance(document, dict):
            check_version(dict(document), newest_version, str(path))
        return msgspec.convert(document, shape, str_keys=True)
    except (json.JSONDecodeError, msgspec.ValidationError, RecursionError) as error:
        raise InputError(f"{path} is damaged ({error}): mend or remove it") from None


def write_document(path: Path, document: msgspec.Struct) -> None:
    write_text(path, msgspec.json.format(msgspec.json.encode(document)).decode() + "\n", to_store=True)


def write_text(path: Path, text: str, *, to_store: bool = False) -> None:
    """Whole or not at all, in a folder that is made if need be. Raises InputError."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None
    with atomic_writer(path, to_store=to_store) as file:
        file.write(text)
