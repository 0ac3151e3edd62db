"""Alpha-beta from any point of the placing phase to its end, where the tables give the value. Nothing is estimated.

Every line from a position ends that phase after the same number of plies, and repeats nothing. So a value can count
from there, and means the same at every ply: 0 is a draw, and a win is `WIN` less the plies that follow the last stone.

The transposition table holds both bounds of a position and its 15 mirror images in one word. The key is scrambled one
to one, and a word keeps all of it that its bucket does not tell, so no position is ever taken for another.
"""

from typing import Annotated

from engines.morris.board import ALL
from engines.morris.kernel.index import Tables, probe
from engines.morris.search.kernel.moves import (
    MOST_MOVES,
    MOVE_BITS,
    MOVE_MASK,
    Board,
    generate,
    is_lost,
    moved,
    neighbours,
    next_best,
    open_lines,
    play,
    taken_by,
)
from engines.retrograde.entries import DRAW
from engines.search.compiling.intrinsics import (
    load,
    neighbour,
    popcount,
    prefetch,
    shift_right,
    store,
    wrapping_multiply,
)
from engines.search.compiling.jit import Words, inline, kernel
from engines.search.compiling.limits import Limited, count_node

WIN = 490
BEYOND = 511
"""No value is as large."""
BUCKET_WORDS = 8
KEY_BITS, KEPT_BITS, FACT_BITS = 55, 39, 25
"""The facts are the plies left, and the upper and lower bounds as ten bits each."""
PLIES_SHIFT = 20
_KEY_MASK, _KEPT_MASK = (1 << KEY_BITS) - 1, (1 << KEPT_BITS) - 1
_EACH_RING = 0x010101010101
_CROSSINGS = 0x00AA00
"""The points with four neighbours."""


class Proof(Limited):
    """The search's table, and its answer at the root."""

    table_address: int
    bucket_shift: int
    """A key, shifted by this, is the number of its bucket. At most `KEPT_BITS`."""
    root_plies: int
    root_move: int


class Step(Board):
    """One ply of the proof."""

    key: int
    tried: int
    keys: Annotated[Words, (MOST_MOVES,)]
    """Of the position after each move, in the order in which the moves were generated."""


def plies_left(own_hand: int, other_hand: int) -> int:
    return max(2 * own_hand - 1, 2 * other_hand)


_plies_left = inline(plies_left)


@inline
def _least_turn(rings: int) -> int:
    least = rings
    for _ in range(3):
        rings = rings << 2 & 0xFC * _EACH_RING | rings >> 6 & 0x03 * _EACH_RING
        least = min(least, rings)
    return least


@inline
def _mirrored(rings: int) -> int:
    """Point n of each ring goes to point 6 - n."""
    rings = rings << 4 & 0x70 * _EACH_RING | rings >> 4 & 0x07 * _EACH_RING | rings & 0x88 * _EACH_RING
    return rings << 2 & 0x44 * _EACH_RING | rings >> 2 & 0x11 * _EACH_RING | rings & 0xAA * _EACH_RING


@inline
def _inside_out(rings: int) -> int:
    return rings << 16 & 0xFF0000FF0000 | rings >> 16 & 0x0000FF0000FF | rings & 0x00FF0000FF00


@inline
def _key_of(node: Step) -> int:
    rings = node.mover | node.opponent << 24
    mirrored = _mirrored(rings)
    least = min(_least_turn(rings), _least_turn(mirrored))
    least = min(least, _least_turn(_inside_out(rings)), _least_turn(_inside_out(mirrored)))
    key = wrapping_multiply(least | (10 * node.own_hand + node.other_hand) << 48, 0x1E3779B97F4A7C15) & _KEY_MASK
    return wrapping_multiply(key ^ key >> 28, 0x3F58476D1CE4E5B9) & _KEY_MASK


@inline
def _bucket(proof: Proof, key: int) -> int:
    return (key >> proof.bucket_shift) * BUCKET_WORDS


@inline
def _facts(proof: Proof, key: int) -> int:
    """0 if none are kept."""
    first, found = _bucket(proof, key), 0
    for offset in range(BUCKET_WORDS):
        word = load(proof.table_address, first + offset)
        found |= word if shift_right(word, FACT_BITS) == key & _KEPT_MASK else 0
    return found


@inline
def _lower(facts: int) -> int:
    return (facts & 1023) - BEYOND


@inline
def _upper(facts: int) -> int:
    return BEYOND - (facts >> 10 & 1023)


