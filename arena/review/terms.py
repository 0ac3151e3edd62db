"""Why one line is better than another, in the terms of an evaluation."""

from collections import Counter
from collections.abc import Sequence

from arena.review.model import TermChange
from engines.evaluation import Evaluation
from engines.game import PASS, Move, Position
from engines.score import HUNDREDTHS

_SHOWN_TERMS = 3
_MAX_SETTLING_PLIES = 8


def changed_terms(
    evaluation: Evaluation, position: Position, better: Sequence[Move], played: Sequence[Move]
) -> tuple[TermChange, ...]:
    """The terms that differ most some way along the two lines, once their exchanges are over."""
    plies = min(position.game.review_scale.explained_plies, *(_length(position, line) for line in (better, played)))
    totals: Counter[str] = Counter()
    for line, line_sign in ((played, 1), (better, -1)):
        end = _quiet_point(evaluation, position, line, plies)
        sign = line_sign if end.turn is position.turn else -line_sign
        for part in evaluation.explain(end):
            totals[part.term] += sign * part.value
    largest = sorted(totals.items(), key=lambda item: -abs(item[1]))[:_SHOWN_TERMS]
    return tuple(TermChange(term, change / HUNDREDTHS) for term, change in largest if change)


def _length(position: Position, line: Sequence[Move]) -> int:
    """Without passes, and short of the end of the game, where no evaluation applies."""
    for count, move in enumerate(line):
        position = position.play(move)
        if position.outcome():
            line = line[:count]
            break
    return sum(move != PASS for move in line)


def _quiet_point(evaluation: Evaluation, position: Position, line: Sequence[Move], plies: int) -> Position:
    for move in line:
        if plies <= 0 and not (position.in_check() or position.tactical_moves()):
            break
        after = position.play(move)
        if after.outcome():
            return position
        position, plies = after, plies - (move != PASS)
    return _settled(evaluation, position, _MAX_SETTLING_PLIES)[1]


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
