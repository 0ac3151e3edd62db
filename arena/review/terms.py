"""Why one line is better than another, in the terms of an evaluation."""

from collections import Counter

from arena.review.model import TermChange, Verdict
from engines.evaluation.linear import Evaluation
from engines.position import PASS, Position
from engines.score import HUNDREDTHS

_SHOWN_TERMS = 3
_MAX_SETTLING_PLIES = 8
_WEIGHT_OF_EACH_SCORE = 0.25
_DISCOUNT_A_PLY = 1.1
"""Of two points that explain a difference about as well, the nearer is easier to see on the board."""


def changed_terms(evaluation: Evaluation, position: Position, best: Verdict, played: Verdict) -> tuple[TermChange, ...]:
    """The terms that differ most between the two lines, at the depth where the evaluation best bears out the search."""

    def view(end: Position) -> int:
        return 1 if end.turn is position.turn else -1

    def misfit(better: Position, worse: Position) -> float:
        """The gap between the lines matters most, and each line's own score less."""
        errors = [view(end) * evaluation(end) - each.score.value for end, each in ((better, best), (worse, played))]
        return abs(errors[0] - errors[1]) + _WEIGHT_OF_EACH_SCORE * sum(map(abs, errors))

    pairs = list(zip(*(_quiet_points(evaluation, position, each) for each in (best, played)), strict=True))
    misfits = [misfit(*pair) * _DISCOUNT_A_PLY**ply for ply, pair in enumerate(pairs)]
    totals: Counter[str] = Counter()
    for end, sign in zip(pairs[misfits.index(min(misfits))], (-1, 1), strict=True):
        for part in evaluation.explain(end):
            totals[part.term] += sign * view(end) * part.value
    largest = sorted(totals.items(), key=lambda item: -abs(item[1]))[:_SHOWN_TERMS]
    return tuple(TermChange(term, change / HUNDREDTHS) for term, change in largest if change)


def _quiet_points(evaluation: Evaluation, position: Position, verdict: Verdict) -> list[Position]:
    """One for each explained ply. A line that ends sooner stays at its last position in which the game goes on."""
    points: list[Position] = []
    last = position
    for move in verdict.line:
        if len(points) == position.game.review_scale.explained_plies or (after := last.play(move)).outcome():
            break
        last = after
        if move != PASS:
            points.append(_settled(evaluation, last, _MAX_SETTLING_PLIES)[1])
    return points + (points or [position])[-1:] * (position.game.review_scale.explained_plies - len(points))


def _settled(evaluation: Evaluation, position: Position, plies: int) -> tuple[int, Position]:
    """The value for the mover and the position in which it holds, if each side may go on with its best capture."""
    standing = evaluation.value(position), position
    for move in position.tactical_moves()[: 1 if plies else 0]:
        after = position.play(move)
        if not after.outcome():
            value, end = _settled(evaluation, after, plies - 1)
            if -value > standing[0]:
                return -value, end
    return standing
