"""A task ends in exactly one way, whatever happens to it or to its worker."""

import os
import queue
import signal
import sys
import threading
from pathlib import Path

import pytest

from arena.cli.tasks import run_task
from arena.workers.task import Release, Status, Stop, Task, UnexpectedError
from arena.workers.worker import Worker, WorkerLost
from engines.errors import Failure, InputError, Stopped
from tests.support import assert_all_end, wait_until


class Count(Task, frozen=True):
    to: int

    def run(self, context):
        print("a stray line")
        for number in range(self.to):
            context.report(number)
        return Status("done")


class Wait(Task, frozen=True):
    def run(self, context):
        context.report("waiting")
        wait_until(context.stop.is_set)
        context.check()


class Hang(Task, frozen=True):
    grace_seconds = 0.0

    def run(self, context):
        context.report("waiting")
        threading.Event().wait()


class Fail(Task, frozen=True):
    is_foreseen: bool

    def run(self, context):
        raise InputError("no such file") if self.is_foreseen else KeyError("odd")


class Beside(Count, frozen=True):
    is_concurrent = True


class Keep(Task, frozen=True):
    key: str

    def run(self, context):
        uses = context.resources.get("uses", self.key, list)
        uses.append(self.key)
        return len(uses)


@pytest.fixture
def packets():
    return queue.SimpleQueue()


@pytest.fixture
def worker(packets, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[3]))
    yield (worker := Worker(packets.put))
    worker.join()
    assert packets.empty()


def test_reports_come_in_order_and_then_the_result_or_the_error(worker, packets):
    ticket = worker.start(Count(2))
    assert [packets.get() for _ in range(3)] == [(ticket, 0, False), (ticket, 1, False), (ticket, Status("done"), True)]
    for is_foreseen, message in ((True, "no such file"), (False, "unexpected KeyError: 'odd'")):
        worker.start(Fail(is_foreseen))
        _, error, is_last = packets.get()
        assert (type(error), str(error), is_last) == (Failure if is_foreseen else UnexpectedError, message, True)


def test_a_stop_reaches_a_running_task_and_spares_a_waiting_one_the_work(worker, packets):
    running, waiting, last = map(worker.start, (Wait(), Count(5), Count(0)))
    assert packets.get().value == "waiting"
    beside = worker.start(Beside(0))
    assert packets.get().ticket == beside
    for ticket in (waiting, running):
        worker.send(ticket, Stop())
    ends = [(end.ticket, type(end.value)) for end in (packets.get(), packets.get(), packets.get())]
    assert ends == [(running, Stopped), (waiting, Stopped), (last, Status)]


@pytest.mark.parametrize("end", [WorkerLost, Stopped])
def test_tasks_end_with_their_process_and_the_next_gets_a_new_one(worker, packets, end):
    tickets = [worker.start(Hang()), worker.start(Count(1))]
    assert packets.get().value == "waiting"
    pid = worker.pid
    os.kill(pid, signal.SIGTERM) if end is WorkerLost else worker.close()
    ends = packets.get(), packets.get()
    assert [(each.ticket, type(each.value)) for each in ends] == [(ticket, end) for ticket in tickets]
    assert_all_end([pid])
    worker.start(Count(0))
    assert packets.get().value == Status("done")


def test_a_resource_lasts_until_its_key_changes_or_it_is_released(worker, packets):
    tasks = Keep("a"), Keep("a"), Keep("b"), Release(), Keep("b")
    for task in tasks:
        worker.start(task)
    assert [packets.get().value for _ in tasks] == [1, 2, 1, None, 1]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_stops_a_task_in_the_terminal_and_the_handler_is_put_back():
    before = signal.getsignal(signal.SIGINT)
    with pytest.raises(Stopped):
        run_task(Wait(), lambda report: signal.raise_signal(signal.SIGINT))
    assert signal.getsignal(signal.SIGINT) is before
