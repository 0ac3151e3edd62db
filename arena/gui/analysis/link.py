"""The window's end of an analysis process."""

import itertools
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject

from arena.gui.background import Courier
from arena.match.messages import Preparing, WorkerLost
from arena.match.worker import Worker
from arena.review import messages


class EngineLink(Courier):
    """Only the latest request is answered. The process starts with the first one, and again if it dies."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker: Worker | None = None
        self._tickets = itertools.count(1)
        self._ticket = 0
        self._on_answer: Callable[[messages.Answer], object] | None = None

    def ask(self, request: Callable[[int], messages.Request], on_answer: Callable[[messages.Answer], object]) -> None:
        """`request` is given its ticket."""
        if self.worker is None:
            self.worker = Worker(
                lambda worker, answer: self.post(partial(self._hear, worker, answer)),
                "arena.review.process",
                messages.Answer,
            )
        self._ticket, self._on_answer = next(self._tickets), on_answer
        self.worker.send(request(self._ticket))

    def rest(self) -> None:
        if self.worker and self._on_answer:
            self.worker.send(messages.Rest(0))
        self._on_answer = None

    def close(self) -> None:
        worker, self.worker, self._on_answer = self.worker, None, None
        if worker:
            worker.join()

    def _hear(self, worker: Worker, answer: messages.Answer) -> None:
        if worker is not self.worker:
            return
        if isinstance(answer, WorkerLost):
            self.worker = None
            answer = messages.Refused(self._ticket, f"the engine's process has died ({answer.cause})")
        # A compilation that an earlier request began holds up the latest one too.
        if self._on_answer and (answer.ticket == self._ticket or isinstance(answer, Preparing)):
            self._on_answer(answer)
