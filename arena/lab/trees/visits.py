"""Watches the searches that play, by overriding their recursive methods. They hold no tracing code of their own."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from arena.lab.trees.tree import NODE_CAP
from engines.position import Move, Position
from engines.score import INFINITY
from engines.search.backend import Allowance, Iteration, SearchOptions, Variation
from players.alphabeta import AlphaBetaSearch, PythonBackend
from players.branchbound import BranchAndBoundSearch
from players.minmax import Evaluate, MinMaxSearch, best_move
from players.player import Context
from players.search.deepening import Deepening


class Algorithm(StrEnum):
    MINMAX = "MinMax"
    BRANCH_AND_BOUND = "Branch and bound"
    ALPHA_BETA = "AlphaBeta"


class Method(NamedTuple):
    """A way to search, as it is chosen in the Lab."""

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
    """The visits of a search, as trees. Past the cap it keeps only each root and its moves, and counts the rest."""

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


class _Watched(MinMaxSearch):
    """Put before any of the searches, it enters each call of `best_line` in the log."""

    log: Log

    def best_line(self, position: Position, depth: int, ply: int = 0, *window: int) -> Variation:
        """The window is empty for MinMax, and has only its upper end for branch and bound."""
        search = partial(super().best_line, position, depth, ply, *window)
        alpha, beta = (-INFINITY, *window)[-2:] if window else (-INFINITY, INFINITY)
        return self.log.watch(Visit(position, depth, alpha, beta), search, lambda: self.counts.nodes)


class _WatchedBranchAndBound(_Watched, BranchAndBoundSearch):
    pass


class _SwitchedBackend(PythonBackend):
    """The python backend, with some of its refinements taken away."""

    def __init__(self, evaluate: Evaluate, allowance: Allowance, method: Method) -> None:
        super().__init__(evaluate, allowance, SearchOptions(selective=False))
        self._method = method

    def steps(self, max_depth: int) -> Iterator[Iteration]:
        return super().steps(max_depth) if self._method.deepening else iter([Iteration(max_depth)])

    def _moves_to_try(self, position: Position, ply: int) -> list[Move]:
        return (PythonBackend if self._method.ordering else AlphaBetaSearch)._moves_to_try(self, position, ply)

    def _remember(self, position: Position, depth: int, ply: int, best: Variation, alpha: int, beta: int) -> None:
        if self._method.table:
            super()._remember(position, depth, ply, best, alpha, beta)


class _WatchedBackend(_Watched, _SwitchedBackend):
    def _moves_to_try(self, position: Position, ply: int) -> list[Move]:
        moves, entry = super()._moves_to_try(position, ply), self._table.get(position.key())
        if visit := self.log.current:
            visit.moves, visit.hint = moves, entry.move if entry and self._method.ordering else None
        return moves

    def _look_up(self, position: Position, depth: int, ply: int, alpha: int, beta: int) -> int | None:
        bound = super()._look_up(position, depth, ply, alpha, beta)
        if visit := self.log.current:
            visit.from_table = bound is not None
        return bound


def run_search(method: Method, position: Position, evaluate: Evaluate, context: Context, log: Log | None = None) -> int:
    """Choose a move as the real player does. Returns the nodes that it visited; its findings are in `context`."""
    search: MinMaxSearch
    if method.algorithm is Algorithm.ALPHA_BETA:
        search = (_WatchedBackend if log else _SwitchedBackend)(evaluate, context.allowance(), method)
    elif method.algorithm is Algorithm.BRANCH_AND_BOUND:
        search = (_WatchedBranchAndBound if log else BranchAndBoundSearch)(evaluate, context.allowance())
    else:
        search = (_Watched if log else MinMaxSearch)(evaluate, context.allowance())
    if log and isinstance(search, _Watched):
        search.log = log
    if isinstance(search, PythonBackend):
        Deepening(selective=False).best_move(search, position, context)
    else:
        best_move(search, position, context)
    return search.counts.nodes
