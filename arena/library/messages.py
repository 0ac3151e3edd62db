"""What the window and the worker that imports and exports say to each other."""

from arena.library.importing import Imported
from arena.workers.wire import Message


class Import(Message, frozen=True):
    paths: list[str]
    text: str = ""
    """Read if there are no paths."""
    preferred: str | None = None


class Export(Message, frozen=True):
    ids: list[int]
    path: str


class Advanced(Message, frozen=True):
    share: float
    games: int


class ImportEnded(Message, frozen=True):
    result: Imported


class ExportEnded(Message, frozen=True):
    games: int


class Stopped(Message, frozen=True):
    cause: str
    """Empty if it was cancelled."""


Report = Advanced | ImportEnded | ExportEnded | Stopped
