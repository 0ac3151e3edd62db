"""Reading text as people save it, and writing it so that a failure loses nothing."""

import codecs
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from engines.errors import InputError

MAX_TEXT_BYTES = 256 * 2**20


def wide_encoding(head: bytes) -> str | None:
    """The kind of UTF-16 that a file begins with, if any."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if len(head) >= 4 and head[1] == head[3] == 0 != head[0]:
        return "utf-16-le"
    return "utf-16-be" if len(head) >= 4 and head[0] == head[2] == 0 != head[1] else None


def decode_text(data: bytes, source: str) -> str:
    """UTF-8 or UTF-16 with or without a byte-order mark, else Windows-1252. Every line ends in a line feed."""
    wide = wide_encoding(data)
    encodings = [wide] if wide else ["utf-8-sig", "cp1252", "latin-1"]
    for encoding in encodings:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise not_text(source)


def not_text(source: str) -> InputError:
    return InputError(f"{source} is not a text file; if it is compressed, unpack it first")


def read_bytes(path: Path, limit: int = MAX_TEXT_BYTES) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise InputError(f"{path} is larger than the limit of {limit // 2**20} MB")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    return decode_text(read_bytes(path, limit), str(path))


def parse_toml(text: str, source: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{source} is not valid TOML: {error}") from None


def check_version(document: dict[str, Any], newest: int, source: str) -> None:
    """Remove and check the `version` key. A file without one is of the first version."""
    version = document.pop("version", 1)
    if isinstance(version, bool) or not isinstance(version, int | float) or version < 1:
        raise InputError(f"{source}: version must be a whole number such as {newest}, not {version!r}")
    if version > newest:
        raise InputError(f"{source} has format version {version}, and this Arena reads up to {newest}: upgrade Arena")


@contextmanager
def atomic_writer(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """A file that takes the place of `path` only when it has been written whole."""
    draft = path.parent / f".{path.name}.{os.getpid()}.part"
    try:
        try:
            with draft.open("w", encoding=encoding, newline="") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None
