"""How long a deepening search thinks on a clock: briefly over a clear move, and longer over a doubtful one."""

from dataclasses import replace

from engines.position import Move, Position
from engines.search.backend import Allowance
from players.search.context import Context

_SHARE_AFTER_WHICH_NO_DEPTH_FINISHES = 0.5
_PATIENCE_BY_AGREEING_DEPTHS = (1.9, 1.45, 1.15, 0.95, 0.85, 0.75)
_PATIENCE_PER_LEAD_LOST, _MOST_PATIENCE_FOR_A_FALL = 2.5, 1.6
_MOST_BUDGETS, _MOST_OF_THE_CLOCK = 2.5, 0.25


class TimeManager:
    """Decides how long one move's search may go on.

    A game of known length keeps to its budgets, since the last ones go to solving it.
    """

    def __init__(self, position: Position, context: Context) -> None:
        self._context, self._lead = context, position.game.decisive_lead
        self._is_elastic = context.clock is not None and position.max_moves_left() is None
        self._moves: list[Move] = []
        self._values: list[float] = []

    def allowance(self) -> Allowance:
        context, allowance = self._context, self._context.allowance()
        if not (self._is_elastic and context.clock):
            return allowance
        longest = min(_MOST_BUDGETS * context.budget, _MOST_OF_THE_CLOCK * context.clock.remaining)
        return replace(allowance, deadline=allowance.deadline + max(0.0, longest - context.budget))

    def note_depth(self, best: Move, value: float) -> None:
        self._moves.append(best)
        self._values.append(value)

    def has_thought_enough(self, choices: int) -> bool:
        context = self._context
        if context.analysing or not context.limits.is_timed:
            return False
        seconds = _SHARE_AFTER_WHICH_NO_DEPTH_FINISHES * context.budget * self.patience()
        return choices == 1 or (context.clock is not None and context.elapsed() > seconds)

    def patience(self) -> float:
        """Above 1 while the best move changes or its value falls."""
        if not self._is_elastic:
            return 1.0
        *earlier, best = self._moves[-len(_PATIENCE_BY_AGREEING_DEPTHS) :]
        agreeing = next((count for count, move in enumerate(reversed(earlier)) if move != best), len(earlier))
        fall = (max(self._values[-4:]) - self._values[-1]) / self._lead
        return _PATIENCE_BY_AGREEING_DEPTHS[agreeing] * min(
            _MOST_PATIENCE_FOR_A_FALL, 1 + _PATIENCE_PER_LEAD_LOST * fall
        )
