"""What the window asks of the analysis process, and what it hears back. Each request ends the one before it."""

from arena.review.model import Effort, Review, Verdict
from arena.review.summary import Selection, Summary
from arena.workers.wire import Preparing, Refused, Ticketed
from engines.position import Move
from engines.score import Score
from players.player import Info

MODULE = "arena.review.worker_main"


class AboutMoves(Ticketed, frozen=True):
    engine: str
    """A SPEC."""
    game: str
    start: str
    moves: tuple[Move, ...]


class Ponder(AboutMoves, frozen=True):
    lines: int


class Judge(AboutMoves, frozen=True):
    effort: Effort


class ReviewGame(AboutMoves, frozen=True):
    effort: Effort


class Summarise(Ticketed, frozen=True):
    engine: str
    selection: Selection
    effort: Effort


Request = Ponder | Judge | ReviewGame | Summarise


class Lines(Ticketed, frozen=True):
    info: Info
    is_final: bool = False
    table: str | None = None
    """The endgame table from which they come."""


class Judged(Ticketed, frozen=True):
    verdict: Verdict


class Reviewing(Ticketed, frozen=True):
    share: float
    scores: tuple[Score | None, ...]


class Reviewed(Ticketed, frozen=True):
    review: Review


class Summarised(Ticketed, frozen=True):
    summary: Summary


Answer = Preparing | Lines | Judged | Reviewing | Reviewed | Summarised | Refused
