"""A position's legal moves, ranked by a short search with the candidate and with the baseline."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

from arena.tuning.version import Version
from engines.errors import Stopped
from engines.position import PASS, Move, Position
from engines.score import Score
from engines.search.backend import StopFlag
from players.player import Context, Info
from players.search.limits import Limits

_COMPILED_DEPTH, _PYTHON_DEPTH = 4, 2
_EVERY_LINE = 1000


class ComparedMove(NamedTuple):
    """Scores are from the mover's view. Ranks count from 1, and moves with equal scores share one."""

    move: Move
    score: Score
    rank: int
    baseline_score: Score
    baseline_rank: int


@dataclass(frozen=True)
class Ranking:
    depth: int
    moves: tuple[ComparedMove, ...]
    """The candidate's choice first."""
    baseline_best: Move


class Round(NamedTuple):
    """One depth of a search."""

    depth: int
    scores: dict[Move, Score]
    """The best first."""


def usual_depth(*versions: Version) -> int:
    """One that takes a moment, for the slowest of their backends."""
    return _COMPILED_DEPTH if all(each.game.compiled_search(each.evaluation) for each in versions) else _PYTHON_DEPTH


def score_moves(
    version: Version,
    position: Position,
    limits: Limits,
    stop: StopFlag | None = None,
    *,
    only_best: bool = False,
    on_round: Callable[[Round], None] = lambda _: None,
) -> list[Round]:
    """Each search starts with an empty table, so that it depends on the weights and the position alone."""
    passes = position.must_pass()

    def round_of(info: Info) -> Round:
        assert info.score
        if passes:
            return Round(info.depth, {PASS: -info.score})
        return Round(info.depth, {info.pv[0]: info.score} | {line.pv[0]: line.score for line in info.alternatives})

    with closing(version.player(lines=1 if only_best or passes else _EVERY_LINE)) as player:
        context = Context(limits, stop=stop, on_report=lambda infos: on_round(round_of(infos[-1])), analysing=True)
        player.choose(position.play(PASS) if passes else position, context)
    if context.stop.is_set():
        raise Stopped
    return [round_of(info) for info in context.reports]


def ranking_of(candidate: Round, baseline_rounds: Sequence[Round]) -> Ranking:
    """Against the baseline's round of the same depth, or its last if it had proved everything sooner."""
    baseline = next((each for each in baseline_rounds if each.depth == candidate.depth), baseline_rounds[-1])
    new, old = _ranks(candidate), _ranks(baseline)
    moves = (
        ComparedMove(move, score, new[move], baseline.scores[move], old[move])
        for move, score in candidate.scores.items()
    )
    return Ranking(candidate.depth, tuple(moves), next(iter(baseline.scores)))


def rank_moves(candidate: Version, baseline: Version, position: Position, depth: int) -> Ranking:
    new, old = (score_moves(version, position, Limits(depth=depth)) for version in (candidate, baseline))
    return ranking_of(new[-1], old)


def _ranks(found: Round) -> dict[Move, int]:
    scores = list(found.scores.values())
    return {move: scores.index(score) + 1 for move, score in found.scores.items()}
