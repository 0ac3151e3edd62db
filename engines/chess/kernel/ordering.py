"""Hands out a node's moves, the most promising first. Each class is generated only when it is needed.

The order is: the table's move, captures that do not lose, killers, other quiet moves by history with a bonus for
checks, losing captures. An entry of `node.moves` is `priority << 16 | move`.
"""

from engines.chess.kernel.exchange import wins_at_least, worth_of
from engines.chess.kernel.history import MAX_MERIT, capture_merit, quiet_merit
from engines.chess.kernel.moves import (
    ALL_SQUARES,
    NOISY,
    QUIET,
    flag_of,
    generate,
    gives_direct_check,
    is_noisy,
    origin_of,
    target_of,
)
from engines.chess.kernel.state import NO_MOVE, PROMOTION, QUEEN, Node, Search
from engines.chess.kernel.table import fetch_early
from engines.search.compiling.jit import inline, routine

_HINT, _LIST_NOISY, _GOOD_NOISY, _REST = range(4)
_KILLER = 5 * MAX_MERIT
_GOOD, _LOSING = 1 << 20, -(1 << 20)


@inline
def start_moves(node: Node, wants_quiet_moves: bool) -> None:
    """Clearing `node.wants_quiet_moves` later on drops the quiet moves that are left."""
    node.stage, node.wants_quiet_moves = _HINT, wants_quiet_moves
    node.taken = node.move_count = node.threats = 0


@inline
def is_past_good_captures(node: Node) -> bool:
    return node.stage == _REST


@inline
def _hint_is_playable(search: Search, node: Node) -> bool:
    """Two positions can share a table entry, so its move may not be legal here."""
    noisy = is_noisy(node, node.hint)
    if not noisy and not node.wants_quiet_moves:
        return False
    fetch_early(search, node, node.hint)
    generate(search, node, NOISY if noisy else QUIET, 1 << origin_of(node.hint))
    found = False
    for index in range(node.move_count):
        found |= node.moves[index] == node.hint
    node.move_count = 0
    return found


@inline
def _list_noisy(search: Search, node: Node) -> None:
    generate(search, node, NOISY, ALL_SQUARES)
    for index in range(node.move_count):
        move = node.moves[index]
        priority = _GOOD + 16 * worth_of(node.kinds[target_of(move)]) + (capture_merit(search, node, move) >> 2)
        priority -= node.kinds[origin_of(move)]
        if flag_of(move) == PROMOTION + QUEEN:
            priority += 16 * worth_of(QUEEN)
        elif flag_of(move) > PROMOTION:
            priority = _LOSING
        node.moves[index] = priority << 16 | move


@inline
def _list_quiet(search: Search, node: Node) -> None:
    first = node.move_count
    generate(search, node, QUIET, ALL_SQUARES)
    for index in range(first, node.move_count):
        move = node.moves[index & 255]
        priority = quiet_merit(search, node, move)
        if gives_direct_check(search, node, move):
            priority += MAX_MERIT
        if move == node.killer or move == node.older_killer:
            priority = _KILLER + (move == node.killer)
        node.moves[index & 255] = priority << 16 | move


@inline
def _bring_best_forward(node: Node) -> int:
    """A cutoff usually comes early, so finding the best each time beats sorting."""
    first = node.taken & 255
    # With the index in its low bits, the maximum is found without a branch.
    tagged: int = node.moves[first] << 8 | first
    for index in range(first + 1, node.move_count):
        tagged = max(tagged, node.moves[index] << 8 | index)
    best, best_index = tagged >> 8, tagged & 255
    node.moves[best_index], node.moves[first] = node.moves[first], best
    return best


@inline
def _drop_quiet_moves(node: Node) -> None:
    kept = node.taken
    for index in range(node.taken, node.move_count):
        if node.moves[index & 255] >> 16 < _LOSING // 2:
            node.moves[kept] = node.moves[index & 255]
            kept += 1
    node.move_count = kept


@routine
def next_move(search: Search, node: Node) -> int:
    """NO_MOVE when none is left."""
    if node.stage == _HINT:
        node.stage = _LIST_NOISY
        if node.hint and _hint_is_playable(search, node):
            return node.hint
    if node.stage == _LIST_NOISY:
        node.stage = _GOOD_NOISY
        _list_noisy(search, node)
    if node.stage == _GOOD_NOISY:
        while node.taken < node.move_count:
            entry = _bring_best_forward(node)
            move = entry & 0xFFFF
            if entry < 0:
                break
            if move != node.hint and not wins_at_least(search, node, move, 0):
                node.moves[node.taken] = entry + (_LOSING - _GOOD << 16)
                continue
            node.taken += 1
            if move != node.hint:
                return move
        node.stage = _REST
        if node.wants_quiet_moves:
            _list_quiet(search, node)
    if not node.wants_quiet_moves:
        _drop_quiet_moves(node)
    while node.taken < node.move_count:
        move = _bring_best_forward(node) & 0xFFFF
        node.taken += 1
        if move != node.hint:
            return move
    return NO_MOVE
