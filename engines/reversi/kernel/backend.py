"""The `compiled` backend for Reversi."""

import math
from collections.abc import Collection, Iterator
from dataclasses import fields

from engines.evaluation.linear import Evaluation
from engines.position import PASS, Move, Position
from engines.reversi.bitboards import STANDARD
from engines.reversi.kernel.moves import perft
from engines.reversi.kernel.search import search_root
from engines.reversi.kernel.solver import solve_root, trace_line
from engines.reversi.kernel.solver_table import DEVIATIONS
from engines.reversi.kernel.state import NO_SQUARE, Search
from engines.reversi.kernel.threads import SearchThreads
from engines.reversi.rules import START, ReversiPosition
from engines.score import HUNDREDTHS, WON, Score, score_of
from engines.search.backend import Allowance, Backend, Counters, Iteration, IterationResult, SearchOptions, Variation
from engines.search.compiling.jit import signed

_MOVES = (*STANDARD.squares, PASS)
_CONFIDENCES = [round((1 + math.erf(deviations / 100 / math.sqrt(2))) / 2, 3) for deviations in DEVIATIONS] + [1.0]
"""For each of the solver's levels of certainty."""

_MIN_EMPTIES_FOR_ROUNDS = 15
"""With fewer, the exact solution is too quick to need preparing."""
_LARGE_LEAD, _HEAD_START_WITH_A_LARGE_LEAD = 40 * HUNDREDTHS, 8
"""Such games end early, and ProbCut cannot cut against a finished game, so the last depths would cost too much."""
_EVERY_DEPTH_UP_TO = 3
_MIN_DEPTH_FOR_THREADS = 8
_NODES_TO_TRACE_A_LINE = 20_000


def count_leaves(position: Position, depth: int) -> int:
    return perft(*_bitboards(position), depth)


def _bitboards(position: Position) -> tuple[int, int]:
    assert isinstance(position, ReversiPosition)
    return signed(position.mover), signed(position.opponent)


