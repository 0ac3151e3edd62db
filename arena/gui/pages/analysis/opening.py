"""What another page sends to the analysis board, when it has more to say than which game."""

from dataclasses import dataclass

from arena.match.live import LiveGame
from arena.match.record import GameRecord
from engines.position import Position, Side
from engines.records.annotated import AnnotatedGame

Subject = Position | AnnotatedGame | GameRecord | LiveGame | int
"""A number is a game's id in the library."""


@dataclass(frozen=True)
class Opening:
    subject: Subject
    review: bool = False
    """Whether to review it at once, unless that has been done."""
    plies: int | None = None
    """Where in the main line to begin."""
    side: Side | None = None
    """Whose game it is."""
