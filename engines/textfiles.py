"""Reading text as people save it, and writing it so that a failure loses nothing."""

import math
import os
import re
import stat
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO, TypeVar

from engines.errors import InputError
from engines.home import is_store

MAX_TEXT_BYTES = 256 * 2**20
ENCODINGS = ("utf_8", "cp1252", "latin_1", "utf_16", "utf_16_le", "utf_16_be")
"""Of the files that Arena reads, in the order of preference."""
_SHARING_SECONDS = 2.0 if sys.platform == "win32" else 0.0
Result = TypeVar("Result")


def encoding_of(data: bytes, allowed: Sequence[str] = ENCODINGS) -> str | None:
    """The first of the `allowed` encodings in which `data` is text. None for binary data.

    The library's own ranking is not used: by it, a short line of UTF-8 is often Windows-1252, or Chinese.
    """
    if data.isascii() and b"\0" not in data:  # so that no start of Arena waits for the import
        return "utf_8" if "utf_8" in allowed else None
    from charset_normalizer import from_bytes

    found = from_bytes(
        data, steps=1, chunk_size=16, threshold=math.inf, cp_isolation=list(allowed), preemptive_behaviour=False
    )
    possible = {name for match in found for name in match.could_be_from_charset}
    return next((name for name in allowed if name in possible and _is_text(data.decode(name), name)), None)


def _is_text(text: str, encoding: str) -> bool:
    """Nearly any bytes are UTF-16 of some sort, so without a byte-order mark it must begin in Latin script."""
    return "\0" not in text and (not encoding.startswith("utf_16_") or bool(re.match("[\x01-\xff]{2}", text)))


def decode_text(data: bytes, source: str) -> str:
    """Without a byte-order mark, and with a line feed at the end of every line. Raises InputError."""
    if (encoding := encoding_of(data)) is None:
        raise not_text(source)
    return data.decode("utf_8_sig" if encoding == "utf_8" else encoding).replace("\r\n", "\n").replace("\r", "\n")


def not_text(source: str) -> InputError:
    return InputError(f"{source} is not a text file; if it is an archive, unpack it first")


def read_bytes(path: Path, limit: int = MAX_TEXT_BYTES) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise InputError(f"{path} is larger than the limit of {limit // 2**20} MB")
        return _when_free(path.read_bytes)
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


def check_target(path: Path) -> None:
    """Raises InputError if writing to this file, which a user has named, would spoil one of Arena's stores."""
    if is_store(path):
        raise InputError(f"cannot write {path}: Arena keeps its own data there. Choose another file")


@contextmanager
def atomic_writer(path: Path, encoding: str = "utf-8", *, to_store: bool = False) -> Iterator[TextIO]:
    """A file that takes the place of `path` only when it has been written whole. Bytes go to its `buffer`.

    It follows a link, and keeps the permissions of the file that it replaces. Only a store's owner passes `to_store`.
    """
    if not to_store:
        check_target(path)
    try:
        old = None
        with suppress(FileNotFoundError):
            old = path.stat()
        if old and not stat.S_ISREG(old.st_mode):  # a pipe or a device must stay one
            with path.open("w", encoding=encoding, newline="") as file:
                yield file
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.part")
        try:
            with draft.open("x", encoding=encoding, newline="") as file:
                if old and sys.platform != "win32":
                    with suppress(OSError):  # some file systems have neither modes nor owners
                        draft.chmod(stat.S_IMODE(old.st_mode))
                        os.chown(draft, old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
                yield file
                file.flush()
                os.fsync(file.fileno())
            _when_free(lambda: draft.replace(target))
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None


def _when_free(action: Callable[[], Result]) -> Result:
    """Windows refuses to replace a file that is being read, and to read one that is being replaced."""
    deadline = time.monotonic() + _SHARING_SECONDS
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            return action()
        time.sleep(0.01)
    return action()
