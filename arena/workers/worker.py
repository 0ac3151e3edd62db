"""The owner's end of a worker process."""

import logging
import os
import queue
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from arena.workers.wire import Message, WorkerLost, frame, read_frames
from engines.process.tree import clean_up_after

_EXIT_SECONDS = 3.0
_LAST_WORDS_BYTES = 16_000
_logger = logging.getLogger(__name__)


class Worker:
    """Starts a worker process. `on_report` is called on a thread of its own. No method but `join` blocks."""

    def __init__(self, on_report: Callable[["Worker", Any], None], module: str, reports: Any) -> None:
        """The process runs `module`, and `reports` is the union of the messages that it sends."""
        self._on_report = on_report
        self._module, self._reports = module, reports
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._born = time.time()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-X", "faulthandler", "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._commands: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self._closing = False
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        threading.Thread(target=self._write, daemon=True).start()

    @property
    def pid(self) -> int:
        return self._process.pid

    def send(self, command: Message) -> None:
        self._commands.put(command)

    def close(self) -> None:
        """Tell the worker to abandon its work and exit. It also does so if this process is killed."""
        self._closing = True
        self._commands.put(None)

    def join(self) -> None:
        """Close the worker, and wait until it has gone."""
        self.close()
        self._reader.join(_EXIT_SECONDS)
        self._process.kill()
        self._reader.join()

    def _write(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as pipe:  # the reading thread reports a dead worker
            while (command := self._commands.get()) is not None:
                pipe.write(frame(command))
                pipe.flush()

    def _read(self) -> None:
        assert self._process.stdout
        failure = ""
        with self._process.stdout as pipe, self._errors:
            try:
                for report in read_frames(pipe, self._reports):
                    self._on_report(self, report)
            except Exception as error:
                failure = f"its report could not be handled: {error}"
                _logger.info("a report of %s could not be handled", self._module, exc_info=error)
                self._process.kill()
            status = self._process.wait()
            self._commands.put(None)
            if status or not self._closing:
                clean_up_after(self.pid, self._born)
            said = self._last_words()
            if said or not self._closing:
                _logger.info("%s [%d] ended with status %d\n%s", self._module, self.pid, status, said)
            if not self._closing:
                self._on_report(self, WorkerLost(failure or _cause_in(said) or f"exit status {status}"))

    def _last_words(self) -> str:
        self._errors.seek(max(0, self._errors.seek(0, os.SEEK_END) - _LAST_WORDS_BYTES))
        return self._errors.read().decode(errors="replace").strip()


def _cause_in(errors: str) -> str:
    """A traceback ends with its cause, and a crash's stacks begin with it."""
    lines = errors.splitlines() or [""]
    return next((line for line in lines if line.startswith(("Fatal Python", "Windows fatal"))), lines[-1])[:1000]
