"""What a worker that plays games and its owner say to each other."""

from arena.match.record import GameRecord, MoveRecord
from arena.match.setup import GameSetup
from arena.workers.wire import Message, Preparing, Ticketed, WorkerLost
from engines.position import Move, Side
from players.player import Info
from players.specs.rules import HouseRules
from players.specs.spec import PlayerSpec

# To the worker. Games and try-outs are done one at a time, in order. The rest acts at once.


class PlayGame(Ticketed, frozen=True):
    setup: GameSetup
    watched: bool = False
    """Only a watched game streams its moves and search."""
    pace: float = 0.0
    """Seconds before each turn of a program in a watched game, on no clock, in which people see the last move."""


class TryOut(Ticketed, frozen=True):
    game: str
    start: str
    """The least usual position from which it will have to play."""
    spec: PlayerSpec
    rules: HouseRules


class HumanMove(Ticketed, frozen=True):
    side: Side
    move: Move


class Resignation(Ticketed, frozen=True):
    side: Side


class DrawAgreed(Ticketed, frozen=True):
    pass


class Consult(Ticketed, frozen=True):
    """Asks our own engine about a position, beside any game."""

    game: str
    start: str
    moves: tuple[Move, ...]


class Cancel(Ticketed, frozen=True):
    pass


class SetPaused(Message, frozen=True):
    paused: bool


Command = PlayGame | TryOut | HumanMove | Resignation | DrawAgreed | Consult | Cancel | SetPaused


# From the worker.


class GameBegan(Ticketed, frozen=True):
    pass


class TurnBegan(Ticketed, frozen=True):
    side: Side


class Thinking(Ticketed, frozen=True):
    search: tuple[Info, ...]
    """All depths so far, so that a dropped message loses nothing."""


class Moved(Ticketed, frozen=True):
    ply: MoveRecord


class GameEnded(Ticketed, frozen=True):
    record: GameRecord


class TriedOut(Ticketed, frozen=True):
    problem: str | None
    """Why the player cannot start: a line, then what it printed."""


class Advice(Ticketed, frozen=True):
    info: Info
    """With a score and a move, unless there is a problem."""
    problem: str | None = None


Report = Preparing | GameBegan | TurnBegan | Thinking | Moved | GameEnded | TriedOut | Advice | WorkerLost
