"""What a game knows about the files that its players keep: opening suites, game records and tables."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from engines.annotated import AnnotatedGame
from engines.errors import InputError
from engines.game import Game, Move, Outcome, Piece, Position, Side
from engines.score import Score
from engines.textfiles import read_text


class SheetMove(NamedTuple):
    move: Move
    from_opening: bool = False
    seconds: float = 0.0
    score: Score | None = None
    depth: int = 0


@dataclass(frozen=True)
class ScoreSheet:
    """A game as record formats hold it."""

    event: str
    round: str
    names: Mapping[Side, str]
    start: Position
    moves: tuple[SheetMove, ...]
    outcome: Outcome
    ending: str
    """How the game ended, in words."""
    time_controls: Mapping[Side, str]
    """As PGN writes them."""
    started: datetime
    seconds: float


Tablebase = Callable[[Position], Outcome | None]
"""The result of best play, for the positions that the tables hold."""


class GameFiles:
    """The defaults suit any game."""

    writers: Mapping[str, Callable[[ScoreSheet], str]] = MappingProxyType({})
    """By file ending."""
    named_suites: Mapping[str, Callable[[], list[Position]]] = MappingProxyType({})
    """Opening suites that follow from a rule, and need no file."""
    opening_stem: str | None = None
    """Moves with which generated openings begin, where the alternatives are mirror images."""

    bot_trials: Mapping[str, str] = MappingProxyType({})
    """Positions that trip up new bots, by what is special about them."""

    square_colours = ("#2f8f62", "#2f8f62")
    """Of the light and the dark squares, in a report."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def read_openings(self, path: Path) -> Iterator[Position]:
        """One position on each line. Raises InputError, naming the file and the line."""
        for number, line in enumerate(read_text(path).split("\n"), 1):
            if line.strip() and not line.lstrip().startswith(("#", "%", ";")):
                try:
                    yield playable(self.game.start(line))
                except InputError as error:
                    raise InputError(f"{path}, line {number}: {error}") from None

    def annotate(self, sheet: ScoreSheet) -> AnnotatedGame:
        """A game that the referee ran, with the tags and readouts that this game's files usually have."""
        game = AnnotatedGame.of_moves(sheet.start, (ply.move for ply in sheet.moves))
        game.names, game.outcome = dict(sheet.names), sheet.outcome
        game.tags = {"Event": sheet.event, "Date": f"{sheet.started:%Y.%m.%d}", "Round": sheet.round}
        return game

    def play_on(self, position: Position) -> Position:
        """The position as it is when nobody claims the draw that ends the game here. Other endings stand."""
        return position

    def drawing_of(self, piece: Piece) -> str:
        """As SVG, for a report."""
        colour = "#15171a" if piece.side is Side.FIRST else "#f6f6f2"
        return f'<svg viewBox="0 0 100 100"><circle cx="50" cy="50" r="42" fill="{colour}"/></svg>'

    def open_tablebase(self, folder: Path) -> AbstractContextManager[Tablebase]:
        raise InputError(f"{self.game.title} has no Syzygy tables")


def playable(position: Position) -> Position:
    if position.outcome():
        raise InputError("the game is already over in this position")
    return position
