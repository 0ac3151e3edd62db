"""Minimax: every line, to a fixed depth."""

from collections.abc import Callable

from engines.evaluation.linear import Evaluator, search_value_of
from engines.game import Game
from engines.position import Move, Position
from engines.score import INFINITY, final_value, score_of
from engines.search.backend import Allowance, Progress, Variation, depth_after
from players.player import Context, Info, Player
from players.search.limits import LimitReached
from players.specs.evaluators import EVALUATION_OPTION, evaluation_in, resolve_evaluator
from players.specs.spec import Kind

DEFAULT_DEPTH = 3


class MinMaxSearch:
    def __init__(self, evaluate: Callable[[Position], int], allowance: Allowance) -> None:
        self._evaluate = evaluate
        self._allowance = allowance
        self.nodes = 0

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
        if self._allowance.is_spent(self.nodes):
            raise LimitReached
        self.nodes += 1


class MinMax(Player):
    """Searches to `depth`, or else to the depth of its limits, or else to 3."""

    def __init__(self, evaluator: Evaluator | str | None = None, *, depth: int | None = None) -> None:
        self._evaluator = evaluator
        self._depth = depth
        self._evaluate: Callable[[Position], int] | None = None

    def prepare(self, game: Game, progress: Progress | None = None) -> None:
        self._evaluate = search_value_of(resolve_evaluator(self._evaluator or game.default_evaluation, game))

    def choose(self, position: Position, context: Context) -> Move:
        if self._evaluate is None:
            self.prepare(position.game)
        assert self._evaluate
        search = self._new_search(self._evaluate, context.allowance())
        full_depth = self._depth or context.limits.depth or DEFAULT_DEPTH
        # If the search may be cut short, the shallower ones come first, so that there is always an answer.
        may_be_cut = context.limits.is_timed or context.limits.nodes is not None
        move = position.ordered_moves()[0]
        for depth in range(1 if may_be_cut else full_depth, full_depth + 1):
            try:
                line = search.best_line(position, depth)
            except LimitReached:
                break
            move = line.moves[0]
            context.propose(move)
            context.report(Info(depth, search.nodes, score_of(line.value, position, depth), line.moves))
        return move

    def _new_search(self, evaluate: Callable[[Position], int], allowance: Allowance) -> MinMaxSearch:
        return MinMaxSearch(evaluate, allowance)


KIND = Kind(
    "minmax",
    "MinMax",
    "Tries every line to a fixed depth.",
    lambda spec, game, rules, engine_cache: MinMax(evaluation_in(spec, game)),
    (EVALUATION_OPTION,),
    time_use=0.6,
)
