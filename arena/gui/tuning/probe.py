"""The window's end of the process that searches for the Tuning page."""

from collections.abc import Callable
from itertools import count

from PySide6.QtCore import QObject

from arena.gui.background import Courier
from arena.match.messages import WorkerLost
from arena.match.worker import Worker
from arena.tuning import lens

Listener = Callable[[lens.Answer], object]


class Probe(Courier):
    """A request cancels those before it, but an answer that was on its way still arrives, and always in order."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._worker: Worker | None = None
        self._tickets = count(1)
        self._listeners: dict[int, Listener] = {}
        self._may_repeat: lens.Request | None = None
        """The latest request, until it has been sent to a second process."""

    def ask(self, request: Callable[[int], lens.Request], listener: Listener) -> None:
        """`request` makes one with the given ticket."""
        self._listeners[ticket := next(self._tickets)] = listener
        self._may_repeat = request(ticket)
        self._send(self._may_repeat)

    def rest(self) -> None:
        self._listeners.clear()
        self._may_repeat = None
        if self._worker:
            self._worker.send(lens.Rest(next(self._tickets)))

    def shut_down(self) -> None:
        worker, self._worker = self._worker, None
        self._listeners.clear()
        if worker:
            worker.join()

    def _send(self, request: lens.Request) -> None:
        if self._worker is None:
            self._worker = Worker(
                lambda worker, answer: self.post(lambda: self._hear(worker, answer)), lens.MODULE, lens.Answer
            )
        self._worker.send(request)

    def _hear(self, worker: Worker, answer: lens.Answer) -> None:
        if worker is not self._worker:
            return
        if isinstance(answer, WorkerLost):
            request, self._worker, self._may_repeat = self._may_repeat, None, None
            if request and request.ticket in self._listeners:
                self._send(request)
                return
            answer = lens.Refused(max(self._listeners, default=0), f"the search stopped: {answer.cause}")
        self._listeners = {ticket: each for ticket, each in self._listeners.items() if ticket >= answer.ticket}
        if listener := self._listeners.get(answer.ticket):
            listener(answer)
        if isinstance(answer, lens.Refused):  # its last word, even if the process now ends
            self._listeners.pop(answer.ticket, None)