@inline
def _remember(proof: Proof, key: int, plies: int, lower: int, upper: int) -> None:
    """It takes the place of the position that is nearest to the tables."""
    first, chosen, fewest = _bucket(proof, key), 0, 32
    for offset in range(BUCKET_WORDS):
        place = first + (key + offset & BUCKET_WORDS - 1)
        word = load(proof.table_address, place)
        if word and shift_right(word, FACT_BITS) == key & _KEPT_MASK:
            chosen, lower, upper = place, max(lower, _lower(word)), min(upper, _upper(word))
            break
        if word >> PLIES_SHIFT & 31 < fewest:
            chosen, fewest = place, word >> PLIES_SHIFT & 31
    facts = plies << PLIES_SHIFT | BEYOND - upper << 10 | lower + BEYOND
    store(proof.table_address, chosen, wrapping_multiply(key, 1 << FACT_BITS) | facts)


@inline
def _table_value(tables: Tables, mover: int, opponent: int) -> int:
    entry = probe(tables, mover, opponent)
    return 0 if entry == DRAW else entry - 1 - WIN if entry & 1 else WIN - (entry - 1)


@inline
def _promise(node: Step, move: int) -> int:
    """A guess at how good a move is, which decides only the order."""
    own, other = moved(node.mover, move), node.opponent ^ taken_by(move)
    empty = ALL ^ (own | other)
    threats, dangers = popcount(open_lines(own, other)), popcount(open_lines(other, own))
    room = popcount(neighbours(own) & empty) - popcount(neighbours(other) & empty)
    rank = 20 * (taken_by(move) != 0) + 2 * room + popcount(own & _CROSSINGS)
    return rank + 2 * (threats > 0) + 6 * (threats > 1) - 12 * (dangers > 0) - 8 * (dangers > 1)


@inline
def _place_last_stone(proof: Proof, tables: Tables, node: Step, bar: int) -> int:
    best = -BEYOND
    for tried in range(node.move_count):
        move = node.moves[tried & 255]
        proof.nodes += 1
        value = -_table_value(tables, node.opponent ^ taken_by(move), moved(node.mover, move))
        if value > best:
            best, node.tried = value, tried
            if best >= bar:
                break
    return best


@inline
def _best_known(proof: Proof, node: Step, child: Step, bar: int) -> int:
    """Settle what moves the table can, and rank the others, which alone stay in the list."""
    for index in range(node.move_count):
        play(node, node.moves[index & 255], child)
        node.keys[index & 255] = key = _key_of(child)
        prefetch(proof.table_address, _bucket(proof, key))
    best, count = -BEYOND, 0
    for index in range(node.move_count):
        move, facts = node.moves[index & 255], _facts(proof, node.keys[index & 255])
        if -_upper(facts) >= bar:
            node.moves[0], node.tried = move, 0
            return -_upper(facts)
        if -_lower(facts) < bar:
            best = max(best, -_lower(facts))
        else:
            node.moves[count & 255] = (_promise(node, move) << 8 | index) << MOVE_BITS | move
            count += 1
    node.move_count = count
    return best


@kernel
def bound(proof: Proof, tables: Tables, node: Step, bar: int) -> int:
    """A lower bound on the value that is at least `bar`, or else an upper bound that is below it."""
    if not count_node(proof, 1):  # the probes of a single node may wait for the disk
        return 0
    plies = _plies_left(node.own_hand, node.other_hand)
    if is_lost(node):
        return -WIN - plies
    if plies == proof.root_plies:
        node.key = _key_of(node)
    facts = _facts(proof, node.key)
    if _upper(facts) < bar:
        return _upper(facts)
    if _lower(facts) >= bar and plies < proof.root_plies:  # the root needs its move
        return _lower(facts)

    generate(node, plies < 0)
    child = neighbour(node, 1)
    best = _place_last_stone(proof, tables, node, bar) if plies == 1 else _best_known(proof, node, child, bar)
    for tried in range(0 if plies == 1 or best >= bar else node.move_count):
        play(node, next_best(node, tried), child)
        child.key, node.tried = node.keys[node.moves[tried & 255] >> MOVE_BITS & 255], tried
        best = max(best, -bound(proof, tables, child, 1 - bar))
        if proof.stopped:
            return 0
        if best >= bar:
            break
    proof.root_move = node.moves[node.tried & 255] & MOVE_MASK
    _remember(proof, node.key, plies, best if best >= bar else -BEYOND, BEYOND if best >= bar else best)
    return best


@kernel
def restore(proof: Proof, address: int, count: int) -> None:
    """Enter pairs of a key and its facts."""
    for index in range(count):
        facts = load(address, 2 * index + 1)
        _remember(proof, load(address, 2 * index) & _KEY_MASK, facts >> PLIES_SHIFT & 31, _lower(facts), _upper(facts))
