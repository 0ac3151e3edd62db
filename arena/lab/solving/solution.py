"""What has been proven about a position."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from arena.wording import plural
from engines.position import Move, Position
from engines.score import Score
from players.player import Info

Result = Literal["win", "draw", "loss"]
_OPPOSITES: dict[Result, Result] = {"win": "loss", "draw": "draw", "loss": "win"}


@dataclass(frozen=True)
class Solution:
    """What has been proven about a position.

    The mover's view. Nothing in it is an estimate, but for the size of a score that is only `outcome_proven`.
    """

    result: Result | None = None
    score: Score | None = None
    line: tuple[Move, ...] = ()
    is_shortest: bool = True
    """False if a quicker mate has not been ruled out."""
    method: str = ""
    """compiled, python or tables."""
    depth: int = 0
    nodes: int = 0
    seconds: float = 0.0
    why_open: str = ""
    """What ended the work before it was done."""
    search: tuple[Info, ...] = ()
    """The rounds of a compiled search."""
    adviser: Callable[[Position], Move | None] | None = None
    """The strategy's move in a later position. Without one, that position is solved in its turn."""
    counts_history: bool = False
    """Whether the strategy may differ between positions with equal keys."""

    @classmethod
    def of(cls, score: Score, line: tuple[Move, ...], method: str) -> "Solution":
        return cls("win" if score.value > 0 else "loss" if score.value < 0 else "draw", score, line, method=method)

    def before(self, move: Move) -> "Solution":
        """As it is for the side that played `move` to get here."""
        if self.result is None or self.score is None:
            return replace(self, search=())
        score = -self.score if self.score.plies is None else replace(-self.score, plies=self.score.plies + 1)
        return replace(self, result=_OPPOSITES[self.result], score=score, line=(move, *self.line), search=())

    def other_moves(self, position: Position) -> list[Move]:
        return [move for move in position.ordered_moves() if move not in self.line[:1]]

    def rank(self) -> tuple[float, float]:
        """Higher is better for the mover. An open question stands between a draw and a loss."""
        if self.result is None or self.score is None:
            return -0.5, 0
        sign = {"win": 1, "draw": 0, "loss": -1}[self.result]
        return sign, self.score.value if self.score.plies is None else -sign * self.score.plies

    def score_text(self) -> str:
        if self.score is None:
            return "not proven"
        return str(self.score) if self.score.proven else str(self.result)

    def size_text(self, position: Position) -> str:
        """Such as "in 3 moves" or "by 12 discs"."""
        if self.score is None or self.result == "draw" or not self.score.proven:
            return ""
        if self.score.plies is None:
            return f"by {plural(round(abs(self.score.value)), position.game.unit.removesuffix('s'))}"
        moves = plural((self.score.plies + 1) // 2, "move")
        return f"in {'' if self.is_shortest else 'at most '}{moves}" if self.score.plies else ""

    def verdict(self, position: Position) -> str:
        if self.result is None:
            return "Not proven"
        if self.result == "draw":
            return "A draw"
        winner = position.game.side_names[position.turn if self.result == "win" else position.turn.other]
        return f"{winner} wins {self.size_text(position)}".rstrip()
