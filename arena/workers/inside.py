"""A worker's own end of its pipes."""

import os
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import IO, NoReturn

from arena.workers.timing import defer_full_collections, keep_numpy_on_one_thread
from arena.workers.wire import Message, frame
from engines.process.tree import clean_up_after

_HOLD_SECONDS = 0.1


def take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Set this process up as a worker. Returns the pipes of its commands and its reports."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the owner's to handle
    # Private copies of the pipes, so that no stray print or read can corrupt them.
    commands, reports = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    defer_full_collections()
    keep_numpy_on_one_thread()
    return commands, reports


class Outbox:
    """Sends reports in order. Those that are held go about ten times a second, and only the latest."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = pipe
        self._changed = threading.Condition()
        self._held: Message | None = None
        threading.Thread(target=self._send_held, daemon=True).start()

    def send(self, report: Message) -> None:
        with self._changed, suppress(OSError):  # the owner has gone, and the closed input ends this process
            self._held = None
            self._pipe.write(frame(report))
            self._pipe.flush()

    def hold(self, report: Message) -> None:
        with self._changed:
            self._held = report
            self._changed.notify()

    def _send_held(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._held)
            time.sleep(_HOLD_SECONDS)
            with self._changed:
                if self._held:
                    self.send(self._held)


def leave(status: int = 0) -> NoReturn:
    """From any thread. The interpreter's own exit would wait for the one that is blocked in a read."""
    with suppress(OSError):
        sys.stderr.flush()
    os._exit(status)


def leave_after(grace_seconds: float) -> NoReturn:
    """For work that was told to end and may not, such as a compilation. Its children go too."""
    time.sleep(grace_seconds)
    clean_up_after(os.getpid(), 0.0)
    leave()
