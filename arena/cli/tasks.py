"""Runs long work in the command's own process, with a progress bar, until it ends or Ctrl-C stops it."""

import signal
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from arena.cli.output import errors, note
from arena.workers.task import Preparing, Result, Status, Stop, Task, TaskContext

_SECONDS_BETWEEN_LOG_LINES = 30


def run_task(task: Task[Result], on_report: Callable[[Any], Status | None] = lambda report: None) -> Result:
    with in_terminal(on_report) as context:
        return task.run(context)


@contextmanager
def in_terminal(on_report: Callable[[Any], Status | None] = lambda report: None) -> Iterator[TaskContext]:
    """The terminal's adapter for tasks. `on_report` hears a task's own reports, and may have a status shown."""
    with closing(_StatusLine()) as line:

        def report(value: object) -> None:
            if isinstance(value, Exception):  # the process is about to be ended
                line.close()
                note(f"arena: {value}")
            elif isinstance(value, Preparing):
                text = "Preparing the search (only the first time is slow)"
                line.show(Status(text if value.share < 1 else "", value.share))
            elif status := value if isinstance(value, Status) else on_report(value):
                line.show(status)

        context = TaskContext(report)
        with closing(context.resources), _stopping_on_signals(context):
            yield context


class _StatusLine:
    """A bar that leaves nothing behind. Outside a terminal, a line of text now and then takes its place."""

    def __init__(self) -> None:
        text = TextColumn("{task.description}", markup=False)
        columns = text, BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
        self._bar = Progress(
            *columns, console=errors, transient=True, disable=not errors.is_terminal, redirect_stdout=False
        )
        self._task = self._bar.add_task("", total=None)
        self._share: float | None = None
        self._logged = time.monotonic()

    def show(self, status: Status) -> None:
        """One without text clears the line, so that results can be printed."""
        if not status.text:
            self.close()
            return
        if status.share is None or self._share is None or status.share < self._share:  # a new stage has its own pace
            self._bar.tasks[0].total = None if status.share is None else 1.0
            self._bar.reset(self._task, completed=status.share or 0)  # type: ignore[arg-type]
        self._share = status.share
        self._bar.update(self._task, description=status.text, completed=status.share)
        self._bar.start()
        if not errors.is_terminal and time.monotonic() > self._logged + _SECONDS_BETWEEN_LOG_LINES:
            self._logged = time.monotonic()
            note(status.text if status.share is None else f"{status.text} ({status.share:.0%})")

    def close(self) -> None:
        self._bar.live.stop()


@contextmanager
def _stopping_on_signals(context: TaskContext) -> Iterator[None]:
    """The first Ctrl-C or SIGTERM stops the task. A second one interrupts it, as does one that it cannot see."""
    numbers = signal.SIGINT, signal.SIGTERM

    def on_signal(number: int, frame: object) -> None:
        if context.is_preparing:
            raise KeyboardInterrupt
        signal.signal(number, signal.default_int_handler)

    def listen() -> None:
        with reader:
            while received := reader.recv(1):
                if received[0] in numbers:
                    context.receive(Stop())

    # Python's handlers wait until a kernel returns, but the signal's number is written to this socket at once.
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    threading.Thread(target=listen, daemon=True).start()
    with writer, ExitStack() as stack:
        stack.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(writer.fileno()))
        for number in numbers:
            stack.callback(signal.signal, number, signal.signal(number, on_signal))
        yield
