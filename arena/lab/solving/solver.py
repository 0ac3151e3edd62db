"""Solves positions within a budget, by whatever the game has: tables, a compiled search, and the generic prover."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from arena.lab.solving.prover import MOST_POSITIONS, Prover, table_move
from arena.lab.solving.solution import Solution
from arena.match.wording import count_text
from engines.game import PASS, Game, Move, Position
from engines.retrograde.oracle import Oracle
from engines.score import Score, final_value, score_of
from engines.search import Allowance, Progress, StopFlag
from engines.weights import load_evaluation
from players.alphabeta import AlphaBeta
from players.limits import Limits
from players.player import Context, Info

DEFAULT_SECONDS = 60.0
_FIRST_TURN_SECONDS = 0.6
_TURN_GROWTH = 2.0
_PROVER_SHARE = 0.5
_SHORTEST_TURN = 0.002


@dataclass
class Budget:
    """What is left to spend. Everything that is solved under it shares it."""

    limits: Limits
    stop: StopFlag

    def __post_init__(self) -> None:
        self.began, self.nodes = time.perf_counter(), 0

    @property
    def seconds_spent(self) -> float:
        return time.perf_counter() - self.began

    @property
    def seconds_left(self) -> float:
        return (self.limits.move_time or DEFAULT_SECONDS) - self.seconds_spent

    @property
    def nodes_left(self) -> int | None:
        return None if self.limits.nodes is None else max(0, self.limits.nodes - self.nodes)

    @property
    def nodes_text(self) -> str:
        return f"the budget of {self.limits.nodes:,} nodes ran out"

    def why_spent(self) -> str:
        if self.stop.is_set():
            return "it was stopped"
        if self.nodes_left == 0:
            return self.nodes_text
        if self.seconds_left < _SHORTEST_TURN:
            return f"the budget of {self.limits.move_time or DEFAULT_SECONDS:g} s ran out"
        return ""


class _CompiledSearch(AlphaBeta):
    def nodes_searched(self) -> int:
        """With those of a round that was cut short, which no report gives."""
        return self._search.counters().nodes if self._search else 0


class Solver:
    def __init__(self, game: Game, *, outcome_only: bool = False, threads: int = 1, megabytes: int = 64) -> None:
        self._game, self._outcome_only = game, outcome_only
        self._oracle = Oracle(game)
        self._search: _CompiledSearch | None = None
        if game.can_compile(load_evaluation(game, game.default_evaluation)):
            self._search = _CompiledSearch(hash_megabytes=megabytes, threads=threads, outcome_only=outcome_only)
        self.on_progress: Callable[[str], object] = lambda text: None

    def prepare(self, position: Position, progress: Progress | None = None) -> None:
        """Compile if need be, and forget earlier positions. It belongs before the budget begins."""
        if self._search and not position.outcome():
            self._search.prepare(self._game, progress)

    def close(self) -> None:
        if self._search:
            self._search.close()

    def solve(self, position: Position, budget: Budget) -> Solution:
        began, nodes_before = time.perf_counter(), budget.nodes
        found = _result_by_rule(position) or self._look_up(position)
        if found is None and position.must_pass():  # no player is ever asked to pass
            after = self.solve(position.play(PASS), budget)
            found = after.before(PASS)
        found = found or self._work_out(position, budget)
        return replace(found, nodes=budget.nodes - nodes_before, seconds=time.perf_counter() - began)

    def solve_moves(self, position: Position, moves: Sequence[Move], budget: Budget) -> Iterator[tuple[Move, Solution]]:
        """Each of the moves as it is proven, and at the end the rest. Easy moves do not wait for hard ones."""
        known = {verdict.move: verdict.score for verdict in self._oracle.ranked_moves(position)}
        yield from ((move, Solution.of(score, (move,), "tables")) for move in moves if (score := known.get(move)))
        waiting = [move for move in moves if not known.get(move)]
        results, seconds = {move: Solution() for move in waiting}, _FIRST_TURN_SECONDS / 4
        while waiting and not budget.why_spent():
            for move in list(waiting):
                share = budget.seconds_left if len(waiting) == 1 else min(seconds, budget.seconds_left)
                if budget.why_spent():
                    break
                turn = Budget(Limits(max(share, _SHORTEST_TURN), nodes=budget.nodes_left), budget.stop)
                found = results[move] = self.solve(position.play(move), turn).before(move)
                budget.nodes += turn.nodes
                if not found.why_open or not turn.why_spent():
                    waiting.remove(move)
                    yield move, found
            seconds *= 2 * _TURN_GROWTH
        yield from ((move, results[move]) for move in waiting)

    def _look_up(self, position: Position) -> Solution | None:
        score = self._oracle.probe(position)
        line = self._oracle.best_line(position) if score else ()
        return (
            replace(Solution.of(score, line, "tables"), adviser=partial(table_move, self._oracle))
            if score and line
            else None
        )

    def _work_out(self, position: Position, budget: Budget) -> Solution:
        """A compiled search finds mates, but can prove no draw in a game with cycles. So the two take turns."""
        if self._search and position.max_moves_left() is not None:
            found = self._search_for(self._search, position, budget, budget.seconds_left)
            return found if self._is_enough(found) else replace(found, why_open=_why_ended(budget))
        prover = Prover(position, self._oracle, outcome_only=self._outcome_only)
        found, seconds = Solution(method="python"), _FIRST_TURN_SECONDS
        while not budget.why_spent() and (self._search or not prover.is_full):
            if self._search:
                earlier, found = found, self._search_for(self._search, position, budget, seconds)
                if found.result and (found.is_shortest or earlier.result or self._outcome_only):
                    return found
                if earlier.result:
                    return earlier
            if not found.result:
                self._give_turn(prover, budget, seconds * _PROVER_SHARE)
                if prover.is_done and prover.found:
                    return prover.found
            seconds *= _TURN_GROWTH if self._search else 1
        found = found if found.result else prover.found or replace(found, depth=found.depth or prover.depth)
        why = budget.why_spent() or f"the proof needs more than the {MOST_POSITIONS:,} positions that it may keep"
        return found if self._is_enough(found) else replace(found, why_open=why)

    def _is_enough(self, found: Solution) -> bool:
        return found.score is not None and (found.score.proven or self._outcome_only)

    def _give_turn(self, prover: Prover, budget: Budget, seconds: float) -> None:
        before = prover.nodes
        prover.work(Allowance(time.perf_counter() + min(seconds, budget.seconds_left), budget.nodes_left, budget.stop))
        budget.nodes += prover.nodes - before
        self.on_progress(f"{f'depth {prover.depth}, ' if prover.depth else ''}{count_text(budget.nodes)} nodes")

    def _search_for(self, search: _CompiledSearch, position: Position, budget: Budget, seconds: float) -> Solution:
        proofs: list[Info] = []

        def note(reports: Sequence[Info]) -> None:
            info = reports[-1]
            self.on_progress(_progress_text(position, info, budget.nodes + info.nodes))
            if not (info.score and (info.score.proven or info.score.outcome_proven)):
                return
            # A round that was cut short has not seen every move. It can prove a win, and nothing else.
            if info.score.value > 0 or not context.allowance().is_spent(info.nodes):
                proofs.append(info)

        seconds = max(_SHORTEST_TURN, min(seconds, budget.seconds_left))
        limits = Limits(seconds, nodes=budget.nodes_left or None)
        context = Context(limits, stop=budget.stop, on_report=note, analysing=True)
        context.deadline = context.started + seconds  # nobody waits for a move, so no margin is kept back
        search.choose(position, context)
        last = context.reports[-1] if context.reports else Info()
        budget.nodes += search.nodes_searched()
        if not proofs or not (score := proofs[-1].score):
            return Solution(method="compiled", depth=last.depth, search=tuple(context.reports))
        # Where only the outcome is proven, the rest of the line is left from an earlier guess.
        found = Solution.of(score, proofs[-1].pv if score.proven else proofs[-1].pv[:1], "compiled")
        is_shortest = (score.plies or 0) <= last.depth
        return replace(found, is_shortest=is_shortest, depth=last.depth, search=tuple(context.reports))


def _why_ended(budget: Budget) -> str:
    """A kernel may stop a few nodes short of its limit."""
    return budget.why_spent() or (budget.nodes_text if budget.limits.nodes else "the search went as deep as it can")


def _result_by_rule(position: Position) -> Solution | None:
    if not (outcome := position.outcome()):
        return None
    score = score_of(final_value(position, outcome, 0), position, 0)
    found = Solution.of(Score(score.value, True, score.plies), (), "")
    return (
        found if outcome.winner is None else replace(found, result="win" if outcome.winner is position.turn else "loss")
    )


def _progress_text(position: Position, info: Info, nodes: int) -> str:
    confidence = info.extra.get("confidence")
    if confidence is None:
        return f"depth {info.depth}, {count_text(nodes)} nodes"
    move = "".join(position.line_notation(info.pv[:1]))
    return f"{confidence:.0%} sure of {move} {info.score}, {count_text(nodes)} nodes"
