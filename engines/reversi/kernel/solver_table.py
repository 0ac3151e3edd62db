"""What the solver keeps of a position: two bounds on its margin, and how certain they are."""

import numpy as np

from engines.reversi.kernel import table
from engines.reversi.kernel.state import Search
from engines.search.compiling.jit import inline

DEVIATIONS = np.array([130, 185, 250], np.int64)
"""For each level of certainty, how many hundredths of a standard deviation a cut needs."""
EXACT = len(DEVIATIONS)
UNDECIDED = 99

MIN_EMPTIES_FOR_TABLE = 8
MIN_EMPTIES_TO_SHARE = 13
SMALL_TABLE_BYTES = 1 << 19
_SMALL_TABLE_MASK = SMALL_TABLE_BYTES // table.BUCKET_BYTES - 1


@inline
def bucket_of(search: Search, mover: int, opponent: int, empties: int) -> int:
    """A small tree costs less than a miss of the processor's cache, so each thread has a small table for those."""
    if empties >= MIN_EMPTIES_TO_SHARE:
        return table.bucket_of(search, mover, opponent)
    return search.small_table_address + (table.hash_of(mover, opponent) & _SMALL_TABLE_MASK) * table.BUCKET_BYTES


@inline
def _lower_bound(facts: int) -> int:
    return (table.value_of(facts) & 255) - 64


@inline
def upper_bound(facts: int) -> int:
    return 64 - (table.value_of(facts) >> 8)


@inline
def known_bound(search: Search, facts: int, beta: int) -> int:
    """The bound with which a table entry answers the window, or UNDECIDED."""
    if table.quality_of(facts) < search.certainty or _lower_bound(facts) < beta <= upper_bound(facts):
        return UNDECIDED
    search.guesses += table.quality_of(facts) != EXACT
    return _lower_bound(facts) if _lower_bound(facts) >= beta else upper_bound(facts)


@inline
def updated(facts: int, best: int, beta: int, certainty: int, empties: int, square: int) -> int:
    lower, upper = -64, 64
    if table.quality_of(facts) == certainty:
        lower, upper = _lower_bound(facts), upper_bound(facts)
    # A selective result can contradict an earlier one, and then the newer stands.
    if best >= beta:
        lower, upper = best, upper if upper >= best else 64
    else:
        lower, upper = lower if lower <= best else -64, best
    return table.pack(64 - upper << 8 | lower + 64, empties, certainty, square)
