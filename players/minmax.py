"""Minimax: every line, to a fixed depth."""

from collections.abc import Callable
from contextlib import suppress

from engines.evaluation.linear import Evaluator, search_value_of
from engines.game import Game
from engines.position import Move, Position
from engines.score import INFINITY, final_value, score_of
from engines.search.backend import Allowance, Counters, Progress, Variation, depth_after
from players.player import Context, Info, Player
from players.search.limits import LimitReached
from players.specs.evaluators import EVALUATION_OPTION, evaluation_in, resolve_evaluator
from players.specs.spec import Kind

DEFAULT_DEPTH = 3

Evaluate = Callable[[Position], int]
"""Gives the search value of a position, for its mover."""


class MinMaxSearch:
    """One move's search: the algorithm, and a count of its work."""

    def __init__(self, evaluate: Evaluate, allowance: Allowance) -> None:
        self._evaluate = evaluate
        self._allowance = allowance
        self.counts = Counters()

    def best_line(self, position: Position, depth: int, ply: int = 0) -> Variation:
        """In negamax form: a move is worth to me the opposite of what it leaves to my opponent."""
        self._count_node()
        if outcome := position.outcome():
            return Variation(final_value(position, outcome, ply), ())
        if depth == 0:
            return Variation(self._evaluate(position), ())

        best = Variation(-INFINITY, ())
        for move in position.legal_moves():
            reply = self.best_line(position.play(move), depth_after(depth, move), ply + 1)
            if -reply.value > best.value:
                best = Variation(-reply.value, (move, *reply.moves))
        return best

    def _count_node(self) -> None:
        if self._allowance.is_spent(self.counts.nodes):
            raise LimitReached
        self.counts.nodes += 1


class MinMax(Player):
    """Searches to `depth`, or else to the depth of its limits, or else to 3."""

    _search_class = MinMaxSearch

    def __init__(self, evaluator: Evaluator | str | None = None, *, depth: int | None = None) -> None:
        self._evaluator = evaluator
        self._depth = depth
        self._evaluate: Evaluate | None = None

    def prepare(self, game: Game, progress: Progress | None = None) -> None:
        self._evaluate = search_value_of(resolve_evaluator(self._evaluator or game.default_evaluation, game))

    def choose(self, position: Position, context: Context) -> Move:
        if self._evaluate is None:
            self.prepare(position.game)
        assert self._evaluate
        return best_move(self._search_class(self._evaluate, context.allowance()), position, context, self._depth)


def best_move(search: MinMaxSearch, position: Position, context: Context, depth: int | None = None) -> Move:
    """If the search may be cut short, the shallower ones come first, so that there is always an answer."""
    full_depth = depth or context.limits.depth or DEFAULT_DEPTH
    may_be_cut = context.limits.is_timed or context.limits.nodes is not None
    move = position.ordered_moves()[0]
    with suppress(LimitReached):
        for reach in range(1 if may_be_cut else full_depth, full_depth + 1):
            line = search.best_line(position, reach)
            move = line.moves[0]
            context.propose(move)
            context.report(Info(reach, search.counts.nodes, score_of(line.value, position, reach), line.moves))
    return move


KIND = Kind(
    "minmax",
    "MinMax",
    "Tries every line to a fixed depth.",
    lambda spec, game, rules, engine_cache: MinMax(evaluation_in(spec, game)),
    (EVALUATION_OPTION,),
    time_use=0.6,
)
