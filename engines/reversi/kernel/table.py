"""The transposition table, which threads share without locks.

An entry is two words: its facts, and a 64-bit check of the position combined with those facts. An entry that two
threads wrote at once therefore matches no position. The bucket comes from a second, independent hash.
"""

from engines.reversi.kernel.operations import folded_product, store_shared
from engines.reversi.kernel.state import NO_SQUARE, Search
from engines.search.compiling.intrinsics import load_shared, wrapping_multiply
from engines.search.compiling.jit import inline, signed

BUCKET_BYTES, _ENTRY_BYTES = 64, 16
ABSENT = 0
LOWER_BOUND, UPPER_BOUND = 1, 2
MIDGAME, ENDING = 0, signed(0xD6E8FEB86659FD93)
"""A position can have an entry of each kind."""

_MIX = tuple(map(signed, (0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53)))
_DEPTH_LOST_EACH_MOVE = 3


@inline
def hash_of(mover: int, opponent: int) -> int:
    mixed = folded_product(mover, _MIX[0]) ^ folded_product(opponent, _MIX[1])
    return mixed ^ mixed >> 32


@inline
def bucket_of(search: Search, mover: int, opponent: int) -> int:
    return search.table_address + (hash_of(mover, opponent) & search.table_mask) * BUCKET_BYTES


@inline
def check_of(mover: int, opponent: int, kind: int) -> int:
    return folded_product(mover, _MIX[2]) ^ wrapping_multiply(opponent, _MIX[3]) ^ kind


@inline
def find(bucket: int, check: int) -> int:
    """The facts of an entry, or ABSENT."""
    found = ABSENT
    for offset in range(0, BUCKET_BYTES, _ENTRY_BYTES):
        facts = load_shared(bucket + offset)
        found = facts if load_shared(bucket + offset + 8) ^ facts == check else found
    return found


@inline
def pack(value: int, depth: int, quality: int, square: int) -> int:
    """`quality` is which bounds a midgame value is, or the certainty of an ending's."""
    return value << 32 | depth << 16 | quality << 8 | square


@inline
def value_of(facts: int) -> int:
    return facts >> 32


@inline
def depth_of(facts: int) -> int:
    return facts >> 16 & 255


@inline
def quality_of(facts: int) -> int:
    return facts >> 8 & 255


@inline
def square_of(facts: int) -> int:
    return NO_SQUARE if facts == ABSENT else facts & 255


@inline
def remember(search: Search, bucket: int, check: int, facts: int) -> None:
    """Replace this position's entry, or else the one that is shallowest once its age is counted."""
    least = 1 << 30
    for offset in range(0, BUCKET_BYTES, _ENTRY_BYTES):
        stored = load_shared(bucket + offset)
        worth = depth_of(stored) - _DEPTH_LOST_EACH_MOVE * (search.generation - (stored >> 24) & 255)
        worth = -1024 if load_shared(bucket + offset + 8) ^ stored == check else worth
        least = min(least, worth * BUCKET_BYTES + offset)
    entry = bucket + (least & BUCKET_BYTES - 1)
    facts |= (search.generation & 255) << 24
    store_shared(entry, facts)
    store_shared(entry + 8, check ^ facts)
