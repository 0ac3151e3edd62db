"""The `compiled` backend for Morris."""

from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from engines.errors import InputError
from engines.evaluation.linear import Evaluation
from engines.morris.board import POINT_INDEX
from engines.morris.kernel.index import Tables, open_tables
from engines.morris.rules import START, MorrisPosition, parts_of
from engines.morris.search.kernel.evaluate import set_weights
from engines.morris.search.kernel.moves import NO_MOVE, NOWHERE, name_of, set_up
from engines.morris.search.kernel.search import BUCKET_WORDS, GENERATIONS, MAX_PLY, Node, Search, alpha_beta, key_of
from engines.position import Move, Position
from engines.retrograde.probing import ProbingBackend
from engines.retrograde.table import EndgameTable
from engines.score import INFINITY, score_of
from engines.search.backend import MAX_DEPTH, Allowance, Counters, IterationResult, SearchOptions, Variation
from engines.search.compiling.jit import Words
from engines.search.compiling.limits import allow

_MIN_DEPTH_FOR_HELPERS = 8
"""A shallower search is over before another thread has woken."""


class _Searcher:
    """One thread's records."""

    def __init__(self, evaluation: Evaluation, table: Words, *, selective: bool) -> None:
        self.state, nodes = Search.allocate(), Node.allocate_row(MAX_PLY + 1)
        self.root = nodes[0]
        for ply, node in enumerate(nodes):
            node.ply = ply
        self.state.table_address, self.state.table_mask = table.ctypes.data, len(table) // BUCKET_WORDS - 1
        self.state.selective = selective
        set_weights(self.state, evaluation)

    def take_up(self, position: MorrisPosition, allowance: Allowance) -> None:
        state, earlier, keys = self.state, position, []
        while earlier.history_matters() and earlier.previous:
            earlier = earlier.previous
            keys.append(key_of(earlier.mover, earlier.opponent, *earlier.hands))
        self._keys = np.array([*reversed(keys), *[0] * (MAX_PLY + 1)], np.int64)
        state.keys_address, self.root.quiet_plies = self._keys[len(keys) :].ctypes.data, len(keys)
        state.generation = (state.generation + 1) % GENERATIONS
        state.nodes = state.cutoffs = state.first_move_cutoffs = state.table_probes = state.table_hits = 0
        state.history[:] >>= 3
        set_up(self.root, position)
        allow(state, allowance)

    def search(self, tables: Tables, depth: int, excluded: Sequence[int], hint: int) -> int | None:
        state = self.state
        state.root_hint, state.excluded_count = hint, len(excluded)
        state.excluded[: len(excluded)] = excluded
        value = alpha_beta(state, tables, self.root, depth, -INFINITY, INFINITY)
        return None if state.stopped else value

    def deepen(self, tables: Tables, depth: int, excluded: Sequence[int]) -> None:
        while depth <= MAX_DEPTH and self.search(tables, depth, excluded, NO_MOVE) is not None:
            depth += 1

    def line(self) -> tuple[Move, ...]:
        return tuple(map(name_of, self.root.line[: self.root.line_length].tolist()))


class MorrisBackend(ProbingBackend):
    """The compiled Morris search. With more threads, helpers search the same root and fill the same table."""

    def __init__(self, evaluation: Evaluation, options: SearchOptions) -> None:
        try:
            self._table = np.full(1 << (options.table_megabytes * 2**20 // 8).bit_length() - 1, 0, np.int64)
        except MemoryError:
            raise InputError(f"there is not enough memory for hash={options.table_megabytes}: lower it") from None
        self._searchers = [
            _Searcher(evaluation, self._table, selective=options.selective) for _ in range(options.threads)
        ]
        self._main, *self._helpers = self._searchers
        self._pool = ThreadPoolExecutor(options.threads, "search")
        self._earlier: dict[frozenset[Move], Move] = {}
        """For each set of excluded moves, the best move of the last depth."""
        self.use_tables(())
        # Numba's first call with a record is slow, and belongs to no move.
        self.begin(START, Allowance(nodes=0))
        self.search(1)

    def use_tables(self, tables: Sequence[EndgameTable]) -> None:
        self._entries = {table.endgame.name: table.entries for table in tables}
        self._tables = open_tables(self._entries)

    def begin(self, position: Position, allowance: Allowance) -> None:
        assert isinstance(position, MorrisPosition)
        self._position, self._allowance = position, allowance
        self._earlier.clear()
        for searcher in self._searchers:
            searcher.take_up(position, allowance)

    def search(self, depth: int, excluded: Collection[Move] = ()) -> Variation | None:
        self._depth, left_out, codes = depth, frozenset(excluded), [*map(_code_of, excluded)]
        hint = _code_of(self._earlier[left_out]) if left_out in self._earlier else NO_MOVE
        # Under a node limit the helpers rest, so that the search repeats exactly.
        helpers = self._helpers if depth >= _MIN_DEPTH_FOR_HELPERS and self._allowance.nodes is None else []
        meanwhile, tasks = Allowance(self._allowance.deadline), []
        try:
            for number, helper in enumerate(helpers):
                allow(helper.state, meanwhile)
                tasks.append(self._pool.submit(helper.deepen, self._tables, depth + number % 2, codes))
            value = self._main.search(self._tables, depth, codes, hint)
        finally:
            meanwhile.stop.set()
            for task in tasks:
                task.result()
        if value is None:
            return None
        line = self._main.line()
        self._earlier[left_out] = line[0]
        return Variation(value, line)

    def unfinished_finding(self) -> IterationResult | None:
        line, value = self._main.line(), int(self._main.state.best_root_value)
        if not line or line[0] in self._earlier.values():
            return None
        return IterationResult(value, score_of(value, self._position, self._depth), line)

    def best_so_far(self) -> Move | None:
        return next(iter(self._main.line()), None)

    def counters(self) -> Counters:
        states = [searcher.state for searcher in self._searchers]
        counts = [(s.nodes, s.cutoffs, s.first_move_cutoffs, s.table_probes, s.table_hits) for s in states]
        return Counters(*(int(sum(column)) for column in zip(*counts, strict=True)))

    def close(self) -> None:
        self._pool.shutdown()


def _code_of(move: Move) -> int:
    origin, target, taken = (POINT_INDEX[point] if point else NOWHERE for point in parts_of(move))
    return target | origin << 5 | taken << 10
