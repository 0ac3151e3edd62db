"""The workers of a running event, and the work that each has in hand."""

import itertools
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from arena.match.messages import Command, PlayGame, Report, SetPaused, TryOut
from arena.storage.rows import Pairing
from arena.workers.wire import Ticketed


class Station(Protocol):
    """A place where one game is played at a time: a worker process, or a slot on a cluster."""

    def send(self, command: Command) -> None: ...
    def close(self) -> None: ...
    def join(self) -> None: ...


OnReport = Callable[[Station, Report], None]
OpenStation = Callable[[OnReport], Station]


@dataclass(slots=True)
class Task:
    order: PlayGame | TryOut
    seats: tuple[int, ...]
    """Of `Side.FIRST` and `Side.SECOND`, or of the one player that is tried out."""
    pairing: Pairing | None = None
    has_human: bool = False
    failures: int = 0


class Pool:
    def __init__(
        self, open_station: OpenStation, on_report: OnReport, on_closed: Callable[[int], None], size: int
    ) -> None:
        self._open_station = open_station
        self._on_report = on_report
        self._on_closed = on_closed
        self._numbers: dict[Station, int] = {}
        self.size = size
        self._paused = False
        self._in_hand: dict[Station, deque[Task]] = {}
        self.tickets = itertools.count(1)

    def has_room(self) -> bool:
        return self.busy() < self.size

    def busy(self) -> int:
        return sum(map(bool, self._in_hand.values()))

    def has_human(self) -> bool:
        return any(task.has_human for tasks in self._in_hand.values() for task in tasks)

    def assign(self, tasks: list[Task]) -> None:
        """To one idle station, which is opened if there is none."""
        station = next((station for station, held in self._in_hand.items() if not held), None)
        if station is None:
            station = self._open_station(self._on_report)
            station.send(SetPaused(self._paused))
            self._numbers[station] = len(self._numbers)
        self._in_hand[station] = deque(tasks)
        for task in tasks:
            station.send(task.order)

    def number_of(self, station: Station) -> int:
        return self._numbers[station]

    def current(self, station: Station) -> Task | None:
        held = self._in_hand.get(station)
        return held[0] if held else None

    def finish_current(self, station: Station) -> None:
        self._in_hand[station].popleft()
        self.trim()

    def lose(self, station: Station) -> list[Task]:
        """Forget a dead station, and return what it had in hand."""
        self._retire(station)
        return list(self._in_hand.pop(station, ()))

    def trim(self) -> None:
        """Close idle stations beyond the pool's size."""
        for station in [station for station, held in self._in_hand.items() if not held]:
            if len(self._in_hand) > self.size:
                del self._in_hand[station]
                self._retire(station)

    def set_paused(self, paused: bool) -> None:
        self._paused = paused
        for station in self._in_hand:
            station.send(SetPaused(paused))

    def forward(self, command: Command) -> None:
        """To the station that has the command's ticket in hand."""
        for station, held in self._in_hand.items():
            if isinstance(command, Ticketed) and any(task.order.ticket == command.ticket for task in held):
                station.send(command)

    def close(self) -> None:
        self._in_hand.clear()
        for station in self._numbers:
            station.close()
        for station in self._numbers:
            station.join()

    def _retire(self, station: Station) -> None:
        station.close()
        self._on_closed(self._numbers[station])
