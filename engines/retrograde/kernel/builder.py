"""Retrograde analysis: count each position's moves, and then spread the results back one ply at a time.

A position is won as soon as one move reaches a loss, and lost when the last of its moves has reached a win.
"""

from typing import Annotated

from engines.retrograde.batch import CAPACITY, MOST_LINKS, OPEN, Batch, load_byte, result, store_byte
from engines.retrograde.entries import DRAW, NO_POSITION
from engines.search.compiling.jit import Record, Words, inline, kernel

_SEEN_SLOTS = 4 * MOST_LINKS


class Build(Record):
    """The builder's counters, and the addresses of its arrays."""

    length: int
    entries: int
    """The address of the table. An entry beyond `level` comes from a move out of the table, and may still change."""
    escapes: int
    """The address of a byte for each index: its moves that are not yet known to lose."""
    floors: int
    """The address of a byte for each index: the entry of its slowest loss by a move out of the table."""
    level: int
    """The entry that is being spread. At zero, moves are being counted."""
    cursor: int
    """The indices before it are done at this level. A kernel moves it, so an interrupt never parts it from the work."""
    selected_up_to: int
    highest: int
    positions: int
    spread: int
    visit: int
    seen_links: Annotated[Words, (_SEEN_SLOTS,)]
    seen_visits: Annotated[Words, (_SEEN_SLOTS,)]


@inline
def _is_new(build: Build, link: int) -> bool:
    """Moves to mirror images give one link twice, and their un-moves need not. So each link counts once."""
    slot = (link * 40503 >> 12) & (_SEEN_SLOTS - 1)
    while build.seen_visits[slot] == build.visit:
        if build.seen_links[slot] == link:
            return False
        slot = (slot + 1) & (_SEEN_SLOTS - 1)
    build.seen_visits[slot] = build.visit
    build.seen_links[slot] = link
    return True


@inline
def _decide(build: Build, index: int, entry: int) -> None:
    store_byte(build.entries, index, entry)
    build.highest = max(build.highest, entry)


@kernel
def select(build: Build, batch: Batch) -> None:
    """The next indices of this level, or else the first of the next."""
    if build.cursor == build.length:
        build.level += 1
        build.cursor = 0
    index, count, size, entries, level = build.cursor, 0, build.length, build.entries, build.level
    while index < size and count < CAPACITY:
        if level == 0 or load_byte(entries, index) == level:
            batch.indices[count] = index
            count += 1
        index += 1
    batch.count = count
    batch.used = 0
    build.selected_up_to = index


@kernel
def count_moves(build: Build, batch: Batch) -> None:
    """Takes a batch with forward links."""
    start = 0
    for place in range(batch.count):
        index, verdict = batch.indices[place], batch.verdicts[place]
        build.visit += 1
        escapes, can_leave, quickest_win, slowest_loss = 0, False, NO_POSITION + 1, 0
        for at in range(start, batch.ends[place]):
            link = batch.links[at]
            if link >= 0:
                escapes += _is_new(build, link)
            elif result(link) == DRAW:
                can_leave = True
            elif result(link) % 2:
                can_leave, quickest_win = True, min(quickest_win, result(link) + 1)
            else:
                slowest_loss = max(slowest_loss, result(link) + 1)
        start = batch.ends[place]
        store_byte(build.escapes, index, escapes + can_leave)
        store_byte(build.floors, index, slowest_loss)
        build.positions += verdict != NO_POSITION
        if verdict == NO_POSITION:
            store_byte(build.entries, index, NO_POSITION)
        elif verdict != OPEN:
            _decide(build, index, verdict)
        elif quickest_win <= NO_POSITION:
            _decide(build, index, quickest_win)
        elif escapes + can_leave == 0:
            _decide(build, index, slowest_loss)
    build.cursor = build.selected_up_to


@kernel
def spread(build: Build, batch: Batch) -> None:
    """Takes a batch with backward links."""
    start, one_ply_more, are_losses = 0, build.level + 1, build.level % 2
    for place in range(batch.count):
        build.visit += 1
        for at in range(start, batch.ends[place]):
            earlier = batch.links[at]
            entry = load_byte(build.entries, earlier)
            if are_losses:
                if entry == DRAW or one_ply_more < entry < NO_POSITION:
                    _decide(build, earlier, one_ply_more)
            elif entry == DRAW and _is_new(build, earlier):
                escapes = store_byte(build.escapes, earlier, load_byte(build.escapes, earlier) - 1)
                if escapes == 0:
                    _decide(build, earlier, max(one_ply_more, load_byte(build.floors, earlier)))
        start = batch.ends[place]
    build.spread += batch.count
    build.cursor = build.selected_up_to
