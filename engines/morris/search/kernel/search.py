"""Alpha-beta with principal variations, a transposition table, quiescence and late move reductions.

An entry of the table is two words: the facts, and the whole key XORed with them, so that threads need no lock.
"""

from typing import Annotated

from engines.morris.kernel.index import ABSENT, Tables, probe
from engines.morris.search.kernel.evaluate import Weights, evaluate
from engines.morris.search.kernel.moves import (
    MOST_MOVES,
    MOVE_BITS,
    MOVE_MASK,
    NO_MOVE,
    Board,
    generate,
    is_lost,
    moved,
    neighbours,
    next_best,
    open_lines,
    play,
    taken_by,
    target_of,
)
from engines.retrograde.entries import DRAW
from engines.score import INFINITY, MATE
from engines.search.backend import MAX_DEPTH
from engines.search.compiling.intrinsics import (
    load,
    neighbour,
    popcount,
    prefetch,
    shift_right,
    store,
    wrapping_multiply,
)
from engines.search.compiling.jit import Words, inline, kernel, signed
from engines.search.compiling.limits import Limited, count_node
from engines.search.compiling.win_distance import moved_away

MAX_PLY = MAX_DEPTH + 16
"""Quiescence follows only captures, of which a game has fewer than 16."""
BUCKET_WORDS = 4
"""Two entries: the deepest search of this move, and the latest."""
GENERATIONS = 64
_NODES_BETWEEN_CHECKS = 64
"""Few, because a probe may wait for the disk."""
_LOWER_BOUND, _UPPER_BOUND = 1, 2
_MIXER = signed(0x9E3779B97F4A7C15)
_UNKNOWN = -INFINITY
_HINT_RANK, _CAPTURE_RANK, _KILLER_RANK, _BLOCK_RANK = 1 << 40, 1 << 39, 1 << 38, 1 << 37


class Search(Limited, Weights):
    """One thread's search."""

    selective: int
    table_address: int
    table_mask: int
    generation: int
    keys_address: int
    """Of the root's key, in an array that has the game's earlier keys before it, and room for each ply after it."""
    cutoffs: int
    first_move_cutoffs: int
    table_probes: int
    table_hits: int
    root_hint: int
    best_root_value: int
    excluded_count: int
    excluded: Annotated[Words, (MOST_MOVES,)]
    history: Annotated[Words, (2, 1024)]
    """By side and by step, credit for cutoffs."""


class Node(Board):
    """One ply of the search."""

    ply: int
    quiet_plies: int
    """Since a stone was placed or taken. No earlier position can come again."""
    hint: int
    killer: int
    line_length: int
    line: Annotated[Words, (MAX_PLY,)]


def key_of(mover: int, opponent: int, own_hand: int, other_hand: int) -> int:
    return mover | opponent << 24 | own_hand << 48 | other_hand << 52


_key_of = inline(key_of)


@inline
def _key_at(node: Node) -> int:
    return _key_of(node.mover, node.opponent, node.own_hand, node.other_hand)


@inline
def _is_repeated(search: Search, node: Node, key: int) -> bool:
    """A selective search takes the second occurrence within its own line for a draw."""
    occurrences = 1
    for back in range(4, node.quiet_plies + 1, 2):
        if load(search.keys_address, node.ply - back) == key:
            occurrences += 2 if search.selective and back < node.ply else 1
    return occurrences >= 3


@inline
def _known_value(search: Search, tables: Tables, node: Node, key: int) -> int:
    """By the rules or the tables. Those are asked only where the past cannot spoil their answer."""
    if is_lost(node):
        return node.ply - MATE
    if node.quiet_plies:
        return 0 if _is_repeated(search, node, key) else _UNKNOWN
    entry = ABSENT if node.own_hand or node.other_hand else probe(tables, node.mover, node.opponent)
    if entry == ABSENT:
        return _UNKNOWN
    value = MATE - node.ply - (entry - 1)
    return 0 if entry == DRAW else -value if entry & 1 else value


@inline
def _bucket(search: Search, key: int) -> int:
    mixed = wrapping_multiply(key ^ key >> 29, _MIXER)
    return (shift_right(mixed, 32) & search.table_mask) * BUCKET_WORDS


@inline
def _look_up(search: Search, node: Node, key: int, depth: int, alpha: int, beta: int) -> int:
    """A stored bound, if it lies outside a null window. The stored move becomes the node's hint."""
    search.table_probes += 1
    node.hint, first = NO_MOVE, _bucket(search, key)
    for entry in range(first, first + BUCKET_WORDS, 2):
        facts = load(search.table_address, entry)
        if load(search.table_address, entry + 1) ^ facts == key:
            search.table_hits += 1
            node.hint, value, stored_depth = facts >> 16 & MOVE_MASK, moved_away(facts >> 32, node.ply), facts & 255
            fits = stored_depth >= depth if search.selective else stored_depth == depth and not node.quiet_plies
            if fits and beta - alpha == 1 and facts >> 8 & (_LOWER_BOUND if value >= beta else _UPPER_BOUND):
                return value
            break
    return _UNKNOWN


