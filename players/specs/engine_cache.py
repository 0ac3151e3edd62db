"""Child processes that wait for their next game."""

from typing import Protocol, Self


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
