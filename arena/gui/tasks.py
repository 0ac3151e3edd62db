"""Runs a page's tasks in a worker process, and delivers what they report on the window's thread."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal

from arena.gui.background import Dispatcher
from arena.workers.task import Preparing, Release, Stop, Task
from arena.workers.wire import Packet
from arena.workers.worker import Worker, WorkerLost

Listener = Callable[[Any], object]
"""Hears a task's reports, and last its result, Stopped, or a Failure."""


class TaskRunner(Dispatcher):
    """The window's adapter for tasks."""

    busy_changed = Signal(bool)

    def __init__(
        self,
        parent: QObject,
        *,
        hears_replaced: bool = False,
        keeps_process: bool = True,
        unpack: Callable[[Any], object] = lambda value: value,
    ) -> None:
        """With `hears_replaced`, what a replaced task has found still arrives. Without `keeps_process`, the process
        ends whenever it is idle. `unpack` converts each value on the reading thread, so it may take long.
        """
        super().__init__(parent)
        self.worker = Worker(self._receive)
        self._hears_replaced, self._keeps_process, self._unpack = hears_replaced, keeps_process, unpack
        self._listeners: dict[int, Listener] = {}
        self._replaced: set[int] = set()
        self._unheard: tuple[int, Task[Any]] | None = None
        """The latest task, while it may be waiting behind another in the process."""

    @property
    def is_busy(self) -> bool:
        return bool(self._listeners.keys() - self._replaced)

    def start(self, task: Task[Any], listener: Listener) -> None:
        """In place of the tasks before it, which are stopped."""
        self.stop()
        self._listeners = self._listeners if self._hears_replaced else {}
        self._replaced = set(self._listeners)
        had_process, ticket = self.worker.pid is not None, self.add(task, listener)
        self._unheard = (ticket, task) if had_process else None

    def add(self, task: Task[Any], listener: Listener) -> int:
        """After the tasks before it. Returns its ticket."""
        self._listeners[ticket := self.worker.start(task)] = listener
        self.busy_changed.emit(True)
        return ticket

    def stop(self) -> None:
        """The tasks end early, and still report what they have."""
        for ticket in self._listeners.keys() - self._replaced:
            self.worker.send(ticket, Stop())

    def drop(self, ticket: int) -> None:
        """Stop a task, and hear no more of it."""
        if self._listeners.pop(ticket, None):
            self.worker.send(ticket, Stop())
            self._note_end()

    def cancel(self) -> None:
        """Drop every task, and let the worker close what it keeps between them."""
        for ticket in list(self._listeners):
            self.drop(ticket)
        if self.worker.pid:
            self.worker.start(Release())

    def shut_down(self) -> None:
        self._listeners.clear()
        self.worker.join()

    def _receive(self, packet: Packet) -> None:
        value = self._unpack(packet.value)
        self.post(lambda: self._hear(packet.ticket, value, packet.is_last))

    def _hear(self, ticket: int, value: object, is_last: bool) -> None:
        if isinstance(value, Preparing):  # a compilation that an earlier task began holds up the latest one too
            ticket = max(self._listeners, default=0)
        listener = self._listeners.pop(ticket, None) if is_last else self._listeners.get(ticket)
        if listener is None or (ticket in self._replaced and isinstance(value, Exception)):
            return
        if self._unheard and self._unheard[0] == ticket:
            task, self._unheard = self._unheard[1], None
            if isinstance(value, WorkerLost):  # the task before it may be to blame
                self.add(task, listener)
                return
        if is_last:
            self._note_end()
        listener(WorkerLost(f"the worker process has died ({value})") if isinstance(value, WorkerLost) else value)

    def _note_end(self) -> None:
        if not self.is_busy:
            if not self._keeps_process:
                self.worker.close()
            self.busy_changed.emit(False)
