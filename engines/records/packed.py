"""Opens compressed files and the members of ZIPs as streams, so that nothing is unpacked to disk."""

import io
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from engines.errors import InputError

PACKED_ENDINGS = (".zip", ".gz", ".bz2", ".zst")
_ZSTD = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")
"""A frame of data, or one to skip, with which pzstd begins."""
_NO_GAMES = re.compile(r"(?i)(^|[/\\])(\.\w|__MACOSX|(readme|licen[cs]e|copying|thumbs|desktop)(\.\w+)?$|$)")
"""Hidden files, those that come with any download, and folders."""


class _Unpacked(io.RawIOBase):
    """A decompressor's output, up to a limit."""

    def __init__(self, stream: Any, name: str, limit: int) -> None:
        self._stream, self._name, self._limit, self._size = stream, name, limit, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count: int = self._stream.readinto(buffer)
        except Exception as error:  # each decompressor has errors of its own
            raise _damaged(self._name, error) from None
        self._size += count
        if self._size > self._limit:
            raise too_large(self._name, self._limit, "unpacks to more than")
        return count


def unpacked(file: IO[bytes], name: str, limit: int) -> io.BufferedReader:
    """The content of a file, which its first bytes show to be gzip, bzip2, Zstandard or none of them."""
    head = file.read(10)
    file.seek(0)
    stream: object = file
    if head.startswith(b"\x1f\x8b\x08"):
        import gzip

        stream = gzip.open(file)  # noqa: SIM115
    elif re.match(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)", head):
        import bz2

        stream = bz2.open(file)  # noqa: SIM115
    elif _ZSTD.match(head):
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd

        stream = zstd.open(file)
    return io.BufferedReader(_Unpacked(stream, name, limit))


class Archive:
    """A ZIP, and those of its members that may hold games, in the order of their names."""

    def __init__(self, path: Path, limit: int) -> None:
        try:
            self._zip = zipfile.ZipFile(path)
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
            raise _damaged(str(path), error) from None
        wanted = (member for member in self._zip.infolist() if not _NO_GAMES.search(member.filename))
        self.members = sorted(wanted, key=lambda member: member.filename)
        if not self.members:
            raise InputError(f"{path} holds no files")
        if sum(member.file_size for member in self.members) > limit:
            raise too_large(str(path), limit, "unpacks to more than")

    @contextmanager
    def open(self, member: zipfile.ZipInfo, name: str) -> Iterator[IO[bytes]]:
        if member.flag_bits & 1:
            raise InputError(f"{name} has a password: unpack it first")
        # Of the other methods, zipfile lacks some, and sets no bound on the memory of the rest.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{name} is packed by an unusual method: unpack it first")
        try:
            with self._zip.open(member) as file:
                yield file
        except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError, zlib.error, EOFError) as error:
            raise _damaged(name, error) from None


def too_large(name: str, limit: int, verb: str = "is larger than") -> InputError:
    return InputError(f"{name} {verb} the limit of {f'{limit >> 30} GB' if limit >> 30 else f'{limit >> 20} MB'}")


def _damaged(name: str, error: Exception) -> InputError:
    return InputError(f"{name} is damaged or cut short ({error}): get a new copy")
