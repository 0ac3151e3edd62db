"""Proves a position's result through the `Position` interface alone. It can be interrupted, and taken up again."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from arena.lab.solving.proof_graph import Graph, GraphFull, HistoryInterferes, Question, Vertex
from arena.lab.solving.solution import Solution
from engines.position import Move, Position
from engines.retrograde.prober import TableProber
from engines.score import Score
from engines.search.backend import Allowance
from players.search.limits import LimitReached

MOST_POSITIONS = 600_000
"""About 1 GB at the worst."""
_NODES_TO_SHORTEN_A_TABLE_WIN = 30_000


class _Worst(NamedTuple):
    """What a winning strategy comes to against the best resistance."""

    plies: int
    worth: int
    line: tuple[Move, ...]


class Prover:
    """Proves results by asking `Question`s of a graph that grows."""

    def __init__(
        self, position: Position, prober: TableProber, *, outcome_only: bool = False, capacity: int = MOST_POSITIONS
    ) -> None:
        self._position, self._prober = position, prober
        self._outcome_only, self._capacity = outcome_only, capacity
        self.found: Solution | None = None
        """The most that has been proven so far."""
        self.is_done = self.is_full = False
        self.nodes = 0
        self._begin(by_key=True)

    @property
    def depth(self) -> int:
        return max((int(each.plies) for each in self._questions.values() if each.plies < 1e9), default=0)

    def work(self, allowance: Allowance) -> None:
        while not (self.is_done or self.is_full):
            graph, before = self._graph, self.nodes
            graph.allowance, graph.nodes = allowance, 0
            try:
                self.found, self.is_done = self._prove(), True
            except HistoryInterferes:
                self._begin(by_key=False)
            except (GraphFull, RecursionError):
                self.is_full = True
            except LimitReached:
                return
            finally:
                self.nodes = before + graph.nodes
            allowance = replace(allowance, nodes=allowance.nodes and max(0, allowance.nodes - graph.nodes))

    def _begin(self, *, by_key: bool) -> None:
        self._graph = Graph(self._position, self._prober.probe, self._capacity, by_key=by_key)
        self._questions: dict[tuple[bool, int], Question] = {}

    def _ask(self, for_mover: bool, target: int = 1) -> Question:
        if (for_mover, target) not in self._questions:
            side = self._position.turn if for_mover else self._position.turn.other
            self._questions[for_mover, target] = Question(self._graph, side, target)
        return self._questions[for_mover, target]

    def _prove(self) -> Solution:
        # The two take turns, because one may never be settled while the other has a short answer.
        mine, theirs = self._ask(True), self._ask(False)
        while not (mine.answer or theirs.answer):
            unsettled = [each for each in (mine, theirs) if each.answer is None]
            if not unsettled:
                return self._draw(mine, theirs)
            min(unsettled, key=lambda each: each.plies).look_further()
        win = mine if mine.answer else theirs
        self.found, worst = self._win(win)
        if self._outcome_only:
            return self.found
        if (max_margin := self._position.game.max_margin) is None:
            return self.found if self.found.is_shortest else self._shortened(win, self.found)

        reached, missed = worst.worth, max_margin + 2
        while missed - reached > 1:
            middle = (reached + missed) // 2
            if self._ask(win is mine, middle).settle():
                reached = middle
            else:
                missed = middle
        best, too_much = self._ask(win is mine, reached), self._ask(win is mine, missed)
        best.settle()
        found, worst = self._win(best)
        line = self._line(best.attacks, too_much.defences, win is mine) if too_much.answer is False else worst.line
        return replace(found, score=Score(float((reached - 1) * (1 if win is mine else -1)), proven=True), line=line)

    def _win(self, question: Question) -> tuple[Solution, _Worst]:
        worst = self._replay(question, self._graph.root, self._position, 0, {})
        is_mine, has_margin = question.side is self._position.turn, self._position.game.max_margin is not None
        margin = Score(float((worst.worth - 1) * (1 if is_mine else -1)), outcome_proven=True)
        score = margin if has_margin else Score.mate(worst.plies, winning=is_mine)
        found = self._solution(score, worst.line, question.attacks)
        is_shortest = has_margin or worst.plies <= question.plies
        return replace(found, result="win" if is_mine else "loss", is_shortest=is_shortest), worst

    def _shortened(self, win: Question, found: Solution) -> Solution:
        """A win that ends in a table may hide a quicker one. Ruling that out can cost far more than the win did."""
        graph = self._graph
        limit = graph.nodes + _NODES_TO_SHORTEN_A_TABLE_WIN
        graph.allowance = replace(graph.allowance, nodes=min(limit, graph.allowance.nodes or limit))
        with suppress(LimitReached, GraphFull, HistoryInterferes):
            exact = Question(graph, win.side, counts_table_plies=True)
            if exact.settle():
                return self._win(exact)[0]
        return found

    def _draw(self, mine: Question, theirs: Question) -> Solution:
        return self._solution(Score(0.0, True), self._line(theirs.defences, mine.defences, True), theirs.defences)

    def _solution(self, score: Score, line: tuple[Move, ...], choices: dict[Vertex, int]) -> Solution:
        found, adviser = Solution.of(score, line, "python"), partial(self._advise, self._graph, choices)
        return replace(found, depth=self.depth or len(line), adviser=adviser, counts_history=not self._graph.by_key)

    def _replay(
        self, question: Question, vertex: Vertex, position: Position, age: int, seen: dict[tuple[Vertex, int], _Worst]
    ) -> _Worst:
        """Play the strategy against every defence under the real rules, which the graph's merging sets aside.

        It comes nearer its end with each move, so it repeats nothing. `age` stands for what a move counter can see.
        """
        graph, age = self._graph, age if position.history_matters() else 0
        if (vertex, age) in seen:
            return seen[vertex, age]
        graph.count_node()
        if vertex.worth is not None or position.outcome():
            real = graph.judged(position)
            if real.worth is None or real.worth_to(question.side) < question.target:
                raise HistoryInterferes
            rest = self._prober.best_line(position) if real.plies else ()
            worst = _Worst(real.plies, real.worth_to(question.side), rest)
        else:
            indices = [question.attacks[vertex]] if position.turn is question.side else range(len(vertex.moves))
            ends = {
                move: self._replay(question, graph.child(vertex, index), position.play(move), age + 1, seen)
                for index, move in ((index, vertex.moves[index]) for index in indices)
            }
            move = max(ends, key=lambda move: (-ends[move].worth, ends[move].plies))
            worst = _Worst(ends[move].plies + 1, ends[move].worth, (move, *ends[move].line))
        seen[vertex, age] = worst
        return worst

    def _line(self, own: dict[Vertex, int], others: dict[Vertex, int], own_moves_first: bool) -> tuple[Move, ...]:
        """Each side keeps to its choices, until the game ends or comes round again."""
        vertex, position, line, seen = self._graph.root, self._position, [], set()
        while vertex.worth is None and vertex not in seen and not position.outcome():
            seen.add(vertex)
            is_own = (position.turn is self._position.turn) == own_moves_first
            index = (own if is_own else others).get(vertex, 0)  # without a choice, nothing can go wrong
            line.append(self._graph.moves(vertex)[index])
            if not (child := vertex.children[index]):
                break
            vertex, position = child, position.play(line[-1])
        return tuple(line)

    def _advise(self, graph: Graph, choices: dict[Vertex, int], position: Position) -> Move | None:
        vertex = graph.root
        for later in position.history()[len(self._position.history()) :]:
            child = vertex.children[vertex.moves.index(later.last_move)] if vertex.moves else None
            if child is None:
                break
            vertex = child
        else:
            if vertex in choices:
                return vertex.moves[choices[vertex]]
        if not position.can_win(position.turn.other) and self.found and self.found.result == "draw":
            return position.ordered_moves()[0]
        return table_move(self._prober, position)


def table_move(prober: TableProber, position: Position) -> Move | None:
    ranked = prober.ranked_moves(position)
    return ranked[0].move if ranked and ranked[0].score else None
