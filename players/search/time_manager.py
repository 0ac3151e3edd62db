"""How long a deepening search thinks on a clock: briefly over a clear move, and longer over a doubtful one."""

from collections.abc import Mapping
from dataclasses import replace

from engines.position import Move, Position
from engines.search.backend import Allowance
from engines.search.parameters import ClockParameters, declared_in
from players.search.context import Context

_USUAL = {each.name: each.default for each in declared_in(ClockParameters)}
_PATIENCE_BY_AGREEING_DEPTHS = (1.9, 1.45, 1.15, 0.95, 0.85, 0.75)
_MOST_PATIENCE_FOR_A_FALL, _MOST_OF_THE_CLOCK = 1.6, 0.25


class TimeManager:
    """Decides how long one move's search may go on.

    A game of known length keeps to its budgets, since the last ones go to solving it.
    """

    def __init__(self, position: Position, context: Context, parameters: Mapping[str, int] | None = None) -> None:
        self._factors = {name: (parameters or {}).get(name, usual) / 100 for name, usual in _USUAL.items()}
        self._context, self._lead = context, position.game.decisive_lead
        self._is_elastic = context.clock is not None and position.max_moves_left() is None
        self._moves: list[Move] = []
        self._values: list[float] = []

    def allowance(self) -> Allowance:
        context, allowance = self._context, self._context.allowance()
        if not (self._is_elastic and context.clock):
            return allowance
        longest = min(self._factors["clock_longest"] * context.budget, _MOST_OF_THE_CLOCK * context.clock.remaining)
        return replace(allowance, deadline=allowance.deadline + max(0.0, longest - context.budget))

    def note_depth(self, best: Move, value: float) -> None:
        self._moves.append(best)
        self._values.append(value)

    def has_thought_enough(self, choices: int) -> bool:
        context = self._context
        if context.analysing or not context.limits.is_timed:
            return False
        seconds = self._factors["clock_share"] * context.budget * self.patience()
        return choices == 1 or (context.clock is not None and context.elapsed() > seconds)

    def patience(self) -> float:
        """Above 1 while the best move changes or its value falls."""
        if not self._is_elastic:
            return 1.0
        *earlier, best = self._moves[-len(_PATIENCE_BY_AGREEING_DEPTHS) :]
        agreeing = next((count for count, move in enumerate(reversed(earlier)) if move != best), len(earlier))
        fall = (max(self._values[-4:]) - self._values[-1]) / self._lead
        doubt: float = _PATIENCE_BY_AGREEING_DEPTHS[agreeing] ** self._factors["clock_doubt"]
        return doubt * min(_MOST_PATIENCE_FOR_A_FALL, 1 + self._factors["clock_fall"] * fall)
