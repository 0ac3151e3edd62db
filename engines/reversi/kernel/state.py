"""Everything that one thread of a search reads and writes."""

from typing import Annotated

import numpy as np
import numpy.typing as npt

from engines.reversi.parameters import ReversiParameters
from engines.reversi.patterns import FAMILIES
from engines.reversi.terms import VOCABULARY
from engines.search.backend import MAX_DEPTH
from engines.search.compiling.intrinsics import load_shared, read_clock
from engines.search.compiling.jit import Record, Words, inline

Bytes = npt.NDArray[np.uint8]

MAX_PLY = 130
"""63 moves, with a pass before each."""
STAGES = VOCABULARY.last_stage + 1
PASS_SQUARE, NO_SQUARE = 64, 65
_NODES_BETWEEN_CLOCK_READS = 2048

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
SCALES_PER_STAGE = 2 * len(FAMILIES)


class Search(Record, ReversiParameters):
    """The state of one thread's Reversi search."""

    nodes: int
    next_check: int
    """The count of nodes at which the allowance is looked at again."""
    stopped: int
    node_limit: int
    deadline: int
    clock_address: int
    stop_address: int
    shared_address: int
    """What the threads of one search share, or 0 for a thread that is alone. See `claims.py`."""

    selective: int
    uses_probcut: int
    uses_plain_terms: int
    uses_square_table: int
    patterns_address: int
    """The trained tables, or 0."""
    network_address: int
    scales_address: int
    scales_are_even: int
    terms_function: int
    """The address of a user's compiled terms, or 0. See `engines/evaluation/own_terms/native.py`."""
    terms_block: int
    indices_address: int
    """A row of pattern indices for each ply."""

    table_address: int
    table_mask: int
    generation: int
    small_table_address: int
    """This thread's own. See `solver_table.py`."""

    excluded_at_root: int
    root_square: int
    """The best move that the search under way has established, or NO_SQUARE."""
    root_value: int
    certainty: int
    """The solver's level of selectivity: see `solver.py`."""
    is_ordering: int
    """Whether the solver wants a value to order moves by, which a cut near the horizon would turn into a bound."""
    guesses: int
    """How often the solver has relied on something unproven."""

    cutoffs: int
    first_move_cutoffs: int
    table_probes: int
    table_hits: int

    killers: Annotated[Words, (MAX_PLY,)]
    """For each ply, the bit of the move that last refuted something there."""
    candidates: Annotated[Words, (MAX_PLY, 64)]
    """For each ply, its moves as `priority * 64 + square`."""
    lines: Annotated[Bytes, (MAX_PLY, MAX_PLY)]
    line_lengths: Annotated[Words, (MAX_PLY,)]

    weights: Annotated[Words, (STAGES, SQUARE_TABLE + 64)]
    network_scales: Annotated[Words, (STAGES,)]
    static_margins: Annotated[Words, (STAGES, MAX_DEPTH + 1)]
    """By stage and depth: how far outside the window an evaluation must lie to stand in for the search."""
    probe_margins: Annotated[Words, (STAGES, MAX_DEPTH + 1)]
    """The same for a shallow search."""
    static_ending_errors: Annotated[Words, (64,)]
    """By empty squares: the standard deviation of an evaluation from the exact result."""
    probe_ending_errors: Annotated[Words, (64,)]


@inline
def may_spend(search: Search, nodes: int) -> bool:
    """Whether the allowance covers this many more nodes. If not, the search is stopped."""
    if search.nodes + nodes <= search.next_check:
        return True
    if (
        search.stopped
        or search.nodes + nodes > search.node_limit
        or load_shared(search.stop_address)
        or (search.shared_address and load_shared(search.shared_address))
        or read_clock(search.clock_address) >= search.deadline
    ):
        search.stopped, search.next_check = 1, 0
        return False
    search.next_check = min(search.node_limit, search.nodes + nodes + _NODES_BETWEEN_CLOCK_READS)
    return True
