"""How other threads watch and steer a game in progress."""

import threading
from collections.abc import Sequence

from arena.match.record import MoveRecord
from engines.position import Outcome, Side
from engines.search.backend import StopFlag
from players.human import Human
from players.player import Info


class Cancelled(Exception):
    """The game was called off. Nobody has lost it, and it has no record."""


class Observer:
    """Hears of a game as it goes, on the referee's thread. What it does in `thinking` is on the mover's clock."""

    def preparing(self, side: Side, share: float) -> None: ...

    def turn_began(self, side: Side) -> None: ...

    def thinking(self, search: Sequence[Info]) -> None: ...

    def moved(self, ply: MoveRecord) -> None: ...


class Control:
    """For one game. Every method may be called from any thread."""

    def __init__(self) -> None:
        self.stop = StopFlag()
        self.verdict: Outcome | None = None
        """How the players have ended the game, if they have."""
        self.humans = {side: Human() for side in Side}
        """They exist before the game does, so that no early move is lost."""
        self._going = threading.Event()
        self._going.set()

    def cancel(self) -> None:
        self.stop.set()
        self._going.set()

    def resign(self, side: Side) -> None:
        self.verdict = Outcome(side.other, "resignation")
        self.cancel()

    def agree_draw(self) -> None:
        self.verdict = Outcome(None, "agreement")
        self.cancel()

    def set_paused(self, paused: bool) -> None:
        """A pause begins when the move in hand has been played, and is on nobody's clock."""
        if paused and not self.stop.is_set():
            self._going.clear()
        else:
            self._going.set()

    def wait_while_paused(self) -> None:
        self._going.wait()
