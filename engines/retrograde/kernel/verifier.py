"""Checks each entry against the entries that its moves lead to. It uses no un-move, and nothing of the builder's.

Distances must fall along every winning line, so no cycle can support itself, and a table that passes is the true one.
"""

from engines.retrograde import entries
from engines.retrograde.batch import OPEN, Batch, load_byte, result
from engines.retrograde.entries import DRAW, NO_POSITION
from engines.search.compiling.jit import Record, inline, kernel

_worth_of_move = inline(entries.worth_of_move)


class Check(Record):
    """The state of one verification."""

    entries: int
    """The table's address."""
    faults: int
    first_fault: int
    first_expected: int


@kernel
def check_entries(check: Check, batch: Batch) -> None:
    """Takes a batch with forward links."""
    start = 0
    for place in range(batch.count):
        index, expected, best = batch.indices[place], batch.verdicts[place], -NO_POSITION
        if expected == OPEN:
            for at in range(start, batch.ends[place]):
                link = batch.links[at]
                after = load_byte(check.entries, link) if link >= 0 else result(link)
                if _worth_of_move(after) > best:
                    best, expected = _worth_of_move(after), DRAW if after == DRAW else after + 1
        start = batch.ends[place]
        if expected != load_byte(check.entries, index):
            if check.faults == 0:
                check.first_fault, check.first_expected = index, expected
            check.faults += 1
