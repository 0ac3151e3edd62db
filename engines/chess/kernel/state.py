"""Everything that one thread's search reads and writes: a `Search`, and a row of `Node`s, one for each ply."""

from itertools import accumulate
from typing import Annotated

from engines.chess.network import BLOCK, INPUTS, MAX_HIDDEN
from engines.chess.parameters import ChessParameters
from engines.chess.terms import TERMS
from engines.search.compiling.jit import Bytes, Record, Shorts, Words
from engines.search.compiling.limits import Limited

WHITE, BLACK = 0, 1
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, EMPTY = range(7)

# A move is `origin | target << 6 | flag << 12`. Castling is the king taking its own rook, which suits Chess960.
NO_MOVE = 0
CASTLING, EN_PASSANT, PROMOTION = 1, 2, 3
"""The flag of a promotion is PROMOTION plus the new piece's kind."""

MAX_PLY = 120
MAX_MOVES = 256
FIFTY_MOVES = 100
PLIES_LOOKED_BACK = 4
"""Blank nodes lie before the root, so that every node has this many ancestors."""
ARRIVALS = 12 * 64 + 1
"""An arrival is a piece of one colour reaching a square. Number 0 stands for no move."""
PAWN_ENTRIES = 1 << 13
CORRECTION_TABLES, CORRECTION_INDEX_BITS = 4, 13
MAX_BLOCKS, MAX_FACTS = MAX_HIDDEN // BLOCK, 128

_TERM_SIZES = [len(term.weights) * (64 if term.by_square else 1) for term in TERMS]
FIRST_SLOT = dict(zip((term.name for term in TERMS), accumulate(_TERM_SIZES, initial=0), strict=False))


def slot(term: str, weight: str) -> int:
    """Where a weight lies in `Search.weights`."""
    return FIRST_SLOT[term] + next(known for known in TERMS if known.name == term).weights.index(weight)


class Node(Record):
    """A position, and the search's notes on it. A move is made by writing the next node, so nothing is undone."""

    pieces: Annotated[Words, (6,)]
    sides: Annotated[Words, (2,)]
    kinds: Annotated[Bytes, (64,)]
    key: int
    pawn_key: int
    placement: int
    """Material and piece squares from White's view, as a weight pair."""
    castling_rooks: int

    side: int
    """The fields above this one are copied to the next node, and then changed."""
    en_passant: int
    """The square, if a capture there is legal. Otherwise 0."""
    clock: int
    reversible_plies: int
    """How far back a repetition may lie."""
    checkers: int
    ply: int
    arrival: int
    last_move: int

    expects_cutoff: int
    evaluation: int
    static: int
    """The evaluation as the search has corrected it."""
    improving: int
    threats: int
    """The squares that the enemy attacks, or 0 where the search does not ask."""
    reduction: int
    """Of the search under way here."""
    skipped: int
    """A move to leave out, while testing whether it is the only good one."""
    double_extensions: int
    """On the way here. They are rationed, or the search would explode."""
    killer: int
    older_killer: int
    sibling_cutoffs: int
    """How many moves of the parent have been refuted here."""

    hint: int
    stored_value: int
    stored_depth: int
    stored_bounds: int
    was_on_main_line: int

    stage: int
    wants_quiet_moves: int
    taken: int
    move_count: int
    line_length: int
    failure_count: int
    moves: Annotated[Words, (MAX_MOVES,)]
    failures: Annotated[Words, (MAX_MOVES,)]
    """The moves that were searched and did not raise alpha."""
    line: Annotated[Words, (MAX_PLY + 1,)]


