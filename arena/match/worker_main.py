"""A worker process. It runs the referee and the built-in players, and ends when its input closes."""

import os
import queue
import signal
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

from arena.match import messages
from arena.match.adviser import Adviser
from arena.match.control import Cancelled, Control, Observer
from arena.match.messages import Cancel, Consult, DrawAgreed, HumanMove, PlayGame, Resignation, SetPaused, TryOut
from arena.match.record import MoveRecord
from arena.match.setup import try_out
from arena.match.timing import defer_full_collections, keep_numpy_on_one_thread
from engines.catalog import get_game
from engines.game import Side
from players.catalog import get_kind
from players.external.family import clean_up_after
from players.player import Info
from players.venue import Venue

_THINKING_INTERVAL = 0.1
_EXIT_GRACE_SECONDS = 1.0


class Outbox:
    """Sends reports in order. Search info is held back to about ten a second, and only the latest goes."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = pipe
        self._changed = threading.Condition()
        self._held: messages.Message | None = None
        threading.Thread(target=self._send_held, daemon=True).start()

    def send(self, report: messages.Message) -> None:
        with self._changed, suppress(OSError):  # the owner has gone, and the closed input ends this process
            self._held = None
            self._pipe.write(messages.frame(report))
            self._pipe.flush()

    def hold(self, report: messages.Message) -> None:
        with self._changed:
            self._held = report
            self._changed.notify()

    def _send_held(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._held)
            time.sleep(_THINKING_INTERVAL)
            with self._changed:
                if self._held:
                    self.send(self._held)


class Relay(Observer):
    def __init__(self, work: PlayGame, outbox: Outbox) -> None:
        self._work = work
        self._outbox = outbox

    def preparing(self, side: Side, share: float) -> None:
        self._outbox.send(messages.Preparing(self._work.ticket, self._work.setup.spec_of(side).name, share))

    def turn_began(self, side: Side) -> None:
        if self._work.pace and not get_kind(self._work.setup.spec_of(side).kind).is_human:
            time.sleep(self._work.pace)
        self._outbox.send(messages.TurnBegan(self._work.ticket, side))

    def thinking(self, search: Sequence[Info]) -> None:
        self._outbox.hold(messages.Thinking(self._work.ticket, tuple(search)))

    def moved(self, ply: MoveRecord) -> None:
        self._outbox.send(messages.Moved(self._work.ticket, ply))


class WorkerProcess:
    def __init__(self, commands: IO[bytes], reports: IO[bytes]) -> None:
        self._commands = commands
        self._outbox = Outbox(reports)
        self._work: queue.SimpleQueue[PlayGame | TryOut | None] = queue.SimpleQueue()
        self._controls: dict[int, Control] = {}
        self._paused = False
        self._adviser = Adviser(self._outbox.send)

    def run(self) -> None:
        threading.Thread(target=self._listen, daemon=True).start()
        with Venue() as venue:
            while (work := self._work.get()) is not None:
                control = self._controls[work.ticket]
                if not control.stop.is_set() or control.verdict:
                    with suppress(Cancelled):
                        self._play(work, control, venue) if isinstance(work, PlayGame) else self._try_out(work, venue)
                del self._controls[work.ticket]

    def _play(self, work: PlayGame, control: Control, venue: Venue) -> None:
        if work.watched:
            self._outbox.send(messages.GameBegan(work.ticket))
        record = work.setup.play(venue, Relay(work, self._outbox) if work.watched else Observer(), control)
        self._outbox.send(messages.GameEnded(work.ticket, record))

    def _try_out(self, work: TryOut, venue: Venue) -> None:
        def progress(share: float) -> None:
            self._outbox.send(messages.Preparing(work.ticket, work.spec.name, share))

        venue.trim(1)  # a worker has at most two children
        start = get_game(work.game).start(work.start)
        self._outbox.send(messages.TriedOut(work.ticket, try_out(work.spec, start, work.rules, progress, venue)))

    def _listen(self) -> None:
        try:
            for command in messages.read_frames(self._commands, messages.Command):
                self._obey(command)
        finally:
            for control in list(self._controls.values()):
                control.cancel()
            self._work.put(None)
            time.sleep(_EXIT_GRACE_SECONDS)  # a compilation or a slow start cannot be interrupted
            clean_up_after(os.getpid(), 0.0)
            os._exit(0)

    def _obey(self, command: messages.Command) -> None:
        if isinstance(command, PlayGame | TryOut):
            self._controls[command.ticket] = Control()
            self._controls[command.ticket].set_paused(self._paused)
            self._work.put(command)
        elif isinstance(command, Consult):
            self._adviser.consult(command)
        elif isinstance(command, SetPaused):
            self._paused = command.paused
            for each in list(self._controls.values()):
                each.set_paused(command.paused)
        elif control := self._controls.get(command.ticket):
            match command:
                case HumanMove():
                    control.humans[command.side].submit(command.move)
                case Resignation():
                    control.resign(command.side)
                case DrawAgreed():
                    control.agree_draw()
                case Cancel():
                    control.cancel()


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


def main() -> None:
    WorkerProcess(*take_pipes()).run()
    sys.stderr.flush()
    os._exit(0)  # the listening thread is blocked in a read, which would stall the interpreter's own exit


if __name__ == "__main__":
    main()
