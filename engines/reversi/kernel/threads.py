"""The threads of one backend, and the table that they share."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from engines.evaluation.linear import Evaluation
from engines.reversi.kernel.claims import SHARED_WORDS
from engines.reversi.kernel.context import Array, ReversiSearcher, new_table
from engines.reversi.kernel.state import Search
from engines.search.backend import Allowance, SearchOptions

_MOST_SPARE_MEGABYTES = 32
_spare_tables: list[tuple[int, Array]] = []
"""Clearing the last game's table takes a fraction of the time that mapping a new one does."""


class SearchThreads:
    """The threads of one backend, which all search the same root."""

    def __init__(self, evaluation: Evaluation, options: SearchOptions) -> None:
        self._megabytes = options.table_megabytes
        self._table = _cleared_table(self._megabytes)
        self._searchers = [
            ReversiSearcher(evaluation, self._table, selective=options.selective, parameters=options.parameters)
            for _ in range(options.threads)
        ]
        self.states = [searcher.state for searcher in self._searchers]
        self._shared = np.zeros(SHARED_WORDS, np.int64)
        self._pool = ThreadPoolExecutor(options.threads - 1, "search") if options.threads > 1 else None

    def begin(self, allowance: Allowance) -> None:
        for searcher in self._searchers:
            searcher.begin(allowance, len(self._searchers))

    def run(self, work: Callable[[Search], int], *, together: bool) -> tuple[Search, int | None]:
        """The state of the first thread to finish `work`, and its result. None if the allowance ran out."""
        result = self._run(work, together)
        for searcher in self._searchers:
            if searcher.link:
                searcher.link.check()
        return result

    def _run(self, work: Callable[[Search], int], together: bool) -> tuple[Search, int | None]:
        leader, *helpers = self.states
        if not (together and self._pool):
            value = work(leader)
            return leader, None if leader.stopped else value

        def take_part(state: Search) -> tuple[Search, int | None]:
            state.shared_address = self._shared.ctypes.data
            try:
                value = work(state)
                return state, None if state.stopped else value
            finally:
                self._shared[0] = 1  # stops the others
                state.shared_address = state.stopped = 0

        self._shared.fill(0)
        others = [self._pool.submit(take_part, state) for state in helpers]
        results = [take_part(leader), *(other.result() for other in others)]
        return next((result for result in results if result[1] is not None), results[0])

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()
        if self.states and self._megabytes + sum(size for size, _ in _spare_tables) <= _MOST_SPARE_MEGABYTES:
            _spare_tables.append((self._megabytes, self._table))
        self.states = []


def _cleared_table(megabytes: int) -> Array:
    try:
        size, table = _spare_tables.pop()
    except IndexError:
        return new_table(megabytes)
    if size != megabytes:
        return new_table(megabytes)
    table.fill(0)
    return table
