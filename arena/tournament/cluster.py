"""Plays an event's games on Dask distributed. Each Dask thread keeps an ordinary worker process."""

import asyncio
import logging
import queue
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import msgspec

from arena.match.messages import Command, GameEnded, PlayGame, Report, TriedOut, TryOut
from arena.match.worker import start_game_worker
from arena.tournament.pool import OnReport, OpenStation
from arena.workers.wire import WorkerLost
from engines.errors import Failure, InputError

_CONNECT_SECONDS = 10
_FIRST_WORKER_SECONDS = 30
_per_thread = threading.local()


class Cluster(NamedTuple):
    open_station: OpenStation
    slots: int


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    """Dask's own configuration supplies the certificates for a `tls://` address."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--cluster needs Dask: in the checkout, run pip install ".[cluster]"') from None
    logging.getLogger("distributed").setLevel(logging.ERROR)
    try:
        asyncio.run(_knock(address))  # a client that fails to connect hangs the process at exit
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise InputError(f"cannot use the cluster address {address!r}: {error}") from None
    except (OSError, RuntimeError) as error:
        raise Failure(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise Failure(f"the scheduler at {address} has no workers: start some with `dask worker`") from None
        yield Cluster(partial(ClusterStation, client), sum(client.nthreads().values()))


async def _knock(address: str) -> None:
    from distributed import Security, comm

    line = await comm.connect(address, timeout=_CONNECT_SECONDS, **Security().get_connection_args("client"))
    await line.close()


class ClusterStation:
    """Submits one piece of work at a time. Dask itself repeats the work of a Dask worker that dies."""

    def __init__(self, client: Any, on_report: OnReport) -> None:
        self._client = client
        self._on_report = on_report
        self._work: queue.SimpleQueue[PlayGame | TryOut | None] = queue.SimpleQueue()
        self._is_closed = False
        threading.Thread(target=self._run, daemon=True).start()

    def send(self, command: Command) -> None:
        if isinstance(command, PlayGame | TryOut):
            self._work.put(command)

    def close(self) -> None:
        self._is_closed = True
        self._work.put(None)

    def join(self) -> None:
        """Nothing to wait for: closing the client cancels what is still out."""

    def _run(self) -> None:
        while (work := self._work.get()) is not None and not self._is_closed:
            report: Report
            try:
                answer = self._client.submit(do_work, msgspec.msgpack.encode(work), pure=False).result()
                report = msgspec.msgpack.decode(answer, type=Report)
            except Exception as error:
                report = WorkerLost(f"{type(error).__name__}: {error}"[:300])
            self._on_report(self, report)
            if isinstance(report, WorkerLost):
                return


def do_work(order: bytes) -> bytes:
    """Runs on a Dask worker. The child process ends when the Dask worker does."""
    if getattr(_per_thread, "worker", None) is None:
        reports = _per_thread.reports = queue.SimpleQueue[Report]()
        _per_thread.worker = start_game_worker(lambda _, report: reports.put(report))
    _per_thread.worker.send(msgspec.msgpack.decode(order, type=Command))
    while not isinstance(report := _per_thread.reports.get(), GameEnded | TriedOut | WorkerLost):
        pass
    if isinstance(report, WorkerLost):
        _per_thread.worker = None
    return msgspec.msgpack.encode(report)
