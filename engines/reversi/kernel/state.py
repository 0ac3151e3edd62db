"""Everything that one search reads and writes."""

from typing import Annotated

from engines.jit import Record, Words
from engines.reversi.terms import VOCABULARY

MAX_PLY = 130
"""63 moves, with a pass before each."""
PASS_SQUARE, NO_SQUARE = 64, 65

DISC, MOBILITY, POTENTIAL_MOBILITY, FRONTIER, CORNER, X_SQUARE, C_SQUARE, STABLE_EDGE, PARITY, SQUARE_TABLE = range(10)
FIRST_SLOT = {
    "discs": DISC,
    "mobility": MOBILITY,
    "potential_mobility": POTENTIAL_MOBILITY,
    "frontier": FRONTIER,
    "corners": CORNER,
    "edge_stability": STABLE_EDGE,
    "parity": PARITY,
    "squares": SQUARE_TABLE,
}


class Search(Record):
    selective: int
    uses_square_table: int
    weights: Annotated[Words, (VOCABULARY.last_stage + 1, SQUARE_TABLE + 64)]

    excluded_at_root: int
    node_limit: int
    deadline: int
    clock_address: int
    stop_address: int
    stopped: int

    table_address: int
    table_mask: int
    generation: int

    nodes: int
    cutoffs: int
    first_move_cutoffs: int
    table_probes: int
    table_hits: int

    candidates: Annotated[Words, (MAX_PLY, 64)]
    """For each ply, its moves as `priority * 64 + square`."""
    lines: Annotated[Words, (MAX_PLY, MAX_PLY)]
    line_lengths: Annotated[Words, (MAX_PLY,)]
