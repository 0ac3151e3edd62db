"""The trained tables of `patterns`, and their file. `docs/reversi-engine.md` describes the format."""

import hashlib
import math
import struct
import sys
import zlib
from array import array
from dataclasses import dataclass

from engines.errors import InputError
from engines.reversi.patterns import TABLE_SIZE
from engines.reversi.probcut import ENDING_PARAMETERS, MIDGAME_PARAMETERS, ProbCut

FORMAT_VERSION = 1
STAGES_PER_KNOT, KNOTS = 8, 9
"""There is a set of tables for every eighth move, and the stages in between blend two sets."""
STEPS_PER_DISC = 32
WEIGHT_LIMIT = 4095
"""The kernel adds up to eight weights in 16 bits."""
AMOUNTS_PER_DISC = STEPS_PER_DISC * STAGES_PER_KNOT

_MAGIC = b"ArenaRev"
_HEADER = struct.Struct("<8sI32s")
_PROBCUT = struct.Struct(f"<?{MIDGAME_PARAMETERS + ENDING_PARAMETERS}d")
_COUNT = KNOTS * TABLE_SIZE
_HIGH_BYTES_IN_RANGE = bytes([*range(16), *range(240, 256)])


@dataclass(frozen=True, eq=False)
class PatternTables:
    """The content of a file of trained tables."""

    weights: "array[int]"
    """By knot, then as `patterns.STARTS` lays them out. Of two mirror images, only the lower index is used."""
    probcut: ProbCut | None

    def to_bytes(self) -> bytes:
        parameters = [*self.probcut.midgame, *self.probcut.ending] if self.probcut else None
        probcut = _PROBCUT.pack(True, *parameters) if parameters else bytes(_PROBCUT.size)
        words = _little_endian(array("h", self.weights)).tobytes()
        body = probcut + zlib.compress(words[::2] + words[1::2])  # the high bytes compress far better apart
        return _HEADER.pack(_MAGIC, FORMAT_VERSION, hashlib.sha256(body).digest()) + body


def parse_tables(data: bytes, source: str) -> PatternTables:
    if len(data) < _HEADER.size + _PROBCUT.size or not data.startswith(_MAGIC):
        raise InputError(f"{source} is not a file of Reversi pattern tables; `arena tune train` makes one")
    _, version, checksum = _HEADER.unpack_from(data)
    if version > FORMAT_VERSION:
        raise InputError(
            f"{source} has format version {version}, and this Arena reads up to {FORMAT_VERSION}: upgrade Arena"
        )
    damaged = InputError(f"{source} is damaged or cut short: copy it again, or train new tables")
    body = data[_HEADER.size :]
    if hashlib.sha256(body).digest() != checksum:
        raise damaged
    fitted, *parameters = _PROBCUT.unpack_from(body)
    try:
        planes = zlib.decompressobj().decompress(body[_PROBCUT.size :], 2 * _COUNT + 1)
    except zlib.error:
        raise damaged from None
    low, high = planes[:_COUNT], planes[_COUNT:]
    if len(high) != _COUNT or high.translate(None, _HIGH_BYTES_IN_RANGE) or not all(map(math.isfinite, parameters)):
        raise damaged
    probcut = ProbCut(tuple(parameters[:MIDGAME_PARAMETERS]), tuple(parameters[MIDGAME_PARAMETERS:]))
    words = bytearray(2 * _COUNT)
    words[::2], words[1::2] = low, high
    return PatternTables(_little_endian(array("h", words)), probcut if fitted else None)


def _little_endian(words: "array[int]") -> "array[int]":
    if sys.byteorder == "big":
        words.byteswap()
    return words
