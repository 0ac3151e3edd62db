"""The process behind the Tuning page. It answers the latest request, and ends when its input closes."""

import os
import queue
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import IO

from arena.match.messages import Preparing, read_frames
from arena.match.worker_main import Outbox
from arena.tuning import lens
from arena.tuning.comparison import Comparer
from arena.tuning.findings import Comparison
from arena.tuning.ledger import Ledger
from arena.tuning.lens_watchdog import watch_terms
from arena.tuning.position_sets import Source, load_set
from arena.tuning.ranking import Round, Stopped, ranking_of, score_moves
from arena.tuning.sample_games import Line
from arena.tuning.version import Packed, Version
from engines.catalog import get_game
from engines.errors import Failure, InputError
from engines.game import Game
from engines.search import StopFlag
from players.external.family import clean_up_after
from players.limits import Limits

_GRACE_SECONDS = 0.06
"""Work may run this long although a newer request waits, or a slider that keeps moving would see no answer."""
_REPORT_SECONDS = 0.1
_STUCK_SECONDS = 20.0


class Job:
    def __init__(self, request: lens.Request) -> None:
        self.request = request
        self.stop = StopFlag()
        self.is_overdue = False
        self.began = self._reported = time.monotonic()

    def check(self) -> None:
        if self.stop.is_set():
            raise Stopped

    def is_report_due(self) -> bool:
        is_due = time.monotonic() > self._reported + _REPORT_SECONDS
        self._reported = time.monotonic() if is_due else self._reported
        return is_due


class LensProcess:
    def __init__(self, reports: IO[bytes]) -> None:
        self._send = Outbox(reports).send
        self._jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()
        self._comparer: tuple[tuple[Source, int], Comparer] | None = None
        self._baseline_rounds: tuple[object, list[Round]] = (None, [])
        self._ticket = 0
        self._own_files: set[str] = set()
        self._risky_job: Job | None = None
        """The one under way, if it runs a user's code."""

    def listen(self, requests: IO[bytes]) -> None:
        latest: Job | None = None
        try:
            for request in read_frames(requests, lens.Request):
                if latest:
                    grace = max(0.0, latest.began + _GRACE_SECONDS - time.monotonic())
                    threading.Timer(grace, latest.stop.set).start()
                    if self._risky_job and not self._risky_job.is_overdue:
                        self._risky_job.is_overdue = True
                        threading.Timer(_STUCK_SECONDS, self._exit_if_stuck, [self._risky_job]).start()
                self._jobs.put(latest := Job(request))
        finally:
            clean_up_after(os.getpid(), 0.0)
            os._exit(0)  # a compilation cannot be interrupted

    def work(self) -> None:
        while True:
            self._risky_job = None
            job = self._jobs.get()
            request, self._ticket = job.request, job.request.ticket
            if not self._jobs.empty() or isinstance(request, lens.Rest):
                continue
            try:
                with suppress(Stopped):
                    self._answer(job, request)
            except (InputError, Failure) as error:
                self._refuse(error)
            except Exception as error:
                traceback.print_exc()
                self._refuse(f"unexpected {type(error).__name__}: {error}")

    def _refuse(self, problem: object) -> None:
        self._send(lens.Refused(self._ticket, str(problem)))

    def _exit_if_stuck(self, job: Job) -> None:
        """A compiled term shows the watchdog no frame."""
        if job is self._risky_job:
            os._exit(1)

    def _answer(self, job: Job, request: lens.Look) -> None:
        game = get_game(request.game)
        candidate, baseline = (_unpacked(game, each) for each in (request.candidate, request.baseline))
        if not isinstance(request, lens.FollowGame):
            game.load_kernels(lambda share: self._send(Preparing(request.ticket, "", share)))
        for evaluation in (candidate.evaluation, baseline.evaluation):
            if evaluation.own_terms and (code := evaluation.vocabulary.code):
                if not self._own_files:
                    threading.Thread(target=watch_terms, args=(self._own_files, self._refuse), daemon=True).start()
                self._own_files.add(code.file)
                self._risky_job = job
                evaluation.run_code_here()
        if isinstance(request, lens.FollowGame):
            course = _ledger_of(game, request.line).course(candidate.evaluation, baseline.evaluation)
            self._send(lens.Followed(request.ticket, course))
        elif isinstance(request, lens.RankMoves):
            self._rank(job, request, candidate, baseline)
        elif isinstance(request, lens.CompareSet):
            self._compare(job, request, candidate, baseline)

    def _rank(self, job: Job, request: lens.RankMoves, candidate: Version, baseline: Version) -> None:
        position, limits = request.line.positions(candidate.game)[-1], Limits(depth=request.depth)
        subject = request.baseline, request.line, request.depth
        if self._baseline_rounds[0] != subject:
            self._baseline_rounds = subject, score_moves(baseline, position, limits, job.stop)
        old = new = self._baseline_rounds[1]

        def report(found: Round) -> None:
            if job.is_report_due():
                self._send(lens.Ranked(request.ticket, ranking_of(found, old), is_final=False))

        if candidate.fingerprint != baseline.fingerprint:
            new = score_moves(candidate, position, limits, job.stop, on_round=report)
        self._send(lens.Ranked(request.ticket, ranking_of(new[-1], old), is_final=True))

    def _compare(self, job: Job, request: lens.CompareSet, candidate: Version, baseline: Version) -> None:
        game, subject = candidate.game, (request.source, request.edition)
        if self._comparer is None or self._comparer[0] != subject:
            self._comparer = subject, Comparer(game, load_set(game, request.source, job.check))
        comparer, is_first = self._comparer[1], True
        if request.wants_listing:
            self._send(lens.Listed(request.ticket, comparer.listing))

        def report(_: float, so_far: Callable[[], Comparison]) -> None:
            nonlocal is_first
            if is_first or job.is_report_due():
                self._send(lens.Compared(request.ticket, so_far()))
            is_first = False

        reference = request.reference if comparer.listing.has_results else "search"
        comparison = comparer.compare(candidate, baseline, reference, request.depth, job.stop, report)
        self._send(lens.Compared(request.ticket, comparison))


@lru_cache(maxsize=4)
def _unpacked(game: Game, packed: Packed) -> Version:
    return packed.unpack(game)


@lru_cache(maxsize=1)
def _ledger_of(game: Game, line: Line) -> Ledger:
    return Ledger([position for position in line.positions(game) if not position.outcome()])
