"""What the window asks of the analysis process, and what it hears back. Each request ends the one before it."""

from arena.match.messages import Preparing, Ticketed, WorkerLost
from arena.review.model import Effort, Review, Verdict
from arena.review.summary import Selection, Summary
from engines.game import Move
from engines.score import Score
from players.player import Info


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


class Rest(Ticketed, frozen=True):
    """Stop searching, and let the engine go."""


Request = Ponder | Judge | ReviewGame | Summarise | Rest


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


class Refused(Ticketed, frozen=True):
    cause: str


Answer = Preparing | Lines | Judged | Reviewing | Reviewed | Summarised | Refused | WorkerLost
