"""The conditions under which players are started and judged."""

from dataclasses import dataclass
from typing import Protocol, Self

from engines.errors import InputError


@dataclass(frozen=True, slots=True)
class HouseRules:
    time_margin: float = 0.05
    """Seconds by which an answer may be late, for the delays of pipes and of a busy machine."""
    move_ceiling: float = 30.0
    """Seconds after which a bot or engine without a clock, under a depth or node limit, loses on time."""
    startup_time: float = 20.0
    """Seconds in which a bot must import, or an engine finish its handshake."""
    memory: int = 1024
    """Megabytes for a bot or engine, with its children."""
    allow_proposed: bool = False
    """Whether a bot that overruns plays its last proposed move, instead of forfeiting."""
    sandbox: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.time_margin <= 3600:
            raise InputError(f"time-margin must be from 0 to 3600 seconds, not {self.time_margin}")
        for name, value in (
            ("move-ceiling", self.move_ceiling),
            ("startup-time", self.startup_time),
            ("memory", self.memory),
        ):
            if not 0 < value <= 1_000_000:
                raise InputError(f"{name} must be above 0 and at most 1,000,000, not {value}")


class Closeable(Protocol):
    def close(self) -> None: ...


class EngineCache:
    """Keeps the engines of one worker running from one game to the next. Closing it ends them."""

    def __init__(self) -> None:
        self._idle: list[tuple[str, Closeable]] = []

    def keep(self, key: str, engine: Closeable) -> None:
        self._idle.append((key, engine))

    def take(self, key: str) -> Closeable | None:
        for entry in self._idle:
            if entry[0] == key:
                self._idle.remove(entry)
                return entry[1]
        return None

    def trim(self, keep: int) -> None:
        """End the engines that have been idle longest."""
        while len(self._idle) > keep:
            self._idle.pop(0)[1].close()

    def close(self) -> None:
        self.trim(0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
