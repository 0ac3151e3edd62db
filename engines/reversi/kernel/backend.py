"""The `compiled` backend for Reversi."""

from collections.abc import Collection

import numpy as np

from engines.evaluation import Evaluation
from engines.game import PASS, Move, Position
from engines.intrinsics import CLOCK_ADDRESS, NEVER, clock_deadline
from engines.jit import signed
from engines.reversi.bitboards import SQUARES
from engines.reversi.kernel.moves import perft
from engines.reversi.kernel.search import alpha_beta
from engines.reversi.kernel.state import FIRST_SLOT, Search
from engines.reversi.kernel.table import ENTRY_WORDS
from engines.reversi.rules import ReversiPosition
from engines.score import INFINITY
from engines.search import Allowance, Backend, Counters, Line, SearchOptions

_MOVES = (*SQUARES, PASS)
_BUCKET_WORDS = 2 * ENTRY_WORDS


def count_leaves(position: Position, depth: int) -> int:
    return perft(*_bitboards(position), depth)


def _bitboards(position: Position) -> tuple[int, int]:
    assert isinstance(position, ReversiPosition)
    return signed(position.mover), signed(position.opponent)


class CompiledBackend(Backend):
    def __init__(self, evaluation: Evaluation, options: SearchOptions) -> None:
        buckets = 1 << (options.table_megabytes * 2**20 // (8 * _BUCKET_WORDS)).bit_length() - 1
        # Writing the zeros maps the pages now, and not on the clock.
        self._table = np.full(buckets * _BUCKET_WORDS, 0, np.int64)
        self._state = state = Search.allocate()
        state.table_address, state.table_mask = self._table.ctypes.data, buckets - 1
        state.clock_address = CLOCK_ADDRESS
        state.selective = options.selective
        state.uses_square_table = "squares" in evaluation.weights
        for stage, row in enumerate(state.weights):
            for term, weights in evaluation.blended(stage):
                row[FIRST_SLOT[term.name] :][: len(weights)] = weights
        self._root = (0, 0)
        self._allowance = Allowance()
        alpha_beta(state, 0, 0, 0, 0, 0, 0)  # Numba's first call with a record is slow, and belongs to no move

    def begin(self, position: Position, allowance: Allowance) -> None:
        self._root = _bitboards(position)
        self._allowance = allowance  # keeps the stop flag's memory alive
        state = self._state
        state.node_limit = min(allowance.nodes or NEVER, NEVER)
        state.deadline = clock_deadline(allowance.deadline)
        state.stop_address = allowance.stop.address
        state.generation += 1
        state.stopped = state.nodes = state.cutoffs = state.first_move_cutoffs = 0
        state.table_probes = state.table_hits = 0

    def search(self, depth: int, excluded: Collection[Move] = ()) -> Line | None:
        self._state.excluded_at_root = signed(sum(1 << SQUARES.index(move) for move in set(excluded)))
        value = alpha_beta(self._state, 0, *self._root, depth, -INFINITY, INFINITY)
        return None if self._state.stopped else Line(value, self._line())

    def best_so_far(self) -> Move | None:
        return next(iter(self._line()), None)

    def counters(self) -> Counters:
        state = self._state
        counts = state.nodes, state.cutoffs, state.first_move_cutoffs, state.table_probes, state.table_hits
        return Counters(*map(int, counts))

    def _line(self) -> tuple[Move, ...]:
        return tuple(_MOVES[square] for square in self._state.lines[0, : self._state.line_lengths[0]])
