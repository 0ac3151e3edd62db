"""Work off the window's thread, with its result delivered back on it."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from engines.errors import Failure, InputError

if TYPE_CHECKING:
    from arena.storage.store import Store

Result = TypeVar("Result")


class Dispatcher(QObject):
    """Runs functions on its owner's thread, whichever thread posts them."""

    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def post(self, action: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # the window has closed
            self._posted.emit(action)

    def shut_down(self) -> None:
        """Wait for its thread or process to end, and deliver no more."""

    def _deliver(self, action: Callable[[], object]) -> None:
        action()


class BackgroundCall(Dispatcher):
    """One kind of background work. Only the latest request is answered."""

    def __init__(
        self,
        parent: QObject,
        on_error: Callable[[str], object],
        on_refusal: Callable[[InputError], object] | None = None,
    ) -> None:
        """A form gives `on_refusal`, which gets an InputError whole, with its key, in place of `on_error`."""
        super().__init__(parent)
        self._on_error, self._on_refusal = on_error, on_refusal
        self._latest: object = None
        self._next: Callable[[], object] | None = None
        self._thread: threading.Thread | None = None

    @property
    def is_pending(self) -> bool:
        return self._latest is not None

    def start(self, work: Callable[[], Result], on_done: Callable[[Result], object]) -> None:
        request = self._latest = object()

        def answer(action: Callable[[], object]) -> None:
            if request is self._latest:
                self._latest = None
                action()
                if self._next:
                    self.when_idle(self._next)

        def run() -> None:
            try:
                result = work()
            except Exception as error:
                self.post(partial(answer, self._report(error)))
            else:
                self.post(lambda: answer(lambda: on_done(result)))

        self._thread = threading.Thread(target=run, daemon=True)
        self._thread.start()

    def with_store(self, work: Callable[["Store"], Result], on_done: Callable[[Result], object]) -> None:
        def run() -> Result:
            from arena.storage.store import Store  # the first page opens without it

            with Store() as store:
                return work(store)

        self.start(run, on_done)

    def when_idle(self, action: Callable[[], object]) -> None:
        """At once, or else after the pending answer, which frequent new requests would put off for ever."""
        self._next = action if self.is_pending else None
        if not self.is_pending:
            action()

    def cancel(self) -> None:
        self._latest = self._next = None

    def shut_down(self) -> None:
        self.cancel()
        if self._thread:
            self._thread.join()

    def _report(self, error: Exception) -> Callable[[], object]:
        if self._on_refusal and isinstance(error, InputError):
            return partial(self._on_refusal, error)
        if isinstance(error, InputError | Failure):
            return partial(self._on_error, str(error))
        logging.getLogger(__name__).error("background work failed", exc_info=error)
        return partial(self._on_error, f"unexpected {type(error).__name__}: {error}")


def shut_down_children(owner: QObject) -> None:
    for each in owner.findChildren(Dispatcher):
        each.shut_down()
