"""Watches the searches that play, by overriding their recursive methods. They hold no tracing code of their own."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from arena.lab.trees.tree import NODE_CAP
from engines.game import Game
from engines.position import Move, Position
from engines.score import INFINITY
from engines.search.backend import Allowance, Iteration, Progress, SearchOptions, Variation
from players.alphabeta import AlphaBeta
from players.branchbound import BranchAndBoundSearch
from players.minmax import MinMax, MinMaxSearch
from players.player import Context
from players.search.python_backend import PythonBackend

Evaluate = Callable[[Position], int]


class Algorithm(StrEnum):
    MINMAX = "MinMax"
    BRANCH_AND_BOUND = "Branch and bound"
    ALPHA_BETA = "AlphaBeta"


class Method(NamedTuple):
    algorithm: Algorithm
    ordering: bool = False
    table: bool = False
    deepening: bool = False
    """The three switches belong to AlphaBeta."""


@dataclass(slots=True)
class Visit:
    """One call of a search. Its values are the mover's view, as the search holds them."""

    position: Position
    depth: int
    alpha: int
    beta: int
    children: list["Visit"] = field(default_factory=list)
    moves: Sequence[Move] = ()
    """In the order in which they were to be tried."""
    tried: int = 0
    line: Variation | None = None
    """None if the allowance ran out first."""
    hint: Move | None = None
    from_table: bool = False
    unrecorded: int = 0


class Log:
    """Past the cap it keeps only each root and its moves, and counts the rest."""

    def __init__(self, cap: int = NODE_CAP) -> None:
        self.roots: list[Visit] = []
        self.size = self.unrecorded = 0
        self._cap = cap
        self._open: list[Visit] = []
        self._is_past_cap = False

    @property
    def current(self) -> Visit | None:
        return None if self._is_past_cap else self._open[-1]

    def watch(self, visit: Visit, search: Callable[[], Variation], nodes: Callable[[], int]) -> Variation:
        if self._is_past_cap:
            return search()
        before = nodes()
        if self.size >= self._cap and len(self._open) > 1:
            return self._count_only(search, lambda: nodes() - before)
        self._open.append(visit)
        self.size += 1
        try:
            visit.line = search()
        finally:
            self._open.pop()
            if nodes() == before:  # the allowance refused it
                self.size -= 1
            elif self._open:
                self._open[-1].children.append(visit)
                self._open[-1].tried += 1
            else:
                self.roots.append(visit)
            if visit.tried and not visit.moves:
                visit.moves = visit.position.legal_moves()
            self.size += len(visit.moves) - visit.tried
        return visit.line

    def _count_only(self, search: Callable[[], Variation], nodes_spent: Callable[[], int]) -> Variation:
        self._is_past_cap = True
        try:
            return search()
        finally:
            self._is_past_cap = False
            self._open[-1].tried += nodes_spent() > 0
            self._open[-1].unrecorded += nodes_spent()
            self.unrecorded += nodes_spent()


class _WatchedMinMax(MinMaxSearch):
    log: Log

    def best_line(self, position: Position, depth: int, ply: int = 0) -> Variation:
        search, visit = super().best_line, Visit(position, depth, -INFINITY, INFINITY)
        return self.log.watch(visit, lambda: search(position, depth, ply), lambda: self.nodes)


class _WatchedBranchAndBound(BranchAndBoundSearch):
    log: Log

    def best_line(self, position: Position, depth: int, ply: int = 0, bound: int = INFINITY) -> Variation:
        search, visit = super().best_line, Visit(position, depth, -INFINITY, bound)
        return self.log.watch(visit, lambda: search(position, depth, ply, bound), lambda: self.nodes)


class _SwitchedBackend(PythonBackend):
    """The python backend, with some of its aids taken away."""

    def __init__(self, evaluate: Evaluate, method: Method) -> None:
        super().__init__(evaluate, SearchOptions(selective=False))
        self._method = method

    def steps(self, max_depth: int) -> Iterator[Iteration]:
        return super().steps(max_depth) if self._method.deepening else iter([Iteration(max_depth)])

    def _in_order(self, position: Position, ply: int, hint: Move | None) -> list[Move]:
        return super()._in_order(position, ply, hint) if self._method.ordering else list(position.legal_moves())

    def _look_up(
        self, position: Position, depth: int, ply: int, alpha: int, beta: int
    ) -> tuple[Move | None, int | None]:
        return super()._look_up(position, depth, ply, alpha, beta) if self._method.table else (None, None)


class _WatchedBackend(_SwitchedBackend):
    log: Log

    def _alpha_beta(self, position: Position, depth: int, ply: int, alpha: int, beta: int) -> Variation:
        search, visit = super()._alpha_beta, Visit(position, depth, alpha, beta)
        return self.log.watch(visit, lambda: search(position, depth, ply, alpha, beta), lambda: self._counters.nodes)

    def _in_order(self, position: Position, ply: int, hint: Move | None) -> list[Move]:
        moves = super()._in_order(position, ply, hint)
        if visit := self.log.current:
            visit.moves, visit.hint = moves, hint if self._method.ordering else None
        return moves

    def _look_up(
        self, position: Position, depth: int, ply: int, alpha: int, beta: int
    ) -> tuple[Move | None, int | None]:
        hint, bound = super()._look_up(position, depth, ply, alpha, beta)
        if visit := self.log.current:
            visit.from_table = bound is not None
        return hint, bound


class _MinMaxWith(MinMax):
    def __init__(self, search: MinMaxSearch, evaluate: Evaluate) -> None:
        super().__init__()
        self._given, self._evaluate = search, evaluate

    def _new_search(self, evaluate: Evaluate, allowance: Allowance) -> MinMaxSearch:
        return self._given


class _AlphaBetaWith(AlphaBeta):
    def __init__(self, backend: PythonBackend) -> None:
        super().__init__(selective=False)
        self._given = backend

    def prepare(self, game: Game, progress: Progress | None = None) -> None:
        self._search = self._given


def run_search(method: Method, position: Position, evaluate: Evaluate, context: Context, log: Log | None = None) -> int:
    """Let the real player choose a move. Returns the nodes that it visited; its findings are in `context`."""
    if method.algorithm is Algorithm.ALPHA_BETA:
        backend = (_WatchedBackend if log else _SwitchedBackend)(evaluate, method)
        if log and isinstance(backend, _WatchedBackend):
            backend.log = log
        _AlphaBetaWith(backend).choose(position, context)
        return backend.counters().nodes
    prunes = method.algorithm is Algorithm.BRANCH_AND_BOUND
    search: MinMaxSearch
    if log:
        search = watched = (_WatchedBranchAndBound if prunes else _WatchedMinMax)(evaluate, context.allowance())
        watched.log = log
    else:
        search = (BranchAndBoundSearch if prunes else MinMaxSearch)(evaluate, context.allowance())
    _MinMaxWith(search, evaluate).choose(position, context)
    return search.nodes
