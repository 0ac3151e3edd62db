"""The part of a game's graph that a proof has seen, and one question about it: can this side force such a win?

A question is asked for ever more plies. "Within n plies" does not depend on the way to a position, so answers are kept
for each position and cycles do no harm. The answer is no for good once the defence's replies form a closed set.
"""

import math
from collections.abc import Callable, Hashable, Sequence

from engines.position import Move, Position, Side
from engines.score import Score
from engines.search.backend import Allowance
from players.search.limits import LimitReached

Probe = Callable[[Position], Score | None]


class HistoryInterferes(Exception):
    """A rule that counts moves, such as the fifty-move rule, makes positions with equal keys differ."""


class GraphFull(Exception):
    """The proof would need more memory than it may have."""


class Vertex:
    __slots__ = ("children", "moves", "plies", "position", "worth")

    def __init__(self, position: Position, worth: int | None, plies: int) -> None:
        self.position = position
        self.worth = worth
        """Where the result is known: 0 for a draw, else one more than the margin, and negative if the mover loses."""
        self.plies = plies
        """From here to the end, by a table."""
        self.moves: Sequence[Move] = ()
        self.children: list[Vertex | None] = []

    def worth_to(self, side: Side) -> int:
        assert self.worth is not None
        return self.worth if self.position.turn is side else -self.worth


class Graph:
    """The positions that a proof has seen.

    With `by_key`, equal keys are one vertex. Otherwise they are so only where history does not matter.
    """

    def __init__(self, root: Position, probe: Probe, capacity: int, *, by_key: bool) -> None:
        self.by_key = by_key
        self.allowance, self.nodes = Allowance(), 0
        self._probe, self._room = probe, capacity
        self._earlier_keys = {position.key() for position in root.history()}
        self._known: dict[Hashable, Vertex] = {}
        self.root = self._vertex(root)

    def count_node(self) -> None:
        if self.allowance.is_spent(self.nodes):
            raise LimitReached
        self.nodes += 1

    def moves(self, vertex: Vertex) -> Sequence[Move]:
        if not vertex.moves:
            vertex.moves = vertex.position.ordered_moves()
            vertex.children = [None] * len(vertex.moves)
        return vertex.moves

    def child(self, vertex: Vertex, index: int) -> Vertex:
        move = self.moves(vertex)[index]
        child = vertex.children[index] = vertex.children[index] or self._vertex(vertex.position.play(move))
        return child

    def judged(self, position: Position) -> Vertex:
        """A vertex outside the graph."""
        if outcome := position.outcome():
            size = 0 if outcome.winner is None else 1 + (outcome.margin or 0)
            return Vertex(position, size if outcome.winner is position.turn else -size, 0)
        if score := self._probe(position):
            return Vertex(position, (score.value > 0) - (score.value < 0), score.plies or 0)
        return Vertex(position, None, 0)

    def _vertex(self, position: Position) -> Vertex:
        is_shared, key = self.by_key or not position.history_matters(), position.key()
        if is_shared and (known := self._known.get(key)):
            return known
        if self._room <= 0:
            raise GraphFull
        self._room -= 1
        vertex = self.judged(position)
        if self.by_key and vertex.worth == 0 and position.history_matters() and not self._repeats_the_past(position):
            raise HistoryInterferes
        if is_shared:
            self._known[key] = vertex
        return vertex

    def _repeats_the_past(self, position: Position) -> bool:
        """A new key is reached without a cycle, so it can repeat only the game before the root, as any way would."""
        outcome = position.outcome()
        return outcome is not None and outcome.reason == "repetition" and position.key() in self._earlier_keys


class Question:
    """Can `side` force a result worth at least `target`, which is a win?"""

    def __init__(self, graph: Graph, side: Side, target: int = 1, *, counts_table_plies: bool = False) -> None:
        self.graph, self.side, self.target = graph, side, target
        self.answer: bool | None = None
        self.plies: float = 0
        self.attacks: dict[Vertex, int] = {}
        self.defences: dict[Vertex, int] = {}
        """Both give the index of a move."""
        self._counts_table_plies = counts_table_plies
        self._won_within: dict[Vertex, float] = {}
        self._held_for: dict[Vertex, float] = {}
        root = graph.root.position
        # Such a game has no cycle, and a margin has no distance to keep short: one pass to the end settles it.
        self._needs_one_pass = root.max_moves_left() is not None and root.game.max_margin is not None

    def look_further(self) -> None:
        plies = math.inf if self._needs_one_pass else self.plies + 1
        if self._wins_within(self.graph.root, plies):
            self.answer = True
        elif self._needs_one_pass or self._is_defence_closed():
            self.answer = False
        self.plies = plies

    def settle(self) -> bool:
        while self.answer is None:
            self.look_further()
        return self.answer

    def _wins_within(self, vertex: Vertex, plies: float) -> bool:
        self.graph.count_node()
        if vertex.worth is not None:
            return vertex.worth_to(self.side) >= self.target and vertex.plies * self._counts_table_plies <= plies
        if vertex in self._won_within and self._won_within[vertex] <= plies:
            return True
        if plies <= self._held_for.get(vertex, 0):
            return False
        if not vertex.position.can_win(self.side):
            self._held_for[vertex] = math.inf
            return False

        is_attacking = vertex.position.turn is self.side
        # Keeping to the same defence keeps the set that has to close small.
        count, first = len(self.graph.moves(vertex)), self.defences.get(vertex, 0)
        for index in (*range(first, count), *range(first)):
            if self._wins_within(self.graph.child(vertex, index), plies - 1) == is_attacking:
                return self._note(vertex, plies, is_won=is_attacking, by=index)
        return self._note(vertex, plies, is_won=not is_attacking, by=None)

    def _note(self, vertex: Vertex, plies: float, *, is_won: bool, by: int | None) -> bool:
        """A cycle may have visited the vertex meanwhile, and its stronger finding stands."""
        bounds, moves = (self._won_within, self.attacks) if is_won else (self._held_for, self.defences)
        if vertex not in bounds or (plies < bounds[vertex] if is_won else plies > bounds[vertex]):
            bounds[vertex] = plies
            if by is not None:
                moves[vertex] = by
        return is_won

    def _is_defence_closed(self) -> bool:
        """Whether the replies found so far answer every attack for ever."""
        waiting, seen = [self.graph.root], {self.graph.root}
        while waiting:
            vertex = waiting.pop()
            if vertex.worth is not None:
                if vertex.worth_to(self.side) >= self.target:
                    return False
                continue
            if self._held_for.get(vertex) == math.inf:
                continue
            if vertex not in self._held_for:
                return False
            is_attacking = vertex.position.turn is self.side
            for child in vertex.children if is_attacking else [vertex.children[self.defences[vertex]]]:
                if child is None:
                    return False
                if child not in seen:
                    seen.add(child)
                    waiting.append(child)
        return True
