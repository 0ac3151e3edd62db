"""How a value crosses the pipe between a worker and its owner: as MessagePack, with the name of its class."""

import pkgutil
from collections.abc import Iterator
from functools import cache
from typing import IO, Any, NamedTuple

import msgspec


class Packet(NamedTuple):
    ticket: int
    """The number of the task that the value is, or belongs to."""
    value: Any
    is_last: bool = False
    """Whether the value ends the task: its result, or an exception."""


def encode(packet: Packet) -> bytes:
    ticket, value, is_last = packet
    name = "" if value is None else f"{type(value).__module__}:{type(value).__qualname__}"
    return msgspec.msgpack.encode((ticket, name, str(value) if isinstance(value, Exception) else value, is_last))


def decode(data: bytes) -> Packet:
    ticket, name, body, is_last = msgspec.msgpack.decode(data, type=tuple[int, str, msgspec.Raw, bool])
    kind = _class_named(name)
    if issubclass(kind, Exception):
        return Packet(ticket, kind(msgspec.msgpack.decode(body)), is_last)
    return Packet(ticket, msgspec.msgpack.decode(body, type=kind), is_last)


def frame(packet: Packet) -> bytes:
    body = encode(packet)
    return len(body).to_bytes(4, "little") + body


def read_packets(pipe: IO[bytes]) -> Iterator[Packet]:
    """Until the pipe closes. One that is cut short was never sent."""
    while len(header := pipe.read(4)) == 4:
        size = int.from_bytes(header, "little")
        body = pipe.read(size)
        if len(body) < size:
            return
        yield decode(body)


@cache
def _class_named(name: str) -> type:
    """A worker so imports only the modules of the tasks that it is given."""
    kind: type = pkgutil.resolve_name(name) if name else type(None)
    return kind
