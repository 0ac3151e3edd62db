"""Ending a game early: by the players' scores, by its length, or by endgame tables."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from arena.match.record import MoveRecord
from engines.errors import InputError
from engines.game import Game
from engines.position import Outcome, Position
from engines.score import Score

Adjudicator = Callable[[Position, Sequence[MoveRecord]], Outcome | None]


@dataclass(frozen=True, slots=True)
class Adjudication:
    """Scores are in the game's unit. A move is one of each side, and the opening's do not count."""

    resign_score: float | None = None
    """A side loses when both players have had it this far behind for `resign_moves` moves."""
    resign_moves: int = 3
    draw_score: float | None = None
    """After `draw_after` moves, it is a draw when both have been this near zero for `draw_moves` moves."""
    draw_moves: int = 8
    draw_after: int = 40
    max_moves: int | None = None
    syzygy: str | None = None

    def __post_init__(self) -> None:
        for name in ("resign_score", "resign_moves", "draw_moves", "max_moves"):
            if (value := getattr(self, name)) is not None and not 0 < value < 1e9:
                raise InputError(f"{name.replace('_', '-')} must be above zero, not {value}")
        for name in ("draw_score", "draw_after"):
            if (value := getattr(self, name)) is not None and not 0 <= value < 1e9:
                raise InputError(f"{name.replace('_', '-')} must be zero or more, not {value}")

    @contextmanager
    def adjudicator(self, game: Game) -> Iterator[Adjudicator | None]:
        if (self.resign_score, self.draw_score, self.max_moves, self.syzygy) == (None,) * 4:
            yield None
            return
        tablebase = game.files.open_tablebase(Path(self.syzygy)) if self.syzygy else nullcontext()
        if tablebase is None:
            raise InputError(f"{game.title} has no Syzygy tables")
        with tablebase as tables:
            yield lambda position, plies: (tables(position) if tables else None) or self._judge(position, plies)

    def _judge(self, position: Position, plies: Sequence[MoveRecord]) -> Outcome | None:
        moves_played = sum(ply.source != "opening" for ply in plies) // 2
        if self.resign_score is not None and (scores := _recent_scores(plies, self.resign_moves)):
            if all(score.value >= self.resign_score for score in scores):
                return Outcome(position.turn, "adjudication")
            if all(score.value <= -self.resign_score for score in scores):
                return Outcome(position.turn.other, "adjudication")
        if self.draw_score is not None and moves_played >= self.draw_after:
            scores = _recent_scores(plies, self.draw_moves)
            if scores and all(abs(score.value) <= self.draw_score for score in scores):
                return Outcome(None, "adjudication")
        if self.max_moves is not None and moves_played >= self.max_moves:
            return Outcome(None, "move-limit")
        return None


def _recent_scores(plies: Sequence[MoveRecord], moves: int) -> list[Score]:
    """The scores of the last `moves` moves, as the side now to move sees them. Empty if any is missing."""
    scores = [ply.info.score for ply in plies[-2 * moves :] if ply.info and ply.info.score]
    return [score if age % 2 else -score for age, score in enumerate(scores[::-1])] if len(scores) == 2 * moves else []
