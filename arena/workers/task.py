"""A task is long work: a request, reports of progress, a stop, and then a result or an error."""

import threading
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Generic, TypeVar, cast

import msgspec

from engines.errors import Failure, Stopped
from engines.search.backend import Progress, StopFlag

REPORT_SECONDS = 0.1
"""Between reports of which only the latest matters."""

Result = TypeVar("Result")
Value = TypeVar("Value")


class UnexpectedError(Failure):
    """A task has raised an exception that nothing handles."""


class Message(msgspec.Struct, tag=True, frozen=True):
    """A task's report or result, or a command to it. Any other value that msgspec can encode serves too."""


class Stop(Message, frozen=True):
    """The command to end early: with what has been found, or else by raising Stopped."""


class Status(Message, frozen=True):
    """A report of what a task is doing."""

    text: str
    share: float | None = None
    """Of the present stage, from 0 to 1."""


class Preparing(Message, frozen=True):
    """A report of how far the compilation of a search has come."""

    player: str
    share: float


class Task(Message, Generic[Result], frozen=True):
    """A request for long work. Its fields travel to the process that calls `run`."""

    is_concurrent: ClassVar[bool] = False
    """Whether a worker runs it at once, on a second thread. Other tasks take turns on the main thread."""
    least_seconds: ClassVar[float] = 0.0
    """For how long a worker lets it run before a stop takes effect."""
    grace_seconds: ClassVar[float] = 1.0
    """How long it may take to stop when its worker is closed, after which the process just exits."""

    def run(self, context: "TaskContext") -> Result:
        """Raises Stopped, InputError or Failure."""
        raise NotImplementedError


class Resources:
    """What a process keeps from one task to the next, such as a running engine: one value of each kind."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[Hashable, object]] = {}

    def get(self, kind: str, key: Hashable, make: Callable[[], Value]) -> Value:
        """The value that was made for this key. One for another key is closed first."""
        if kind not in self._kept or self._kept[kind][0] != key:
            self._close(kind)
            self._kept[kind] = key, make()
        return cast(Value, self._kept[kind][1])

    def close(self) -> None:
        for kind in list(self._kept):
            self._close(kind)

    def _close(self, kind: str) -> None:
        _, value = self._kept.pop(kind, (None, None))
        if hasattr(value, "close"):
            value.close()


class Release(Task[None], frozen=True):
    """Has a worker let go of its resources."""

    def run(self, context: "TaskContext") -> None:
        context.resources.close()


class TaskContext:
    """A running task's side of the exchange with its owner. By default, nobody listens."""

    def __init__(
        self,
        report: Callable[[Any], None] = lambda value: None,
        update: Callable[[Any], None] | None = None,
        resources: Resources | None = None,
    ) -> None:
        self.report = report
        """Sends a value, in order. An exception ends the task for its owner, although `run` may never return."""
        self.update = update or report
        """Like `report`, for a value that the next one makes obsolete, so that it may be dropped."""
        self.resources = resources or Resources()
        self.stop = StopFlag()
        self.is_preparing = False
        self._lock = threading.RLock()
        self._unheard: list[Message] = []
        self._handle: Callable[[Message], object] = self._unheard.append
        self._reported = 0.0

    def check(self) -> None:
        if self.stop.is_set():
            raise Stopped

    def advance(self, text: str, share: float | None = None) -> None:
        """Report a step of the work, between which it can stop. Raises Stopped."""
        self.update(Status(text, share))
        self.check()

    def track(self, text: str, items: Iterable[Value], total: int) -> Iterator[Value]:
        """The items, each of which is a step."""
        self.advance(text, 0.0)
        for done, item in enumerate(items, 1):
            yield item
            self.advance(text, done / total)

    def is_report_due(self) -> bool:
        """For a report that is costly to make: true for the first, and then about ten times a second."""
        if is_due := time.monotonic() > self._reported + REPORT_SECONDS:
            self._reported = time.monotonic()
        return is_due

    @contextmanager
    def preparing(self, player: str = "") -> Iterator[Progress]:
        """Around a compilation or the start of an engine, which cannot see the stop flag."""
        self.is_preparing = True
        try:
            yield lambda share: self.report(Preparing(player, share))
        finally:
            self.is_preparing = False

    @contextmanager
    def obeying(self, handle: Callable[[Message], object]) -> Iterator[None]:
        """Meanwhile `handle` gets the owner's commands, on another thread, and first those that came earlier."""
        with self._lock:
            self._handle = handle
            while self._unheard:
                handle(self._unheard.pop(0))
        try:
            yield
        finally:
            self._handle = self._unheard.append

    def receive(self, command: Message) -> None:
        """For the owner, from any thread."""
        with self._lock:
            if isinstance(command, Stop):
                self.stop.set()
            self._handle(command)
