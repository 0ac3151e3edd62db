"""What a worker process and its owner say to each other, and how it crosses the pipe."""

from collections.abc import Iterator
from typing import IO, Any

import msgspec

from arena.match.record import GameRecord, MoveRecord
from arena.match.setup import GameSetup
from engines.game import Move, Side
from players.player import Info
from players.spec import PlayerSpec
from players.venue import HouseRules


class Message(msgspec.Struct, tag=True, frozen=True):
    pass


class Ticketed(Message, frozen=True):
    ticket: int
    """Chosen by the owner for each piece of work. It ties every later message to that work."""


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


class Preparing(Ticketed, frozen=True):
    player: str
    share: float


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


class WorkerLost(Message, frozen=True):
    """Made on the owner's side when the worker has died. Its unfinished work is nobody's loss."""

    cause: str


Report = Preparing | GameBegan | TurnBegan | Thinking | Moved | GameEnded | TriedOut | Advice | WorkerLost


def frame(message: Message) -> bytes:
    body = msgspec.msgpack.encode(message)
    return len(body).to_bytes(4, "little") + body


def read_frames(pipe: IO[bytes], expected: Any) -> Iterator[Any]:
    """Messages until the pipe closes. One that is cut short was never sent."""
    decoder = msgspec.msgpack.Decoder(expected)
    while len(header := pipe.read(4)) == 4:
        size = int.from_bytes(header, "little")
        body = pipe.read(size)
        if len(body) < size:
            return
        yield decoder.decode(body)
