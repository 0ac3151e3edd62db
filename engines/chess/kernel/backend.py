"""The `compiled` backend for chess."""

from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import chess

from engines.chess.kernel.searcher import ChessSearcher, allocate_table
from engines.chess.kernel.state import MAX_PLY, NO_MOVE
from engines.chess.rules import ChessPosition
from engines.errors import InputError
from engines.evaluation.linear import Evaluation
from engines.position import Move, Position
from engines.score import score_of
from engines.search.backend import MAX_DEPTH, Allowance, Backend, Counters, IterationResult, SearchOptions, Variation

_MIN_DEPTH_FOR_HELPERS = 6
"""A shallower search is over before another thread has woken."""


def count_leaves(position: ChessPosition, depth: int) -> int:
    if not 0 <= depth <= MAX_PLY:
        raise InputError(f"the depth must be from 0 to {MAX_PLY}, not {depth}")
    searcher = ChessSearcher()
    searcher.take_up(position)
    return searcher.count_leaves(depth)


class ChessBackend(Backend):
    """The compiled chess search.

    With more threads, helpers search the same root, and the main one gains by what they leave in the table.
    """

    def __init__(self, evaluation: Evaluation, options: SearchOptions) -> None:
        try:
            table = allocate_table(options.table_megabytes)
        except MemoryError:
            raise InputError(f"there is not enough memory for hash={options.table_megabytes}: lower it") from None
        self._searchers = self._main, *self._helpers = [ChessSearcher() for _ in range(options.threads)]
        for searcher in self._searchers:
            searcher.equip(evaluation, table, selective=options.selective, parameters=options.parameters)
        self._pool = ThreadPoolExecutor(len(self._helpers), "search") if self._helpers else None
        self._allowance = Allowance()
        self._earlier: dict[frozenset[Move], tuple[int, int]] = {}
        """For each set of excluded moves, the best move and value of the last depth."""
        # Numba's first call with a record is slow, and belongs to no move.
        self._main.take_up(ChessPosition(chess.Board()))

    def begin(self, position: Position, allowance: Allowance) -> None:
        assert isinstance(position, ChessPosition)
        self._position, self._allowance = position, allowance
        self._earlier.clear()
        for searcher in self._searchers:
            searcher.start_move()
        self._main.take_up(position)
        self._main.allow(allowance)

    def search(self, depth: int, excluded: Collection[Move] = ()) -> Variation | None:
        main, left_out = self._main, frozenset(excluded)
        codes = [code for move, code in main.legal_moves().items() if move in left_out] if left_out else []
        hint, expected = self._earlier.get(left_out, (NO_MOVE, None))
        with self._help(depth, codes, expected):
            value = main.search(depth, codes, hint, expected)
        if value is None:
            return None
        line = main.line()
        self._earlier[left_out] = line[0], value
        return Variation(value, tuple(map(main.name_of, line)))

    def unfinished_finding(self) -> IterationResult | None:
        main = self._main
        line, value = main.line(), int(main.state.best_root_value)
        if not line or any(line[0] == move for move, _ in self._earlier.values()):
            return None
        return IterationResult(
            value, score_of(value, self._position, int(main.state.root_depth)), tuple(map(main.name_of, line))
        )

    def best_so_far(self) -> Move | None:
        code = int(self._main.state.best_root_move)
        return self._main.name_of(code) if code else None

    def counters(self) -> Counters:
        states = [searcher.state for searcher in self._searchers]
        counts = [(s.nodes, s.cutoffs, s.first_move_cutoffs, s.table_probes, s.table_hits) for s in states]
        return Counters(*(int(sum(column)) for column in zip(*counts, strict=True)))

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()

    @contextmanager
    def _help(self, depth: int, excluded: Sequence[int], expected: int | None) -> Iterator[None]:
        """Keep the helpers searching meanwhile. Under a node limit they rest, so that the search repeats exactly."""
        if self._pool is None or depth < _MIN_DEPTH_FOR_HELPERS or self._allowance.nodes is not None:
            yield
            return
        allowance, tasks = Allowance(self._allowance.deadline), []
        try:
            for number, helper in enumerate(self._helpers):
                if self._allowance.is_spent(0):
                    break
                helper.allow(allowance)
                # Helpers on different depths stray into different parts of the tree.
                tasks.append(self._pool.submit(_deepen, helper, self._position, depth + number % 2, excluded, expected))
            yield
        finally:
            allowance.stop.set()
            for task in tasks:
                task.result()


def _deepen(
    helper: ChessSearcher, position: ChessPosition, depth: int, excluded: Sequence[int], value: int | None
) -> None:
    helper.take_up(position)
    for deeper in range(depth, MAX_DEPTH + 1):
        value = helper.search(deeper, excluded, NO_MOVE, value)
        if value is None:
            return
