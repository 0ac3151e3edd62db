"""One side's game clock."""

from players.limits import ClockReading, TimeControl


class GameClock:
    def __init__(self, control: TimeControl) -> None:
        self._control = control
        self._remaining = control.base
        self._moves = 0

    def reading(self) -> ClockReading:
        period = self._control.moves
        return ClockReading(self._remaining, period and period - self._moves % period)

    def charge(self, seconds: float) -> None:
        # It may go below zero: the referee's margin is lent once, not given at every move.
        self._remaining += self._control.increment - seconds
        self._moves += 1
        if self._control.moves and self._moves % self._control.moves == 0:
            self._remaining += self._control.base
