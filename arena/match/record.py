"""What the referee writes down about a game."""

from dataclasses import dataclass
from typing import Literal

from engines.catalog import get_game
from engines.position import Move, Outcome, Position, Side
from players.player import Info

MoveSource = Literal["opening", "forced", "player", "proposed"]
"""A forced move is a pass. A proposed one was played for a player that overran."""


@dataclass(frozen=True, slots=True)
class MoveRecord:
    """One ply, with how it came about."""

    move: Move
    source: MoveSource = "player"
    seconds: float = 0.0
    clock: float | None = None
    """The mover's seconds after the move, under a game clock."""
    search: tuple[Info, ...] = ()
    """One report for each depth, the deepest last."""
    output: str = ""
    """What the player printed while it thought."""

    @property
    def was_chosen(self) -> bool:
        return self.source in ("player", "proposed")

    @property
    def info(self) -> Info | None:
        return self.search[-1] if self.search else None


@dataclass(frozen=True, slots=True)
class Incident:
    """The evidence for a forfeit."""

    side: Side
    message: str
    position: str
    seconds: float
    output: str = ""


@dataclass(frozen=True, slots=True)
class GameRecord:
    """A finished game, as the referee saw it."""

    game: str
    first: str
    """The name of the player of `Side.FIRST`."""
    second: str
    start: str
    plies: tuple[MoveRecord, ...]
    """Every move from `start`: the opening's, and passes too."""
    outcome: Outcome
    incident: Incident | None = None
    backends: tuple[str | None, str | None] = (None, None)
    started: float = 0.0
    """Seconds since the Unix epoch."""
    seconds: float = 0.0

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(ply.move for ply in self.plies)

    def name_of(self, side: Side) -> str:
        return self.first if side is Side.FIRST else self.second

    def final_position(self) -> Position:
        return get_game(self.game).replay(self.start, self.moves)
