"""A worker process. It runs the tasks that arrive on its input, and ends when that closes."""

import os
import queue
import signal
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any, NoReturn

from arena.workers.task import REPORT_SECONDS, Message, Resources, Stop, Task, TaskContext, UnexpectedError
from arena.workers.timing import defer_full_collections, keep_numpy_on_one_thread
from arena.workers.wire import Packet, frame, read_packets
from engines.errors import Failure, InputError, Stopped
from engines.process.inside import leave, take_pipes
from engines.process.pauses import keep_continue_signals
from engines.process.tree import clean_up_after
from players.external.failures import TransientFailure, is_shortage


class Outbox:
    """Sends packets in order. Those that are held go about ten times a second, and only the latest."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = pipe
        self._changed = threading.Condition()
        self._held: Packet | None = None
        threading.Thread(target=self._send_held, daemon=True).start()

    def send(self, packet: Packet) -> None:
        with self._changed, suppress(OSError):  # the owner has gone, and the closed input ends this process
            self._held = None
            self._pipe.write(frame(packet))
            self._pipe.flush()

    def hold(self, packet: Packet) -> None:
        with self._changed:
            self._held = packet
            self._changed.notify()

    def _send_held(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._held)
            time.sleep(REPORT_SECONDS)
            with self._changed:
                if self._held:
                    self.send(self._held)


class TaskLoop:
    """Runs tasks on the main thread, while another thread takes in more of them, and their commands."""

    def __init__(self, requests: IO[bytes], reports: IO[bytes]) -> None:
        self._requests, self._outbox, self._resources = requests, Outbox(reports), Resources()
        self._waiting: queue.SimpleQueue[tuple[int, Task[Any]] | None] = queue.SimpleQueue()
        self._second_thread = ThreadPoolExecutor(1)
        self._contexts: dict[int, TaskContext] = {}
        self._unstoppable_until: dict[int, float] = {}
        self._grace_seconds = Task.grace_seconds

    def run(self) -> NoReturn:
        threading.Thread(target=self._listen, daemon=True).start()
        while work := self._waiting.get():
            self._grace_seconds = work[1].grace_seconds
            if isinstance(self._run(*work), Failure):
                self._resources.close()  # they may be the cause
        self._resources.close()
        leave()

    def _run(self, ticket: int, task: Task[Any]) -> object:
        self._unstoppable_until[ticket] = time.monotonic() + task.least_seconds
        try:
            if not self._waiting.empty():  # one that was stopped to make way for the next need not begin
                self._contexts[ticket].check()
            result = task.run(self._contexts[ticket])
        except Stopped:
            result = Stopped()
        except (InputError, Failure) as error:
            result = error if isinstance(error, TransientFailure) else Failure(str(error))
        except Exception as error:
            traceback.print_exc()
            result = (
                Failure(str(error))
                if is_shortage(error)
                else UnexpectedError(f"unexpected {type(error).__name__}: {error}")
            )
        del self._contexts[ticket], self._unstoppable_until[ticket]
        self._outbox.send(Packet(ticket, result, is_last=True))
        return result

    def _listen(self) -> None:
        try:
            for ticket, value, _ in read_packets(self._requests):
                self._accept(ticket, value) if isinstance(value, Task) else self._pass_on(ticket, value)
        except Exception:
            traceback.print_exc()
        finally:
            for context in list(self._contexts.values()):
                context.receive(Stop())
            self._waiting.put(None)
            time.sleep(self._grace_seconds)  # some work cannot stop, such as a compilation
            clean_up_after(os.getpid(), 0.0)
            leave()

    def _accept(self, ticket: int, task: Task[Any]) -> None:
        self._contexts[ticket] = TaskContext(
            lambda value: self._outbox.send(Packet(ticket, value, isinstance(value, Exception))),
            lambda value: self._outbox.hold(Packet(ticket, value)),
            self._resources,
        )
        if task.is_concurrent:
            self._second_thread.submit(self._run, ticket, task)
        else:
            self._waiting.put((ticket, task))

    def _pass_on(self, ticket: int, command: Message) -> None:
        if context := self._contexts.get(ticket):
            if (wait := self._unstoppable_until.get(ticket, 0.0) - time.monotonic()) > 0:
                threading.Timer(wait, context.receive, [command]).start()
            else:
                context.receive(command)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the owner's to handle
    keep_continue_signals()
    defer_full_collections()
    keep_numpy_on_one_thread()
    TaskLoop(*take_pipes()).run()
