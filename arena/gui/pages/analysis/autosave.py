"""Saves the game on the analysis board soon after each change, and loads games after the saves before them."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from arena.gui.background import Dispatcher
from arena.gui.widgets.parts import timer
from arena.review.study import Study
from arena.storage.store import Store
from engines.errors import Failure, InputError

Result = TypeVar("Result")
_QUIET_MILLISECONDS = 600


class StudyAutosave(Dispatcher):
    """The Analysis page's saves and loads, in order and off the window's thread."""

    saved = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1, "library")
        self._unsaved: Study | None = None
        self._timer = timer(self, self.flush, _QUIET_MILLISECONDS, once=True)

    def save_soon(self, study: Study) -> None:
        if self._unsaved is not study:
            self.flush()
        self._unsaved = study
        self._timer.start()

    def flush(self) -> None:
        self._timer.stop()
        study, self._unsaved = self._unsaved, None
        if study:
            self.run(study.snapshot().save, lambda _: self.saved.emit(), "the game is not saved: ")

    def run(self, work: Callable[[Store], Result], on_done: Callable[[Result], object], excuse: str = "") -> None:
        def in_store() -> None:
            try:
                with Store(create=True) as store:
                    result = work(store)
            except (InputError, Failure) as error:
                message = f"{excuse}{error}"
                self.post(lambda: self.failed.emit(message))
            else:
                self.post(lambda: on_done(result))

        self._thread.submit(in_store).add_done_callback(lambda job: job.result())  # a bug is logged, not swallowed

    def shut_down(self) -> None:
        self.flush()
        self._thread.submit(lambda: None).result()
