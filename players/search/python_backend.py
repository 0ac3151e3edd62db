"""AlphaBeta's `python` backend: minimax with pruning, for any game and any evaluator."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable
from dataclasses import replace

from engines.position import Move, Position
from engines.score import INFINITY, WON, final_value
from engines.search.backend import Allowance, Backend, Counters, SearchOptions, Variation, depth_after
from players.search.limits import LimitReached

_BYTES_PER_ENTRY = 512
_MAX_ENTRIES = 50_000
"""Growing or freeing a larger dict takes longer than the margin of a move."""
_MAX_QUIESCENCE_PLIES = 12

_Entry = tuple[int, int, int, Move]
"""(depth, lower bound, upper bound, best move)."""


class PythonBackend(Backend):
    def __init__(self, evaluate: Callable[[Position], int], options: SearchOptions) -> None:
        self._evaluate = evaluate
        self._selective = options.selective
        self._capacity = min(_MAX_ENTRIES, options.table_megabytes * 2**20 // _BYTES_PER_ENTRY)
        self._table: dict[Hashable, _Entry] = {}
        self._killers: dict[int, Move] = {}
        self._history: Counter[Move] = Counter()
        self._counters = Counters()

    def begin(self, position: Position, allowance: Allowance) -> None:
        self._root = position
        self._allowance = allowance
        self._best_at_root: Move | None = None
        self._counters = Counters()
        self._killers.clear()
        self._history.clear()
        if len(self._table) > self._capacity // 2:
            self._table.clear()

    def search(self, depth: int, excluded: Collection[Move] = ()) -> Variation | None:
        self._excluded = excluded
        try:
            return self._alpha_beta(self._root, depth, 0, -INFINITY, INFINITY)
        except LimitReached:
            return None

    def best_so_far(self) -> Move | None:
        return self._best_at_root

    def counters(self) -> Counters:
        return replace(self._counters)

    def _alpha_beta(self, position: Position, depth: int, ply: int, alpha: int, beta: int) -> Variation:
        """Minimax's value if that lies between alpha and beta. Otherwise a bound, on the side where it lies."""
        if depth == 0 and self._selective:
            return Variation(self._quiesce(position, ply, alpha, beta, _MAX_QUIESCENCE_PLIES), ())
        self._count_node()
        if outcome := position.outcome():
            return Variation(final_value(position, outcome, ply), ())
        if depth == 0:
            return Variation(self._evaluate(position), ())

        hint, bound = self._look_up(position, depth, ply, alpha, beta)
        if bound is not None:
            return Variation(bound, ())

        best = Variation(-INFINITY, ())
        for tried, move in enumerate(self._in_order(position, ply, hint)):
            floor = max(alpha, best.value)
            reply = self._alpha_beta(position.play(move), depth_after(depth, move), ply + 1, -beta, -floor)
            if -reply.value > best.value:
                best = Variation(-reply.value, (move, *reply.moves))
                if ply == 0:
                    self._best_at_root = move
            if best.value >= beta:  # the opponent has something better already, and will not come here
                self._note_cutoff(move, depth, ply, tried)
                break
        self._remember(position, depth, ply, best, alpha, beta)
        return best

    def _quiesce(self, position: Position, ply: int, alpha: int, beta: int, plies_left: int) -> int:
        """Play out the captures, so that no position is judged in the middle of an exchange."""
        self._count_node()
        if outcome := position.outcome():
            return final_value(position, outcome, ply)
        must_move = plies_left > 0 and position.in_check()
        best = -INFINITY if must_move else self._evaluate(position)
        if best >= beta or plies_left == 0:
            return best
        for move in position.ordered_moves() if must_move else position.tactical_moves():
            best = max(best, -self._quiesce(position.play(move), ply + 1, -beta, -max(alpha, best), plies_left - 1))
            if best >= beta:
                break
        return best

    def _count_node(self) -> None:
        if self._allowance.is_spent(self._counters.nodes):
            raise LimitReached
        self._counters.nodes += 1

    def _in_order(self, position: Position, ply: int, hint: Move | None) -> list[Move]:
        """The table's move, then captures, then the moves that have refuted others."""
        tactical, killer = position.tactical_moves(), self._killers.get(ply)

        def rank(move: Move) -> tuple[int, int]:
            if move == hint:
                return 0, 0
            if move in tactical:
                return 1, 0
            return 2 if move == killer else 3, -self._history[move]

        moves = [move for move in position.ordered_moves() if ply or move not in self._excluded]
        return sorted(moves, key=rank)

    def _note_cutoff(self, move: Move, depth: int, ply: int, tried: int) -> None:
        self._counters.cutoffs += 1
        self._counters.first_move_cutoffs += tried == 0
        self._killers[ply] = move
        self._history[move] += depth * depth

    def _look_up(
        self, position: Position, depth: int, ply: int, alpha: int, beta: int
    ) -> tuple[Move | None, int | None]:
        """The best move of an earlier visit, and a stored bound if that lies outside the window."""
        self._counters.table_probes += 1
        entry = self._table.get(position.key())
        if entry is None:
            return None, None
        self._counters.table_hits += 1
        stored_depth, lower, upper, move = entry
        same_tree = stored_depth == depth and not position.history_matters()
        if ply > 0 and (same_tree or (self._selective and stored_depth >= depth)):
            lower, upper = self._moved_away(lower, ply), self._moved_away(upper, ply)
            if lower >= beta:
                return move, lower
            if upper <= alpha:
                return move, upper
        return move, None

    def _remember(self, position: Position, depth: int, ply: int, best: Variation, alpha: int, beta: int) -> None:
        if (len(self._table) >= self._capacity and ply > 2) or (ply == 0 and self._excluded):
            return
        value = self._moved_away(best.value, -ply)
        lower = value if best.value > alpha else -INFINITY
        upper = value if best.value < beta else INFINITY
        if not self._selective and position.history_matters():
            lower, upper = -INFINITY, INFINITY
        self._table[position.key()] = depth, lower, upper, best.moves[0]

    def _moved_away(self, value: int, plies: int) -> int:
        """The table counts a mate's distance from its position, and the search counts it from the root."""
        if WON <= abs(value) < INFINITY and self._root.game.max_margin is None:
            return value - plies if value > 0 else value + plies
        return value
