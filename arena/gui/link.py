"""A page's line to its worker process, which is a `LatestWorker`."""

from collections.abc import Callable
from itertools import count
from typing import Any

from PySide6.QtCore import QObject

from arena.gui.background import Dispatcher
from arena.workers.wire import Preparing, Refused, Rest, Stop, Ticketed, WorkerLost
from arena.workers.worker import Worker

Listener = Callable[[Any], object]


class Link(Dispatcher):
    """A request ends those before it. The process starts with the first one, and again if it dies."""

    def __init__(self, parent: QObject, module: str, answers: Any, *, hears_earlier: bool = False) -> None:
        """With `hears_earlier`, an answer that was on its way still arrives, though never after a later one."""
        super().__init__(parent)
        self.worker: Worker | None = None
        self._module, self._answers, self._hears_earlier = module, answers, hears_earlier
        self._tickets = count(1)
        self._listeners: dict[int, Listener] = {}
        self._waiting: Ticketed | None = None
        """The latest request, while it may stand behind another in the process."""

    def ask(self, request: Callable[[int], Ticketed], listener: Listener) -> None:
        """`request` makes one with the given ticket. The listener hears `Refused` if there can be no answer."""
        if not self._hears_earlier:
            self._listeners.clear()
        self._listeners[ticket := next(self._tickets)] = listener
        message = request(ticket)
        self._waiting = message if self.worker else None
        self._send(message)

    def stop(self) -> None:
        """The work ends early, and still reports what it has."""
        if self.worker:
            self.worker.send(Stop())

    def rest(self) -> None:
        self._listeners.clear()
        self._waiting = None
        if self.worker:
            self.worker.send(Rest(next(self._tickets)))

    def shut_down(self) -> None:
        worker, self.worker = self.worker, None
        self._listeners.clear()
        if worker:
            worker.join()

    def unpack(self, answer: Any) -> object:
        """What the listener gets. This runs on the reading thread, so it may take long."""
        return answer

    def _send(self, request: Ticketed) -> None:
        self.worker = self.worker or Worker(self._receive, self._module, self._answers)
        self.worker.send(request)

    def _receive(self, worker: Worker, answer: Ticketed | WorkerLost) -> None:
        if isinstance(answer, WorkerLost):
            self.post(lambda: self._lose(worker, answer.cause))
        elif isinstance(answer, Preparing) or answer.ticket in self._listeners:
            unpacked = self.unpack(answer)
            self.post(lambda: self._hear(worker, answer, unpacked))

    def _lose(self, worker: Worker, cause: str) -> None:
        if worker is not self.worker:
            return
        request, self.worker, self._waiting = self._waiting, None, None
        if request:  # the work before it may be to blame
            self._send(request)
        elif self._listeners:
            refusal = Refused(max(self._listeners), f"the engine's process has died ({cause})")
            self._hear(None, refusal, self.unpack(refusal))

    def _hear(self, worker: Worker | None, answer: Ticketed, unpacked: object) -> None:
        if worker is not self.worker:
            return
        if self._waiting and self._waiting.ticket == answer.ticket:
            self._waiting = None
        self._listeners = {ticket: each for ticket, each in self._listeners.items() if ticket >= answer.ticket}
        # A compilation that an earlier request began holds up the latest one too.
        ticket = max(self._listeners, default=0) if isinstance(answer, Preparing) else answer.ticket
        is_last_word = isinstance(answer, Refused)  # even if the process now ends
        if listener := self._listeners.pop(ticket, None) if is_last_word else self._listeners.get(ticket):
            listener(unpacked)
