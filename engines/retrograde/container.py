"""The file that holds a table, or an unfinished one: a signature, a version, a SHA-256 checksum, and a zlib stream."""

import hashlib
import struct
import zlib
from pathlib import Path

from engines.errors import InputError
from engines.textfiles import atomic_writer, read_bytes

FORMAT_VERSION = 1
_SIGNATURE = b"ARENATBL"
_HEAD = struct.Struct("<8sH32s")


class DamagedTable(InputError):
    """A table is not what was built, or not what the rules say."""


def digest_of(identity: str, content: bytes | bytearray) -> bytes:
    """It covers what the content is meant to be, so that a renamed or outdated file fails too."""
    digest = hashlib.sha256(f"{identity}\n".encode())
    digest.update(content)
    return digest.digest()


def write_container(path: Path, identity: str, content: bytes | bytearray, compression: int) -> None:
    with atomic_writer(path, to_store=True) as file:
        file.buffer.write(_HEAD.pack(_SIGNATURE, FORMAT_VERSION, digest_of(identity, content)))
        file.buffer.write(zlib.compress(content, compression))


def read_container(path: Path, identity: str, size: int) -> bytes:
    """Raises DamagedTable, or InputError for a file that cannot be read or is too new."""
    data = read_bytes(path)
    if len(data) < _HEAD.size or not data.startswith(_SIGNATURE):
        raise DamagedTable(f"{path} is not a table")
    _, version, digest = _HEAD.unpack_from(data)
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {version}, and this Arena reads up to {FORMAT_VERSION}: "
            "upgrade Arena, or delete the file"
        )
    stream = zlib.decompressobj()
    try:
        content = stream.decompress(data[_HEAD.size :], size + 1)
    except zlib.error:
        content = b""
    is_whole = version == FORMAT_VERSION and stream.eof and not stream.unused_data and len(content) == size
    if not is_whole or digest_of(identity, content) != digest:
        raise DamagedTable(f"{path} fails its checksum")
    return content