class ReversiBackend(Backend):
    """The compiled Reversi search: the midgame's iterations, and then the solver's."""

    def __init__(self, evaluation: Evaluation, options: SearchOptions) -> None:
        self._threads = SearchThreads(evaluation, options)
        self._selective = options.selective
        self.begin(START, Allowance())
        # Numba's first call with a record is slow, as is starting a thread, and neither belongs to a move.
        self._threads.run(_call_each_kernel, together=True)

    def begin(self, position: Position, allowance: Allowance) -> None:
        self._position, self._root = position, _bitboards(position)
        self._empties = position.max_moves_left() or 0
        self._latest: dict[int, Variation] = {}
        """By the number of moves excluded: the last round's line, which the next one starts from."""
        self._unfinished: IterationResult | None = None
        self._threads.begin(allowance)

    def steps(self, max_depth: int) -> Iterator[Iteration]:
        empties = self._empties
        if not self._selective or max_depth < empties:
            yield from self._depths(max_depth)
            return
        # The solver's first round costs about as much as the last of these.
        for step in self._depths(max(1, empties - int(self._threads.states[0].solver_head_start))):
            yield step
            is_lopsided = any(abs(line.value) >= _LARGE_LEAD for line in self._latest.values())
            if is_lopsided and step.depth >= empties - _HEAD_START_WITH_A_LARGE_LEAD:
                break
        if empties >= _MIN_EMPTIES_FOR_ROUNDS:
            if self._threads.states[0].uses_probcut:
                yield from (Iteration(empties, confidence) for confidence in _CONFIDENCES[:-1])
            yield Iteration(empties, 1.0, outcome_only=True)
        yield Iteration(empties, 1.0)

    def take(self, step: Iteration, position: Position, excluded: Collection[Move] = ()) -> IterationResult | None:
        return super().take(step, position, excluded) if step.confidence is None else self._solve(step, excluded)

    def search(self, depth: int, excluded: Collection[Move] = ()) -> Variation | None:
        guess = self._start_round(excluded)
        together = depth >= _MIN_DEPTH_FOR_THREADS
        state, value = self._threads.run(lambda state: search_root(state, *self._root, depth, guess), together=together)
        if value is None:
            self._note_unfinished(state, score_of(int(state.root_value), self._position, 0), excluded)
            return None
        line = self._latest[len(excluded)] = Variation(value, _line_in(state))
        return line

    def unfinished_finding(self) -> IterationResult | None:
        return self._unfinished

    def best_so_far(self) -> Move | None:
        square = self._threads.states[0].root_square
        return None if square == NO_SQUARE else _MOVES[square]

    def counters(self) -> Counters:
        states = self._threads.states
        return Counters(*(sum(int(getattr(state, field.name)) for state in states) for field in fields(Counters)))

    def close(self) -> None:
        self._threads.close()

    def _depths(self, last: int) -> Iterator[Iteration]:
        """Under ProbCut a depth costs little more than the one before it, so every other is left out."""
        stride = 2 if self._threads.states[0].uses_probcut else 1
        return (Iteration(d) for d in range(1, last + 1) if d <= _EVERY_DEPTH_UP_TO or (last - d) % stride == 0)

    def _start_round(self, excluded: Collection[Move]) -> int:
        """Returns the value that is expected."""
        latest = self._latest.get(len(excluded))
        is_usable = latest and latest.moves[0] not in excluded
        for state in self._threads.states:
            state.excluded_at_root = signed(sum(1 << STANDARD.squares.index(move) for move in set(excluded)))
            state.root_square = _MOVES.index(latest.moves[0]) if latest and is_usable else NO_SQUARE
        return latest.value if latest else 0

    def _solve(self, step: Iteration, excluded: Collection[Move]) -> IterationResult | None:
        expected = self._start_round(excluded)
        expected -= WON if expected >= WON else -WON if expected <= -WON else 0
        guess = max(-64, min(64, 2 * round(expected / HUNDREDTHS / 2)))
        lower, upper = (-2, 2) if step.outcome_only else (-66, 64)  # even -64 needs a move that reaches it

        def work(state: Search) -> int:
            state.certainty = _CONFIDENCES.index(step.confidence or 0)
            return solve_root(state, *self._root, lower, upper, guess)

        state, margin = self._threads.run(work, together=self._empties >= _MIN_EMPTIES_FOR_ROUNDS)
        if margin is None:
            is_won = step.confidence == 1 and bool(state.root_value > 0)
            self._note_unfinished(state, Score(float(state.root_value), outcome_proven=is_won), excluded)
            return None
        moves: tuple[Move, ...]
        if step.outcome_only and margin:
            margin = max(margin, guess) if margin > 0 else min(margin, guess)
            if state.root_square == NO_SQUARE:
                state.root_square = _MOVES.index(next(m for m in self._position.ordered_moves() if m not in excluded))
            moves, score = (_MOVES[state.root_square],), Score(float(margin), outcome_proven=True)
            if (latest := self._latest.get(len(excluded))) and latest.moves[0] == moves[0]:
                moves = latest.moves
        else:
            is_proof = step.confidence == 1
            moves, score = self._traced(state, margin, is_proof), Score(float(margin), is_proof)
        self._latest[len(excluded)] = Variation(margin * HUNDREDTHS, moves)
        return IterationResult(margin * HUNDREDTHS, score, moves)

    def _traced(self, state: Search, margin: int, is_proof: bool) -> tuple[Move, ...]:
        limit = state.node_limit
        if not is_proof:  # the next round needs the time more
            state.node_limit, state.next_check = min(limit, state.nodes + _NODES_TO_TRACE_A_LINE), 0
        trace_line(state, *self._root, margin)
        state.node_limit, state.stopped = limit, 0
        return _line_in(state)

    def _note_unfinished(self, state: Search, score: Score, excluded: Collection[Move]) -> None:
        latest = self._latest.get(len(excluded))
        if latest and state.root_square != NO_SQUARE and _MOVES[state.root_square] != latest.moves[0]:
            self._unfinished = IterationResult(round(score.value * HUNDREDTHS), score, (_MOVES[state.root_square],))


def _line_in(state: Search) -> tuple[Move, ...]:
    return tuple(_MOVES[square] for square in state.lines[0, : state.line_lengths[0]].tolist())


def _call_each_kernel(state: Search) -> int:
    trace_line(state, 0, 0, 0)
    return search_root(state, 0, 0, 0, 0) + solve_root(state, 0, 0, 0, 0, 0)
