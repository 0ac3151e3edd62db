"""A person: an ordinary player whose moves arrive from another thread."""

import queue

from engines.position import Move, Position
from players.player import Context, Fault, Forfeit, Player
from players.specs.spec import Kind

_STOP_CHECK_SECONDS = 0.05


class Human(Player):
    """A person, whose moves the window hands in."""

    def __init__(self) -> None:
        self._moves: queue.SimpleQueue[Move] = queue.SimpleQueue()

    def submit(self, move: Move) -> None:
        """Hand in the next move, from any thread. It may come before it is asked for."""
        self._moves.put(move)

    def choose(self, position: Position, context: Context) -> Move:
        # A person is held to the clock alone, not to one move's share of it.
        while context.seconds_to_flag() != 0 and not context.stop.is_set():
            try:
                return self._moves.get(timeout=_STOP_CHECK_SECONDS)
            except queue.Empty:
                continue
        raise Forfeit(Fault.TIMEOUT, "the time ran out")


KIND = Kind("human", "Human", "You, at the board.", lambda spec, game, rules, engine_cache: Human(), is_human=True)
