"""Plays an event's games on Dask distributed. Each Dask thread keeps an ordinary worker process."""

import asyncio
import logging
import queue
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

from arena.tournament.pool import NewWorker
from arena.workers.task import Message, Task
from arena.workers.wire import Packet, decode, encode
from arena.workers.worker import TICKETS, OnPacket, Worker, WorkerLost
from engines.errors import Failure, InputError

_CONNECT_SECONDS = 10
_FIRST_WORKER_SECONDS = 30
_POLL_SECONDS = 2
_ANSWER_SECONDS = 20
_per_thread = threading.local()


class Cluster(NamedTuple):
    new_worker: NewWorker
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
        yield Cluster(partial(ClusterWorker, client, address), sum(client.nthreads().values()))


async def _knock(address: str) -> None:
    from distributed import Security, comm

    line = await comm.connect(address, timeout=_CONNECT_SECONDS, **Security().get_connection_args("client"))
    await line.close()


class ClusterWorker:
    """Stands in for a worker, and submits one task at a time. Dask repeats the task of a Dask worker that dies."""

    def __init__(self, client: Any, address: str, on_packet: OnPacket) -> None:
        self._client, self._address, self._on_packet = client, address, on_packet
        self._tasks: queue.SimpleQueue[Packet | None] = queue.SimpleQueue()
        self._is_closed = False
        threading.Thread(target=self._run, daemon=True).start()

    def start(self, task: Task[Any]) -> int:
        self._tasks.put(packet := Packet(next(TICKETS), task))
        return packet.ticket

    def send(self, ticket: int, command: Message) -> None:
        """A game on a cluster cannot be steered."""

    def close(self) -> None:
        self._is_closed = True
        self._tasks.put(None)

    def join(self) -> None:
        """Nothing to wait for: closing the client cancels what is still out."""

    def _run(self) -> None:
        while (packet := self._tasks.get()) is not None and not self._is_closed:
            self._on_packet(Packet(packet.ticket, self._result_of(packet), is_last=True))

    def _result_of(self, packet: Packet) -> object:
        try:
            future, last_had_workers = self._client.submit(run_on_cluster, encode(packet), pure=False), time.monotonic()
            while not self._is_closed:
                with suppress(TimeoutError):
                    return decode(future.result(_POLL_SECONDS)).value
                if (slots := self._slots()) is None:
                    break
                if slots:
                    last_had_workers = time.monotonic()
                elif time.monotonic() > last_had_workers + _FIRST_WORKER_SECONDS:
                    return Failure(f"the scheduler at {self._address} has no workers left")
        except Exception as error:
            if self._slots() is not None:
                return WorkerLost(f"{type(error).__name__}: {error}"[:300])
        return Failure(f"the Dask scheduler at {self._address} no longer answers")

    def _slots(self) -> int | None:
        """None if the scheduler does not answer. Dask itself would wait for it for ever."""
        with suppress(Exception):
            if self._client.status == "running":
                threads = self._client.sync(self._client.scheduler.ncores, callback_timeout=_ANSWER_SECONDS)
                return int(sum(threads.values()))
        return None


def run_on_cluster(request: bytes) -> bytes:
    """Runs on a Dask worker. The child process ends when the Dask worker does."""
    if not hasattr(_per_thread, "worker"):
        _per_thread.packets = queue.SimpleQueue[Packet]()
        _per_thread.worker = Worker(_per_thread.packets.put)
    _per_thread.worker.start(decode(request).value)
    return encode(next(packet for packet in iter(_per_thread.packets.get, None) if packet.is_last))
