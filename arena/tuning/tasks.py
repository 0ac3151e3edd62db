"""The searches behind the views of the Tuning page, as tasks. NumPy is loaded only where they run."""

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

from arena.tuning.findings import Comparison, Course, Reference
from arena.tuning.position_sets import SetSource, load_set
from arena.tuning.ranking import Ranking, Round, ranking_of, score_moves
from arena.tuning.sample_games import SampleGame
from arena.tuning.version import PackedVersion, Version
from arena.workers.task import Message, Result, Task, TaskContext
from engines.catalog import get_game
from engines.errors import Failure
from engines.evaluation.own_terms.watchdog import WATCHDOG
from engines.game import Game
from players.search.limits import Limits

if TYPE_CHECKING:
    from arena.tuning.measured import MeasuredPositions


def watch_own_terms(context: TaskContext) -> None:
    """From now on, a user's term that hangs fails this task, and ends the process."""
    WATCHDOG.start(lambda error: context.report(Failure(str(error))))


class _OnVersions(Task[Result], frozen=True):
    least_seconds = 0.06  # or a slider that keeps moving would see no answer
    grace_seconds = 0.0

    game: str
    candidate: PackedVersion
    baseline: PackedVersion

    def versions(self, context: TaskContext, *, searches: bool = True) -> tuple[Version, Version]:
        game = get_game(self.game)
        versions = _unpacked(game, self.candidate), _unpacked(game, self.baseline)
        if searches:
            with context.preparing() as progress:
                game.load_kernels(progress)
        for version in versions:
            if version.evaluation.own_terms:
                watch_own_terms(context)
                version.evaluation.run_code_here()
        return versions


class Ranked(Message, frozen=True):
    ranking: Ranking
    is_final: bool


class RankMoves(_OnVersions[Ranked], frozen=True):
    line: SampleGame
    depth: int

    def run(self, context: TaskContext) -> Ranked:
        candidate, baseline = self.versions(context)
        position, limits = self.line.positions(candidate.game)[-1], Limits(depth=self.depth)
        key = self.baseline, self.line, self.depth
        old = new = context.resources.get("ranking", key, lambda: score_moves(baseline, position, limits, context.stop))

        def report(found: Round) -> None:
            context.update(Ranked(ranking_of(found, old), is_final=False))

        if candidate.fingerprint != baseline.fingerprint:
            new = score_moves(candidate, position, limits, context.stop, on_round=report)
        return Ranked(ranking_of(new[-1], old), is_final=True)


class FollowGame(_OnVersions[Course], frozen=True):
    line: SampleGame

    def run(self, context: TaskContext) -> Course:
        candidate, baseline = self.versions(context, searches=False)
        return _measured(candidate.game, self.line).course(candidate.evaluation, baseline.evaluation)


class CompareSet(_OnVersions[Comparison], frozen=True):
    """Reports the set's listing if that is wanted, and then the comparison so far."""

    source: SetSource
    edition: int
    """Another one has the source read afresh."""
    reference: Reference
    """Where the positions have no results, a deep search stands in for them."""
    depth: int
    wants_listing: bool

    def run(self, context: TaskContext) -> Comparison:
        from arena.tuning.comparison import Comparer

        candidate, baseline = self.versions(context)
        game, key = candidate.game, (self.source, self.edition)
        comparer = context.resources.get("set", key, lambda: Comparer(game, load_set(game, self.source, context.check)))
        if self.wants_listing:
            context.report(comparer.listing)

        def report(_: float, so_far: Callable[[], Comparison]) -> None:
            if context.is_report_due():
                context.report(so_far())

        reference = self.reference if comparer.listing.has_results else "search"
        return comparer.compare(candidate, baseline, reference, self.depth, context.stop, report)


@lru_cache(maxsize=4)
def _unpacked(game: Game, packed: PackedVersion) -> Version:
    return packed.unpack(game)


@lru_cache(maxsize=1)
def _measured(game: Game, line: SampleGame) -> "MeasuredPositions":
    from arena.tuning.measured import MeasuredPositions

    return MeasuredPositions([position for position in line.positions(game) if not position.outcome()])
