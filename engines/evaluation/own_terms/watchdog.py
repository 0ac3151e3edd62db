"""Ends a process in which a user's term never returns, and first says where it was. Nothing gentler can stop one."""

import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from typing import Protocol
from weakref import WeakSet

from engines.evaluation.own_terms.errors import TermError, no_answer

_LOOKS = 10
"""Counting looks, and not seconds, blames no term for the time that a process was suspended."""


class Watched(Protocol):
    """Compiled terms, whose calls are not on Python's stack."""

    def call_under_way(self) -> tuple[int, ...] | None:
        """The term's number and the bitboards. It may be asked on any thread."""

    def hang(self, call: tuple[int, ...], seconds: float) -> TermError: ...


class Watchdog:
    """A thread that looks at the calls of users' terms now and then, and finds one that has not returned."""

    def __init__(self, patience: float = 10.0) -> None:
        self.patience = patience
        """Seconds for one call of a term."""
        self.files: set[str] = set()
        """Those that run in this process."""
        self.links: WeakSet[Watched] = WeakSet()
        self._report: Callable[[TermError], object] | None = None

    def start(self, report: Callable[[TermError], object]) -> None:
        """`report` is called on another thread, and then the process exits with 2."""
        is_started, self._report = self._report is not None, report
        if not is_started:
            threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        looks: dict[object, int] = {}
        while True:
            time.sleep(self.patience / _LOOKS)
            try:
                calls = dict(self._calls())
            except RuntimeError:  # a link was made meanwhile, so all is well
                calls = {}
            looks = {call: looks.get(call, 0) + 1 for call in calls}
            for call, error in calls.items():
                if looks[call] > _LOOKS and self._report:
                    self._report(error(self.patience))
                    os._exit(2)

    def _calls(self) -> Iterator[tuple[object, Callable[[float], TermError]]]:
        """What identifies each call that is under way, and what makes its error."""
        # While Python exits, the main thread has no frame.
        if self.files and (innermost := sys._current_frames().get(threading.main_thread().ident or 0)):
            stack = traceback.walk_stack(innermost)
            if own := [(frame, line) for frame, line in stack if frame.f_code.co_filename in self.files]:
                (frame, line), (outermost, _) = own[0], own[-1]
                yield outermost, lambda seconds: TermError(frame.f_code.co_filename, line, no_answer(seconds))
        for link in self.links:
            if call := link.call_under_way():
                yield (id(link), call), partial(link.hang, call)


WATCHDOG = Watchdog()
