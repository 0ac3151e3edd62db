"""The move that looks best at once."""

from collections.abc import Callable

from engines.evaluation.linear import Evaluator, search_value_of
from engines.game import Game
from engines.position import Move, Position
from engines.score import final_value, score_of
from engines.search.backend import Progress
from players.player import Context, Info, Player
from players.specs.evaluators import GREEDY_EVALUATION_OPTION, evaluation_in, resolve_evaluator
from players.specs.spec import Kind


class Greedy(Player):
    """Looks one ply ahead, by default at discs or material alone, and draws lots among equal moves."""

    def __init__(self, evaluator: Evaluator | str | None = None) -> None:
        self._evaluator = evaluator
        self._evaluate: Callable[[Position], int] | None = None

    def prepare(self, game: Game, progress: Progress | None = None) -> None:
        self._evaluate = search_value_of(resolve_evaluator(self._evaluator or game.greedy_evaluation, game))

    def choose(self, position: Position, context: Context) -> Move:
        if self._evaluate is None:
            self.prepare(position.game)
        values: dict[Move, int] = {}
        for move in position.legal_moves():
            values[move] = -self._value(position.play(move))
            if context.should_stop():
                break
        best = max(values.values())
        move = context.rng.choice([move for move, value in values.items() if value == best])
        context.report(Info(depth=1, nodes=len(values), score=score_of(best, position, 1), pv=(move,)))
        return move

    def _value(self, position: Position) -> int:
        assert self._evaluate
        outcome = position.outcome()
        return final_value(position, outcome, 1) if outcome else self._evaluate(position)


KIND = Kind(
    "greedy",
    "Greedy",
    "Takes the most it can now, and looks no further.",
    lambda spec, game, rules, engine_cache: Greedy(evaluation_in(spec, game)),
    (GREEDY_EVALUATION_OPTION,),
    time_use=0.0,
)
