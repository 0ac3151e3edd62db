"""Verification: a compiled forward pass over every entry, and a sample against the rules that the referee uses."""

import random
from collections.abc import Callable, Sequence

from engines.retrograde.container import DamagedTable
from engines.retrograde.endgame import Walker
from engines.retrograde.entries import DRAW, NO_POSITION, describe, worth_of_move
from engines.retrograde.table import EndgameTable, entry_of
from engines.search.compiling.kernel_cache import load_kernels

_SAMPLES = 400


def verify_table(
    table: EndgameTable, needed: Sequence[EndgameTable], walker: Walker, report: Callable[[float], None]
) -> None:
    """`report` is told the share that is done. Raises DamagedTable."""
    _check_every_entry(table, walker, report)
    _check_sample(table, needed)


def _check_every_entry(table: EndgameTable, walker: Walker, report: Callable[[float], None]) -> None:
    load_kernels("engines.retrograde.kernel.verifier", vectorise=False)
    import numpy as np

    from engines.retrograde.batch import CAPACITY, Batch, address_of
    from engines.retrograde.kernel.verifier import Check, check_entries

    batch, check, size = Batch.allocate(), Check.allocate(), len(table.entries)
    check.entries = address_of(table.entries)
    for first in range(0, size, CAPACITY):
        report(first / size)
        batch.count, batch.used = min(CAPACITY, size - first), 0
        batch.indices[:] = np.arange(first, first + CAPACITY)
        walker.forward(batch)
        check_entries(check, batch)
    if check.faults:
        raise _fault(table, int(check.first_fault), int(check.first_expected), int(check.faults))


def _check_sample(table: EndgameTable, needed: Sequence[EndgameTable]) -> None:
    """The builder and the pass above share the game's compiled moves. This holds those to the game's own."""
    endgame, size = table.endgame, len(table.entries)
    for index in random.Random(0).sample(range(size), min(size, _SAMPLES)):
        if table.entries[index] == NO_POSITION:
            continue
        position = endgame.position_at(index)
        results = [entry_of(position.play(move), (table, *needed)) for move in position.legal_moves()]
        if None in results:
            raise DamagedTable(f"a move from {position} leaves {endgame.name} for a table that it does not name")
        if results:
            best = max((entry for entry in results if entry is not None), key=worth_of_move)
            expected = DRAW if best == DRAW else best + 1
        else:
            expected = entry_of(position, ()) or DRAW
        if expected != table.entries[index]:
            raise _fault(table, index, expected, 1)


def _fault(table: EndgameTable, index: int, expected: int, count: int) -> DamagedTable:
    where = f"index {index}" if expected == NO_POSITION else table.endgame.position_at(index)
    others = f", and {count - 1:,} more disagree with their moves" if count > 1 else ""
    return DamagedTable(
        f"{table.endgame.name} is wrong: it holds {describe(table.entries[index])} for {where}, "
        f"where the moves give {describe(expected)}{others}"
    )
