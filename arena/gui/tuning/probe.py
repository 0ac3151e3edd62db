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

    def ask(self, request: Callable[[int], lens.Request], listener: Listener) -> None:
        """`request` makes one with the given ticket."""
        if self._worker is None:
            self._worker = Worker(
                lambda worker, answer: self.post(lambda: self._hear(worker, answer)), lens.MODULE, lens.Answer
            )
        self._listeners[ticket := next(self._tickets)] = listener
        self._worker.send(request(ticket))

    def rest(self) -> None:
        self._listeners.clear()
        if self._worker:
            self._worker.send(lens.Rest(next(self._tickets)))

    def shut_down(self) -> None:
        worker, self._worker = self._worker, None
        self._listeners.clear()
        if worker:
            worker.join()

    def _hear(self, worker: Worker, answer: lens.Answer) -> None:
        if worker is not self._worker:
            return
        if isinstance(answer, WorkerLost):
            self._worker = None
            answer = lens.Refused(max(self._listeners, default=0), f"the search stopped: {answer.cause}")
        self._listeners = {ticket: each for ticket, each in self._listeners.items() if ticket >= answer.ticket}
        if listener := self._listeners.get(answer.ticket):
            listener(answer)
