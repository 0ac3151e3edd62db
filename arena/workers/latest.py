"""The loop of a worker behind a page, where each request makes the one before it obsolete."""

import queue
import threading
import time
import traceback
from typing import IO, Any, ClassVar, Generic, NoReturn, TypeVar

from arena.workers.inside import Outbox, leave, leave_after
from arena.workers.wire import Refused, Rest, Stop, Ticketed, read_frames
from engines.errors import Failure, InputError
from engines.search.backend import StopFlag

Request = TypeVar("Request", bound=Ticketed)


class Job(Generic[Request]):
    def __init__(self, request: Request) -> None:
        self.request = request
        self.stop = StopFlag()
        self.began = time.monotonic()


class LatestWorker(Generic[Request]):
    """Works on the main thread, and ends when its input closes."""

    least_seconds: ClassVar[float] = 0.0
    """A job may run this long although a newer request waits."""
    exit_grace_seconds: ClassVar[float] = 0.0

    def __init__(self, answers: IO[bytes]) -> None:
        self.outbox = Outbox(answers)
        self.job: Job[Request] | None = None
        """The one under way."""
        self._jobs: queue.SimpleQueue[Job[Request] | Rest | None] = queue.SimpleQueue()

    def answer(self, job: Job[Request]) -> None:
        raise NotImplementedError

    def release(self) -> None:
        """Let go of what is kept from one request to the next."""

    def refuse(self, cause: object) -> None:
        if job := self.job:
            self.outbox.send(Refused(job.request.ticket, str(cause)))

    def serve(self, pipe: IO[bytes], requests: Any) -> NoReturn:
        """`requests` is the union of their types."""
        threading.Thread(target=self._listen, args=(pipe, requests), daemon=True).start()
        while work := self._jobs.get():
            if isinstance(work, Rest):
                self.release()
            elif self._jobs.empty():
                self._work_on(work)
        self.release()
        leave()

    def _work_on(self, job: Job[Request]) -> None:
        self.job = job
        try:
            self.answer(job)
        except (InputError, Failure) as error:
            self.release()
            self.refuse(error)
        except Exception as error:
            traceback.print_exc()
            self.release()
            self.refuse(f"unexpected {type(error).__name__}: {error}")
        self.job = None

    def _listen(self, pipe: IO[bytes], requests: Any) -> None:
        latest: Job[Request] | None = None
        try:
            for request in read_frames(pipe, requests | Rest | Stop):
                if latest:
                    self._stop_in_time(latest)
                if isinstance(request, Stop):
                    continue
                self._jobs.put(request if isinstance(request, Rest) else (latest := Job(request)))
        finally:
            if latest:
                latest.stop.set()
            self._jobs.put(None)
            leave_after(self.exit_grace_seconds)

    def _stop_in_time(self, job: Job[Request]) -> None:
        if (wait := job.began + self.least_seconds - time.monotonic()) > 0:
            threading.Timer(wait, job.stop.set).start()
        else:
            job.stop.set()
