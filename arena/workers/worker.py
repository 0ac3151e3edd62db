"""The owner's end of a worker process."""

import itertools
import logging
import os
import queue
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from arena.workers.task import Message, Task
from arena.workers.wire import Packet, frame, read_packets
from engines.errors import Failure, Stopped
from engines.process.start import python_command, start_child
from engines.process.tree import clean_up_after

_EXIT_SECONDS, _LAST_ERRORS_SECONDS = 3.0, 1.0
_STDERR_TAIL_BYTES = 16_000
_logger = logging.getLogger(__name__)

TICKETS = itertools.count(1)
OnPacket = Callable[[Packet], object]


class WorkerLost(Failure):
    """The worker died before the task had ended. The message is the cause."""


class Worker:
    """Runs tasks in another process, which starts with the first of them, and again after it has ended.

    `on_packet` is called on another thread. Each task has a last packet: its result, Stopped, or a Failure.
    No method but `join` blocks.
    """

    def __init__(self, on_packet: OnPacket) -> None:
        self._on_packet = on_packet
        self._processes: list[_Process] = []
        """The one in use is the last. Any others are ending."""

    @property
    def pid(self) -> int | None:
        return self._processes[-1].pid if self._processes and self._processes[-1].is_open else None

    def start(self, task: Task[Any]) -> int:
        """Returns the task's ticket."""
        packet = Packet(next(TICKETS), task)
        if not (self._processes and self._processes[-1].accept(packet)):
            self._processes = [*filter(_Process.is_alive, self._processes), _Process(self._on_packet, packet)]
        return packet.ticket

    def send(self, ticket: int, command: Message) -> None:
        if self._processes:
            self._processes[-1].packets.put(Packet(ticket, command))

    def close(self) -> None:
        """Stop all tasks, and have the process exit. It also does so if this process is killed."""
        if self._processes:
            self._processes[-1].close()

    def join(self) -> None:
        """Close the worker, and wait until it has gone."""
        self.close()
        for process in self._processes:
            process.join()


class _Process:
    def __init__(self, on_packet: OnPacket, first: Packet) -> None:
        self._on_packet = on_packet
        self._born = time.time()
        self._process = start_child(python_command("arena.workers"), stderr=subprocess.PIPE)
        self.pid, self.is_open = self._process.pid, True
        self.packets: queue.SimpleQueue[Packet | None] = queue.SimpleQueue()
        self._unfinished: set[int] = set()
        self._lock = threading.Lock()
        self.accept(first)
        self._errors, self._error_reader = b"", threading.Thread(target=self._read_errors, daemon=True)
        self._error_reader.start()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        threading.Thread(target=self._write, daemon=True).start()

    def accept(self, task: Packet) -> bool:
        with self._lock:
            if self.is_open:
                self._unfinished.add(task.ticket)
                self.packets.put(task)
            return self.is_open

    def close(self) -> bool:
        """Returns whether it was open."""
        with self._lock:
            was_open, self.is_open = self.is_open, False
        self.packets.put(None)
        return was_open

    def is_alive(self) -> bool:
        return self._reader.is_alive()

    def join(self) -> None:
        self._reader.join(_EXIT_SECONDS)
        self._process.kill()
        self._reader.join()

    def _write(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as pipe:  # the reading thread reports a dead worker
            while (packet := self.packets.get()) is not None:
                pipe.write(frame(packet))
                pipe.flush()

    def _read(self) -> None:
        assert self._process.stdout
        failure = ""
        with self._process.stdout as pipe:
            try:
                for packet in read_packets(pipe):
                    if packet.is_last:
                        self._unfinished.discard(packet.ticket)
                    self._on_packet(packet)
            except Exception as error:
                failure = f"its report could not be handled: {error}"
                _logger.info("a worker's report could not be handled", exc_info=error)
                self._process.kill()
            status, has_died = self._process.wait(), self.close()
            if status or has_died:
                clean_up_after(self.pid, self._born)
        self._error_reader.join(_LAST_ERRORS_SECONDS)  # a process that the worker started may hold the pipe open
        said = self._errors.decode(errors="replace").strip()
        if said or has_died:
            _logger.info("worker [%d] ended with status %d\n%s", self.pid, status, said)
        end = WorkerLost(failure or _cause_in(said) or f"exit status {status}") if has_died else Stopped()
        for ticket in sorted(self._unfinished):
            self._on_packet(Packet(ticket, end, is_last=True))

    def _read_errors(self) -> None:
        assert self._process.stderr
        with self._process.stderr as pipe:
            while data := os.read(pipe.fileno(), _STDERR_TAIL_BYTES):
                self._errors = (self._errors + data)[-_STDERR_TAIL_BYTES:]


def _cause_in(errors: str) -> str:
    """A traceback ends with its cause, and a crash's stacks begin with it."""
    lines = errors.splitlines() or [""]
    return next((line for line in lines if line.startswith(("Fatal Python", "Windows fatal"))), lines[-1])[:1000]