class Geometry(Record):
    """The tables that never change. `tables.py` fills them."""

    pawn_attacks: Annotated[Words, (2, 64)]
    knight_attacks: Annotated[Words, (64,)]
    king_attacks: Annotated[Words, (64,)]
    rising: Annotated[Words, (64,)]
    """The diagonal through a square, without the square. Likewise `falling` and `file`."""
    falling: Annotated[Words, (64,)]
    file: Annotated[Words, (64,)]
    bishop_rays: Annotated[Words, (64,)]
    rook_rays: Annotated[Words, (64,)]
    rank_attacks: Annotated[Words, (8, 64)]
    """By file, and by what stands on the six inner squares of the rank."""
    between: Annotated[Words, (64, 64)]
    line_through: Annotated[Words, (64, 64)]
    distances: Annotated[Bytes, (64, 64)]
    ahead: Annotated[Words, (2, 64)]
    neighbour_files: Annotated[Words, (8,)]
    piece_keys: Annotated[Words, (2, 6, 64)]
    castling_keys: Annotated[Words, (64,)]
    en_passant_keys: Annotated[Words, (64,)]
    side_key: int


class NetworkState(Record):
    """A network, and its hidden sums for four views: each side's, with its king on either half of the board."""

    hidden_weights: Annotated[Shorts, (MAX_BLOCKS, INPUTS + 1, BLOCK)]
    """The last input is an empty square, whose weights are 0."""
    output_weights: Annotated[Shorts, (2, MAX_BLOCKS, BLOCK)]
    hidden_sums: Annotated[Shorts, (4, MAX_BLOCKS, BLOCK)]
    summed_inputs: Annotated[Shorts, (4, 64)]
    """By square, what is in the sums."""
    summed_boards: Annotated[Words, (4, 7)]
    """The same as bitboards: the six kinds of piece, and the enemy's."""
    facts: Annotated[Shorts, (MAX_FACTS,)]
    """The inputs that are not in the sums, since a move changes many of them."""
    network_blocks: int
    """0 without a network."""
    network_weight: int
    """The term's weight, as a pair."""


class Search(Limited, Geometry, ChessParameters, NetworkState):
    """The state of one thread's chess search. Its last base comes first in memory, where vectors are aligned."""

    selective: int
    reductions: Annotated[Shorts, (64, 64)]
    """By depth and number of moves tried, in hundredths of a ply."""
    placement_only: int
    """Whether the evaluation has no terms but material and piece squares."""
    weights: Annotated[Words, (sum(_TERM_SIZES),)]
    """Each is a pair, `end << 32 + middle`, so that one addition serves both phases."""
    placements: Annotated[Words, (2, 6, 64)]
    terms_function: int
    """The address of a user's compiled terms, or 0. See `engines/evaluation/own_terms/native.py`."""
    terms_block: int

    table_address: int
    table_mask: int
    generation: int

    cutoffs: int
    first_move_cutoffs: int
    table_probes: int
    table_hits: int

    root_depth: int
    root_hint: int
    best_root_move: int
    best_root_value: int
    best_root_length: int
    """Of the root's line, when that move was found. A search that begins again clears the root's own."""
    excluded_count: int
    excluded: Annotated[Words, (MAX_MOVES,)]
    keys: Annotated[Words, (FIFTY_MOVES + MAX_PLY + 1,)]
    """The game's last positions, then from index FIFTY_MOVES on the line being searched."""

    attacks_of: Annotated[Words, (2, 6)]
    """The evaluation's notes, by side: this, `attacked`, `attacked_twice` and `king_attackers`."""
    attacked: Annotated[Words, (2,)]
    attacked_twice: Annotated[Words, (2,)]
    king_attackers: Annotated[Words, (2,)]
    moves_from: Annotated[Bytes, (64,)]
    """By an officer's square, how many it has that are safe from pawns."""
    pawn_entries: Annotated[Words, (PAWN_ENTRIES, 3)]

    corrections: Annotated[Shorts, (2, CORRECTION_TABLES, 1 << CORRECTION_INDEX_BITS)]
    quiet_history: Annotated[Shorts, (8 * 64 * 64,)]
    """By side, by whether the origin and the target are attacked, and by those squares."""
    capture_history: Annotated[Shorts, (ARRIVALS, EMPTY + 1)]
    follow_up_history: Annotated[Shorts, (ARRIVALS, ARRIVALS)]
