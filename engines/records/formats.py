"""What a format of games or positions offers, and the text that its reader is given."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

from engines.errors import InputError
from engines.records.annotated import AnnotatedGame
from engines.textfiles import encoding_of, not_text

MAX_FILE_BYTES = 16 * 2**30
MAX_GAME_CHARACTERS = 4 * 2**20
"""Of one game, and of one line."""
MAX_MOVES = 50_000
"""Of one game, with its side lines."""
MAX_NESTING = 250
MAX_TAG_CHARACTERS = 4096
TOO_LONG = f"the game is longer than the limit of {MAX_GAME_CHARACTERS // 2**20} MB"

_INVISIBLE = re.compile("[\ufeff\u200b\x1a]")
"""Byte-order marks stay behind where files were joined, and old editors end a file with Ctrl-Z."""


class Entry(NamedTuple):
    """A game or position of a file, or the place of one that could not be read."""

    line: int
    """Where the problem is, or else where the game begins. 0 in a file that has no lines."""
    game: AnnotatedGame | None
    problem: str = ""
    """Why there is no game. Beside a game, it is something that its owner should know."""


class Source:
    """A file, or pasted text. It is read a line at a time, so that its size does not matter."""

    def __init__(self, name: str, path: Path | None = None, text: str = "") -> None:
        self.name, self.path = name, path
        self._data = text.encode(errors="replace")
        self.size, self.done = len(self._data), 0
        """In bytes."""
        if path:
            try:
                self.size = path.stat().st_size
            except OSError as error:
                raise self._unreadable(error) from None
            if not path.is_file():
                raise InputError(f"{name} is not a file")
            if self.size > MAX_FILE_BYTES:
                raise InputError(f"{name} is larger than the limit of {MAX_FILE_BYTES // 2**30} GB")

    @classmethod
    def of_file(cls, path: Path) -> "Source":
        return cls(str(path), path)

    def identity(self) -> object:
        """Equal for the same text, and for the same file while it is unchanged."""
        return (str(self.path.resolve()), self.size, self.path.stat().st_mtime_ns) if self.path else self._data

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered from 1, without their ends. Each is decoded by itself, as archives are joined from many files."""
        try:
            with self._open() as file:
                head = file.read(1024)
                wide = encoding_of(head[:2], ["utf_16"]) or encoding_of(head[:4], ["utf_16_le", "utf_16_be"])
                if not wide and b"\0" in head.rstrip(b"\0")[:256]:
                    raise not_text(self.name)
                file.seek(0)
                text = io.TextIOWrapper(file, wide or "latin_1", "replace")  # Latin-1 keeps each byte
                for number, line in enumerate(iter(lambda: text.readline(MAX_GAME_CHARACTERS + 1), ""), 1):
                    if len(line) > MAX_GAME_CHARACTERS:
                        limit = f"{MAX_GAME_CHARACTERS // 2**20} MB"
                        raise InputError(f"{self.name}, line {number}: reading stops at a line of over {limit}")
                    if number % 64 == 0:
                        self.done = file.tell()
                    if not (wide or line.isascii()):
                        line = _decode_line(line.encode("latin_1").removeprefix(codecs.BOM_UTF8))
                    yield number, _INVISIBLE.sub("", line).rstrip("\n\0").replace("\0", "\ufffd")
        except OSError as error:
            raise self._unreadable(error) from None
        self.done = self.size

    def _open(self) -> BinaryIO:
        return self.path.open("rb") if self.path else io.BytesIO(self._data)

    def _unreadable(self, error: OSError) -> InputError:
        return InputError(f"cannot read {self.name}: {error.strerror or error}")


def _decode_line(data: bytes) -> str:
    """A damaged line is still read, with U+FFFD for each byte that Windows-1252 lacks."""
    return data.decode(encoding_of(data.replace(b"\0", b" "), ("utf_8", "cp1252")) or "cp1252", "replace")


@dataclass(frozen=True)
class Format:
    """One kind of file for games or positions: how to recognise, read and write it."""

    title: str
    endings: tuple[str, ...]
    read: Callable[[Source], Iterator[Entry]]
    """A bad game is an entry. It raises InputError only when the rest of the file cannot be read."""
    write: Callable[[AnnotatedGame], str] | None = None
    """None for a binary format, which is known by its ending alone."""
    signature: str = ""
    """A pattern that only this format's text has."""
    rank: int = 0
    """Whose signature counts for most. A format with tags and comments can quote others, so its rank is above 0."""
    hint: str = ""
    """A pattern that suggests this format, in text that no format can read."""
    is_position: bool = False
    """Whether it holds a game's last position, and not its moves."""
    keeps_notes: bool = False
    """Whether it holds side lines, comments and glyphs."""
    companions: tuple[str, ...] = ()
    """The endings of files that lie beside one of this format, and hold no games themselves."""


def read_each_line(source: Source, read: Callable[[str], AnnotatedGame]) -> Iterator[Entry]:
    """For formats with a position on each line."""
    for number, line in source.lines():
        if line.strip() and not line.lstrip().startswith(("#", "%", ";", "//")):
            try:
                yield Entry(number, read(line.strip()))
            except InputError as error:
                yield Entry(number, None, str(error))


def quoted(text: str) -> str:
    """A piece of a file, short enough for a message."""
    return repr(text if len(text) <= 24 else f"{text[:24]}…")
