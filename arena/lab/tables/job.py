"""What the window and the process that builds or verifies tables say to each other."""

from collections.abc import Callable

from arena.workers.wire import Message, WorkerLost
from arena.workers.worker import Worker
from engines.retrograde.endgame import Stage


class Order(Message, frozen=True):
    tables: tuple[tuple[str, str], ...]
    """Each a game and a name."""
    verify_only: bool


class Progressed(Message, frozen=True):
    stage: Stage


class Finished(Message, frozen=True):
    problem: str = ""


TableReport = Progressed | Finished | WorkerLost


def start_job(order: Order, on_report: Callable[[TableReport], object]) -> Worker:
    """`on_report` is called on another thread. Closing the worker stops the job, and keeps what a build has done."""

    def report(_: Worker, message: TableReport) -> None:
        on_report(message)

    worker = Worker(report, f"{__package__}.job_main", TableReport)
    worker.send(order)
    return worker