@inline
def _remember(search: Search, node: Node, key: int, depth: int, value: int, bounds: int, move: int) -> None:
    if node.quiet_plies and not search.selective:
        bounds = 0
    entry = _bucket(search, key)
    kept = load(search.table_address, entry)
    is_same = load(search.table_address, entry + 1) ^ kept == key
    if not is_same and kept >> 10 & GENERATIONS - 1 == search.generation and kept & 255 > depth:
        entry += 2
    facts = moved_away(value, -node.ply) << 32 | move << 16 | search.generation << 10 | bounds << 8 | depth
    store(search.table_address, entry, facts)
    store(search.table_address, entry + 1, key ^ facts)


@inline
def _rank_moves(search: Search, node: Node) -> None:
    """The hint, captures that leave few threats and little room, the killer, blocks, and then by history."""
    threatened = open_lines(node.opponent, node.mover)
    for index in range(node.move_count):
        move = node.moves[index & 255]
        if move == node.hint:
            rank = _HINT_RANK
        elif taken_by(move):
            own, other = moved(node.mover, move), node.opponent ^ taken_by(move)
            room = popcount(neighbours(other) & ~(own | other))
            rank = _CAPTURE_RANK + 8 * (popcount(open_lines(own, other)) - 2 * popcount(open_lines(other, own))) - room
        elif move == node.killer:
            rank = _KILLER_RANK
        else:
            rank = search.history[node.ply & 1, move & 1023] + (_BLOCK_RANK if target_of(move) & threatened else 0)
        node.moves[index & 255] = rank << MOVE_BITS | move


@inline
def _drop_excluded(search: Search, root: Node) -> None:
    kept = 0
    for index in range(root.move_count):
        root.moves[kept], kept = root.moves[index], kept + 1
        for other in range(search.excluded_count):
            kept -= search.excluded[other] == root.moves[index]
    root.move_count = kept


@inline
def _reduction(search: Search, node: Node, child: Node, depth: int, tried: int) -> int:
    """For a late move that neither takes, blocks nor threatens."""
    if not search.selective or depth < 3 or tried < 3 or node.moves[tried & 255] >> MOVE_BITS >= _BLOCK_RANK:
        return 0
    if open_lines(child.opponent, child.mover) & ~open_lines(node.mover, node.opponent):
        return 0
    return 2 if depth >= 6 and tried >= 6 else 1


@inline
def _note_best(search: Search, node: Node, child: Node, move: int, value: int) -> None:
    node.line[0], node.line_length = move, child.line_length + 1
    for index in range(child.line_length):
        node.line[index + 1] = child.line[index]
    if not node.ply:
        search.best_root_value = value


@inline
def _note_cutoff(search: Search, node: Node, move: int, depth: int, tried: int) -> None:
    search.cutoffs += 1
    search.first_move_cutoffs += tried == 0
    if not taken_by(move):
        node.killer = move
        search.history[node.ply & 1, move & 1023] += depth * depth


@kernel
def alpha_beta(search: Search, tables: Tables, node: Node, depth: int, alpha: int, beta: int) -> int:
    """Fail-soft. At depth 0 and below, a selective search plays out the captures."""
    node.line_length = 0
    if not count_node(search, _NODES_BETWEEN_CHECKS):
        return 0
    key = store(search.keys_address, node.ply, _key_at(node))
    known = _known_value(search, tables, node, key) if node.ply else _UNKNOWN
    if known == _UNKNOWN and depth > 0:
        known = _look_up(search, node, key, depth, alpha, beta)
    if known != _UNKNOWN:
        return known

    best, best_move, first_alpha = -INFINITY, NO_MOVE, alpha
    if depth <= 0:
        best, node.hint = evaluate(search, node), NO_MOVE
        if best >= beta or not search.selective or not open_lines(node.mover, node.opponent):
            return best
        alpha = max(alpha, best)
    generate(node, depth <= 0)
    if not node.ply:
        node.hint = search.root_hint or node.hint
        _drop_excluded(search, node)
    _rank_moves(search, node)

    child, closed = neighbour(node, 1), 0
    for tried in range(node.move_count):
        move = next_best(node, tried)
        if depth <= 0:  # one capture stands for all with that mill
            if closed & target_of(move):
                continue
            closed |= target_of(move)
        play(node, move, child)
        child.quiet_plies = 0 if node.own_hand or taken_by(move) else node.quiet_plies + 1
        if depth > 1:
            prefetch(search.table_address, _bucket(search, _key_at(child)))
        value = alpha + 1
        if tried and depth > 0:
            reduction = _reduction(search, node, child, depth, tried)
            value = -alpha_beta(search, tables, child, depth - 1 - reduction, -alpha - 1, -alpha)
            needs_more = value > alpha and (reduction > 0 or value < beta)
        else:
            needs_more = True
        if needs_more:
            value = -alpha_beta(search, tables, child, depth - 1, -beta, -alpha)
        if search.stopped:
            return 0
        if value > best:
            best, best_move = value, move
        if value > alpha and depth > 0:
            _note_best(search, node, child, move, value)
        alpha = max(alpha, value)
        if alpha >= beta:
            _note_cutoff(search, node, move, depth, tried)
            break

    if depth > 0 and (node.ply or not search.excluded_count):
        bounds = (_LOWER_BOUND if best > first_alpha else 0) | (_UPPER_BOUND if best < beta else 0)
        _remember(search, node, key, depth, best, bounds, best_move if best > first_alpha else node.hint)
    return best
