"""The messages that every kind of worker shares, and how a message crosses the pipe."""

from collections.abc import Iterator
from typing import IO, Any

import msgspec


class Message(msgspec.Struct, tag=True, frozen=True):
    pass


class Ticketed(Message, frozen=True):
    ticket: int
    """Chosen by the owner for each piece of work. It ties every later message to that work."""


class Stop(Message, frozen=True):
    """The work in hand ends early, and still reports what it has."""


class Rest(Ticketed, frozen=True):
    """No answer is wanted any more, so what the work holds can be let go."""


class Preparing(Ticketed, frozen=True):
    player: str
    share: float


class Refused(Ticketed, frozen=True):
    cause: str


class WorkerLost(Message, frozen=True):
    """Made on the owner's side when the worker has died. Its unfinished work is nobody's loss."""

    cause: str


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
