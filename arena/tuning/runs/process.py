"""A run in a process of its own, for the window. The process stops the run when its input closes."""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import IO

from arena.match.live import LiveGame
from arena.match.messages import GameBegan, PlayGame, Report
from arena.tuning.runs.run import Run, Session
from arena.tuning.runs.store import AnyRun, carry_on
from arena.workers.inside import Outbox, leave, leave_after, take_pipes
from arena.workers.wire import Message, WorkerLost, read_frames
from arena.workers.worker import Worker
from engines.errors import Failure, InputError
from engines.evaluation.own_terms.watchdog import WATCHDOG

_GRACE_SECONDS = 2.0


class CarryOn(Message, frozen=True):
    name: str
    watched: bool


class Changed(Message, frozen=True):
    run: AnyRun


class OnBoard(Message, frozen=True):
    station: int
    news: PlayGame | Report


class Ended(Message, frozen=True):
    problem: str


class RunProcess:
    """Its attributes are written on a thread of its own, and are safe to read from any other."""

    def __init__(self, run: AnyRun, on_end: Callable[[str], object], *, watched: bool = False) -> None:
        """`on_end` hears what went wrong, or nothing. It may not be called after `join`."""
        self.run = run
        self.boards: dict[int, LiveGame] = {}
        self._on_end = on_end
        self._worker = Worker(self._hear, __name__, Changed | OnBoard | Ended)
        self._worker.send(CarryOn(run.name, watched))

    def join(self) -> None:
        """Stop the run, and wait until the process has gone."""
        self._worker.join()

    def _hear(self, worker: Worker, message: Message) -> None:
        match message:
            case Changed():
                self.run = message.run
            case OnBoard(news=PlayGame() as order):
                self.boards = {**self.boards, message.station: LiveGame.of_setup(order.setup, order.ticket)}
            case OnBoard(news=report) if message.station in self.boards and not isinstance(report, PlayGame):
                self.boards[message.station].hear(report)
            case Ended():
                worker.close()
                self._on_end(message.problem)
            case WorkerLost():
                self._on_end(f"the run's process died ({message.cause}). Resume it to go on")


def serve(commands: IO[bytes], reports: IO[bytes]) -> None:
    send = Outbox(reports).send

    def send_run(run: Run) -> None:
        assert isinstance(run, AnyRun)
        send(Changed(run))

    def send_board(station: int, order: PlayGame, report: Report) -> None:
        if isinstance(report, GameBegan):
            first, second = (replace(spec, files={}) for spec in (order.setup.first, order.setup.second))
            send(OnBoard(station, PlayGame(order.ticket, replace(order.setup, first=first, second=second))))
        else:
            send(OnBoard(station, report))

    def stop_at_close() -> None:
        commands.read()
        session.stop()
        leave_after(_GRACE_SECONDS)

    for order in read_frames(commands, CarryOn):
        session = Session(send_run, send_board if order.watched else None)
        threading.Thread(target=stop_at_close, daemon=True).start()
        WATCHDOG.start(lambda error: send(Ended(str(error))))
        try:
            carry_on(order.name, session)
        except (InputError, Failure) as error:
            send(Ended(str(error)))
        else:
            send(Ended(""))
        leave()


if __name__ == "__main__":
    serve(*take_pipes())
