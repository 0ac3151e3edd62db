"""A player's worst moves, set as puzzles."""

from enum import Enum, auto

from arena.review.model import JudgedMove, Mark, Review, Verdict, mark_of
from engines.judging import ReviewScale
from engines.position import Move, Side

MAX_PUZZLES = 10


class Attempt(Enum):
    """How an answer to a puzzle compares with the best move."""

    BEST = auto()
    GOOD = auto()
    AS_PLAYED = auto()
    POOR = auto()


def puzzles_for(review: Review, side: Side) -> list[JudgedMove]:
    """The worst first: mistakes and blunders, or the inaccuracies of a player who made neither."""
    marked = sorted((each for each in review.moves_of(side) if each.mark), key=lambda each: -each.loss)
    return ([each for each in marked if each.mark is not Mark.INACCURACY] or marked)[:MAX_PUZZLES]


def known_attempt(puzzle: JudgedMove, move: Move) -> Attempt | None:
    """None for a move that the engine must look at."""
    return {puzzle.best.line[0]: Attempt.BEST, puzzle.move: Attempt.AS_PLAYED}.get(move)


def judged_attempt(puzzle: JudgedMove, attempt: Verdict, scale: ReviewScale) -> Attempt:
    """Any move that would earn no mark solves the puzzle."""
    return Attempt.POOR if mark_of(puzzle.best, attempt, scale) else Attempt.GOOD
