"""The transposition table. An entry holds the whole position, so a hit is never a collision."""

from engines.intrinsics import load, shift_right, store, wrapping_multiply
from engines.jit import inline, signed
from engines.reversi.kernel.state import Search

ENTRY_WORDS = 4
_MOVER, _OPPONENT, _VALUE, _FACTS = range(ENTRY_WORDS)
LOWER_BOUND, UPPER_BOUND = 1, 2
ABSENT = -1

_MIX_MOVER, _MIX_OPPONENT = signed(0x9E3779B97F4A7C15), signed(0xC2B2AE3D27D4EB4F)


@inline
def _bucket(search: Search, mover: int, opponent: int) -> int:
    """The first of the two entries in which a position may lie."""
    mixed = wrapping_multiply(mover ^ shift_right(mover, 29), _MIX_MOVER)
    mixed ^= wrapping_multiply(opponent ^ shift_right(opponent, 31), _MIX_OPPONENT)
    return (shift_right(mixed, 32) & search.table_mask) * 2 * ENTRY_WORDS


@inline
def find(search: Search, mover: int, opponent: int) -> int:
    first, table = _bucket(search, mover, opponent), search.table_address
    for entry in (first, first + ENTRY_WORDS):
        if load(table, entry + _MOVER) == mover and load(table, entry + _OPPONENT) == opponent:
            return entry
    return ABSENT


@inline
def value_of(search: Search, entry: int) -> int:
    return load(search.table_address, entry + _VALUE)


@inline
def square_of(search: Search, entry: int) -> int:
    return load(search.table_address, entry + _FACTS) & 255


@inline
def bounds_of(search: Search, entry: int) -> int:
    return load(search.table_address, entry + _FACTS) >> 8 & 3


@inline
def depth_of(search: Search, entry: int) -> int:
    return load(search.table_address, entry + _FACTS) >> 16 & 255


@inline
def remember(search: Search, mover: int, opponent: int, depth: int, value: int, bounds: int, square: int) -> None:
    table = search.table_address
    entry = find(search, mover, opponent)
    if entry == ABSENT:
        # Generation and depth are the high bits of the facts, so the smaller word is the older or shallower entry.
        entry = _bucket(search, mover, opponent)
        if load(table, entry + ENTRY_WORDS + _FACTS) < load(table, entry + _FACTS):
            entry += ENTRY_WORDS
    store(table, entry + _MOVER, mover)
    store(table, entry + _OPPONENT, opponent)
    store(table, entry + _VALUE, value)
    store(table, entry + _FACTS, search.generation << 24 | depth << 16 | bounds << 8 | square)
