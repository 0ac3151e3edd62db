"""A worker that plays games. It runs the referee and the built-in players, and ends when its input closes."""

import queue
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
from arena.workers.inside import Outbox, leave, leave_after, take_pipes
from arena.workers.wire import Preparing, read_frames
from engines.catalog import get_game
from engines.position import Side
from players.player import Info
from players.specs.catalog import get_kind
from players.specs.engine_cache import EngineCache

_EXIT_GRACE_SECONDS = 1.0


class Relay(Observer):
    def __init__(self, work: PlayGame, outbox: Outbox) -> None:
        self._work = work
        self._outbox = outbox

    def preparing(self, side: Side, share: float) -> None:
        self._outbox.send(Preparing(self._work.ticket, self._work.setup.spec_of(side).name, share))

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
        with EngineCache() as engine_cache:
            while (work := self._work.get()) is not None:
                control = self._controls[work.ticket]
                if not control.stop.is_set() or control.verdict:
                    with suppress(Cancelled):
                        self._play(work, control, engine_cache) if isinstance(work, PlayGame) else self._try_out(
                            work, engine_cache
                        )
                del self._controls[work.ticket]

    def _play(self, work: PlayGame, control: Control, engine_cache: EngineCache) -> None:
        if work.watched:
            self._outbox.send(messages.GameBegan(work.ticket))
        record = work.setup.play(engine_cache, Relay(work, self._outbox) if work.watched else Observer(), control)
        self._outbox.send(messages.GameEnded(work.ticket, record))

    def _try_out(self, work: TryOut, engine_cache: EngineCache) -> None:
        def progress(share: float) -> None:
            self._outbox.send(Preparing(work.ticket, work.spec.name, share))

        engine_cache.trim(1)  # a worker has at most two children
        start = get_game(work.game).start(work.start)
        self._outbox.send(messages.TriedOut(work.ticket, try_out(work.spec, start, work.rules, progress, engine_cache)))

    def _listen(self) -> None:
        try:
            for command in read_frames(self._commands, messages.Command):
                self._obey(command)
        finally:
            for control in list(self._controls.values()):
                control.cancel()
            self._work.put(None)
            leave_after(_EXIT_GRACE_SECONDS)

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


def main() -> None:
    WorkerProcess(*take_pipes()).run()
    leave()


if __name__ == "__main__":
    main()
