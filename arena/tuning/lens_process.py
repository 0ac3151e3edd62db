"""The process behind the Tuning page. All its searches run here."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import IO

from arena.tuning import lens
from arena.tuning.comparison import Comparer
from arena.tuning.findings import Comparison
from arena.tuning.measured import MeasuredPositions
from arena.tuning.position_sets import Source, load_set
from arena.tuning.ranking import Round, Stopped, ranking_of, score_moves
from arena.tuning.sample_games import Line
from arena.tuning.version import Packed, Version
from arena.workers.latest import Job, LatestWorker
from arena.workers.wire import Preparing
from engines.catalog import get_game
from engines.evaluation.own_terms.watchdog import WATCHDOG
from engines.game import Game
from players.search.limits import Limits

_REPORT_SECONDS = 0.1

LookJob = Job[lens.Look]


class LensProcess(LatestWorker[lens.Look]):
    least_seconds = 0.06  # or a slider that keeps moving would see no answer

    def __init__(self, answers: IO[bytes]) -> None:
        super().__init__(answers)
        self._send = self.outbox.send
        self._comparer: tuple[tuple[Source, int], Comparer] | None = None
        self._baseline_rounds: tuple[object, list[Round]] = (None, [])
        self._reported = 0.0

    def answer(self, job: LookJob) -> None:
        self._reported = job.began
        with suppress(Stopped):
            self._answer(job, job.request)

    def _is_report_due(self) -> bool:
        is_due = time.monotonic() > self._reported + _REPORT_SECONDS
        self._reported = time.monotonic() if is_due else self._reported
        return is_due

    def _answer(self, job: LookJob, request: lens.Look) -> None:
        game = get_game(request.game)
        candidate, baseline = (_unpacked(game, each) for each in (request.candidate, request.baseline))
        if not isinstance(request, lens.FollowGame):
            game.load_kernels(lambda share: self._send(Preparing(request.ticket, "", share)))
        for evaluation in (candidate.evaluation, baseline.evaluation):
            if evaluation.own_terms:
                WATCHDOG.start(self.refuse)
                evaluation.run_code_here()
        if isinstance(request, lens.FollowGame):
            course = _measured_line(game, request.line).course(candidate.evaluation, baseline.evaluation)
            self._send(lens.Followed(request.ticket, course))
        elif isinstance(request, lens.RankMoves):
            self._rank(job, request, candidate, baseline)
        elif isinstance(request, lens.CompareSet):
            self._compare(job, request, candidate, baseline)

    def _rank(self, job: LookJob, request: lens.RankMoves, candidate: Version, baseline: Version) -> None:
        position, limits = request.line.positions(candidate.game)[-1], Limits(depth=request.depth)
        subject = request.baseline, request.line, request.depth
        if self._baseline_rounds[0] != subject:
            self._baseline_rounds = subject, score_moves(baseline, position, limits, job.stop)
        old = new = self._baseline_rounds[1]

        def report(found: Round) -> None:
            if self._is_report_due():
                self._send(lens.Ranked(request.ticket, ranking_of(found, old), is_final=False))

        if candidate.fingerprint != baseline.fingerprint:
            new = score_moves(candidate, position, limits, job.stop, on_round=report)
        self._send(lens.Ranked(request.ticket, ranking_of(new[-1], old), is_final=True))

    def _compare(self, job: LookJob, request: lens.CompareSet, candidate: Version, baseline: Version) -> None:
        game, subject = candidate.game, (request.source, request.edition)

        def check() -> None:
            if job.stop.is_set():
                raise Stopped

        if self._comparer is None or self._comparer[0] != subject:
            self._comparer = subject, Comparer(game, load_set(game, request.source, check))
        comparer, is_first = self._comparer[1], True
        if request.wants_listing:
            self._send(lens.Listed(request.ticket, comparer.listing))

        def report(_: float, so_far: Callable[[], Comparison]) -> None:
            nonlocal is_first
            if is_first or self._is_report_due():
                self._send(lens.Compared(request.ticket, so_far()))
            is_first = False

        reference = request.reference if comparer.listing.has_results else "search"
        comparison = comparer.compare(candidate, baseline, reference, request.depth, job.stop, report)
        self._send(lens.Compared(request.ticket, comparison))


@lru_cache(maxsize=4)
def _unpacked(game: Game, packed: Packed) -> Version:
    return packed.unpack(game)


@lru_cache(maxsize=1)
def _measured_line(game: Game, line: Line) -> MeasuredPositions:
    return MeasuredPositions([position for position in line.positions(game) if not position.outcome()])
