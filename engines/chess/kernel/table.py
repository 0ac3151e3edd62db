"""The transposition table, which all threads share without locks.

An entry is two words. The facts hold move, value, generation, bounds, whether the position has been on the main line,
and depth. The seal holds the top of the key and the evaluation, and is stored XORed with the facts, so that an entry
torn by two writers matches no position.
"""

from engines.chess.kernel.moves import origin_of, target_of
from engines.chess.kernel.state import EMPTY, NO_MOVE, Node, Search
from engines.search.compiling.intrinsics import load, prefetch, store
from engines.search.compiling.jit import inline
from engines.search.compiling.win_distance import moved_away

BUCKET_WORDS = 8
"""Four entries, which fill one cache line."""
LOWER_BOUND, UPPER_BOUND, EXACT = 1, 2, 3
GENERATIONS = 64
_EVALUATION_BITS = 24
NO_EVALUATION = -(1 << _EVALUATION_BITS - 1)
_MAX_DEPTH = 127


@inline
def _bucket(search: Search, key: int) -> int:
    return (key & search.table_mask) * BUCKET_WORDS


@inline
def fetch_early(search: Search, node: Node, move: int) -> None:
    """Ask for the next position's bucket before the move is made. A special move asks for the wrong one, harmlessly."""
    side, origin, target = node.side & 1, origin_of(move), target_of(move)
    kind, victim = node.kinds[origin] & 7, node.kinds[target] & 7
    key = node.key ^ search.side_key ^ search.piece_keys[side, kind, origin] ^ search.piece_keys[side, kind, target]
    if victim != EMPTY:
        key ^= search.piece_keys[side ^ 1, victim, target]
    prefetch(search.table_address, _bucket(search, key))


@inline
def look_up(search: Search, node: Node) -> None:
    """Copy what is known into the node. Nothing is known if its `stored_bounds` are 0."""
    search.table_probes += 1
    first = _bucket(search, node.key)
    for entry in range(first, first + BUCKET_WORDS, 2):
        facts = load(search.table_address, entry)
        seal = load(search.table_address, entry + 1) ^ facts
        if (seal ^ node.key) >> _EVALUATION_BITS == 0:
            search.table_hits += 1
            node.hint = facts >> 48 & 0xFFFF
            node.stored_value = moved_away(facts << 16 >> 32, node.ply)
            node.stored_bounds, node.stored_depth = facts >> 8 & 3, facts & _MAX_DEPTH
            node.was_on_main_line = facts >> 7 & 1
            node.evaluation = seal << 64 - _EVALUATION_BITS >> 64 - _EVALUATION_BITS
            return
    node.hint, node.stored_bounds, node.stored_depth, node.evaluation = NO_MOVE, 0, 0, NO_EVALUATION
    node.was_on_main_line = 0


@inline
def bound_reaches(node: Node, value: int) -> bool:
    """Whether the stored value tells on which side of `value` the truth lies."""
    return node.stored_bounds & (LOWER_BOUND if node.stored_value >= value else UPPER_BOUND) != 0


@inline
def remember(search: Search, node: Node, depth: int, value: int, bounds: int, move: int) -> None:
    """Replace this position's entry, or else the one of least use: shallow, or from an earlier move."""
    table, first = search.table_address, _bucket(search, node.key)
    chosen, least_use = first, _MAX_DEPTH + 1
    for entry in range(first, first + BUCKET_WORDS, 2):
        facts = load(table, entry)
        age = search.generation - (facts >> 10) & GENERATIONS - 1
        if (load(table, entry + 1) ^ facts ^ node.key) >> _EVALUATION_BITS == 0:
            if age == 0 and bounds != EXACT and facts & _MAX_DEPTH > depth + 3:
                return
            chosen, move = entry, move or facts >> 48 & 0xFFFF
            break
        use = (facts & _MAX_DEPTH) - 4 * age
        if use < least_use:
            chosen, least_use = entry, use
    facts = move << 48 | (moved_away(value, -node.ply) & 0xFFFFFFFF) << 16
    facts |= search.generation << 10 | bounds << 8 | node.was_on_main_line << 7 | min(depth, _MAX_DEPTH)
    evaluation = node.evaluation if abs(node.evaluation) < -NO_EVALUATION else NO_EVALUATION
    seal = node.key >> _EVALUATION_BITS << _EVALUATION_BITS | evaluation & (1 << _EVALUATION_BITS) - 1
    store(table, chosen, facts)
    store(table, chosen + 1, seal ^ facts)
