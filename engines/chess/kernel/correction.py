"""Learns during a game where the evaluation errs, from the difference between it and what the search then finds."""

from engines.chess.kernel.evaluate import evaluate
from engines.chess.kernel.state import BLACK, CORRECTION_INDEX_BITS, CORRECTION_TABLES, PAWN, WHITE, Node, Search
from engines.chess.kernel.table import LOWER_BOUND, NO_EVALUATION, UPPER_BOUND
from engines.score import WON
from engines.search.compiling.intrinsics import neighbour, shift_right, wrapping_multiply
from engines.search.compiling.jit import inline, signed

_FRACTION_BITS = 8
_MAX_CORRECTION = 60 << _FRACTION_BITS
_MAX_ERROR = 150
_GOLDEN_RATIO = signed(0x9E3779B97F4A7C15)


@inline
def _index(bits: int) -> int:
    return shift_right(wrapping_multiply(bits, _GOLDEN_RATIO), 64 - CORRECTION_INDEX_BITS)


@inline
def _entries(node: Node) -> tuple[int, int, int, int]:
    """One for each table: by the pawns, by where each side's other pieces stand, and by the last two moves."""
    pawns, moves = node.pieces[PAWN], node.arrival << 10 | neighbour(node, -1).arrival
    return _index(node.pawn_key), _index(node.sides[WHITE] & ~pawns), _index(node.sides[BLACK] & ~pawns), _index(moves)


@inline
def assess(search: Search, node: Node) -> None:
    """Set `node.static`: the evaluation, less its usual error in such positions, fading as the fifty moves pass."""
    if node.evaluation == NO_EVALUATION:
        node.evaluation = evaluate(search, node)
    entries, correction = _entries(node), 0
    for table in range(CORRECTION_TABLES):
        correction += search.corrections[node.side & 1, table, entries[table]]
    node.static = (node.evaluation + (correction >> _FRACTION_BITS)) * (256 - node.clock) >> 8


@inline
def note_error(search: Search, node: Node, depth: int, value: int, bounds: int) -> None:
    """Move the corrections towards what the search found, if its bound shows the static value to be wrong."""
    if abs(value) < WON and bounds & (LOWER_BOUND if value > node.static else UPPER_BOUND):
        entries, step = _entries(node), max(-_MAX_ERROR, min(_MAX_ERROR, value - node.static)) * min(depth + 1, 12)
        for table in range(CORRECTION_TABLES):
            known = search.corrections[node.side & 1, table, entries[table]]
            # Each step also forgets a little, so that a correction stays within its bound.
            faded = known - known * abs(step) // _MAX_CORRECTION
            search.corrections[node.side & 1, table, entries[table]] = faded + step
