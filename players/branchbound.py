"""Branch-and-bound minimax: the step from MinMax to AlphaBeta. A node knows one bound, its parent's best so far."""

from engines.position import Position
from engines.score import INFINITY, final_value
from engines.search.backend import Variation, depth_after
from players.minmax import MinMax, MinMaxSearch
from players.specs.evaluators import EVALUATION_OPTION, evaluation_in
from players.specs.spec import Kind


class BranchAndBoundSearch(MinMaxSearch):
    """MinMax's search, which leaves a position as soon as the move that led to it is refuted."""

    def best_line(self, position: Position, depth: int, ply: int = 0, bound: int = INFINITY) -> Variation:
        """Minimax's value if that is below `bound`. Otherwise some value that reaches it."""
        self._count_node()
        if outcome := position.outcome():
            return Variation(final_value(position, outcome, ply), ())
        if depth == 0:
            return Variation(self._evaluate(position), ())

        best = Variation(-INFINITY, ())
        for move in position.legal_moves():
            reply = self.best_line(position.play(move), depth_after(depth, move), ply + 1, -best.value)
            if -reply.value > best.value:
                best = Variation(-reply.value, (move, *reply.moves))
            if best.value >= bound:  # the parent has as good a move already
                break
        return best


class BranchAndBound(MinMax):
    """Plays MinMax's move, from fewer nodes."""

    _search_class = BranchAndBoundSearch


KIND = Kind(
    "branchbound",
    "Branch and bound",
    "MinMax that leaves a position once the move before it is refuted.",
    lambda spec, game, rules, engine_cache: BranchAndBound(evaluation_in(spec, game)),
    (EVALUATION_OPTION,),
    time_use=0.5,
)
