"""Values inside a search, and the scores that people see.

A search value is an integer in hundredths of the game's unit, from the mover's view. A finished game lies beyond
every evaluation: `WON` plus the margin in a game scored by points, otherwise `MATE` less the plies from the root.
"""

from dataclasses import dataclass

from engines.position import Outcome, Position

HUNDREDTHS = 100
WON = 1_000_000_000
MATE = WON + 1_000_000
INFINITY = 2_000_000_000
EVALUATION_LIMIT = WON - 1
MATE_SCORE = 100.0
"""A mate has no size in pawns. This keeps its sign, and sorts it beyond any real advantage."""


@dataclass(frozen=True, slots=True)
class Score:
    """A position's value as people see it, in the game's unit."""

    value: float
    """The mover's view, in the game's unit."""
    proven: bool = False
    plies: int | None = None
    """The distance to a proven mate. The sign of `value` says who gives it."""
    outcome_proven: bool = False
    """Whether the sign of `value` is certain although its size is not."""

    @classmethod
    def mate(cls, plies: int, *, winning: bool) -> "Score":
        return cls(MATE_SCORE if winning else -MATE_SCORE, True, plies)

    def __neg__(self) -> "Score":
        return Score(0.0 - self.value, self.proven, self.plies, self.outcome_proven)

    def __str__(self) -> str:
        if self.plies is not None:
            return f"#{'-' if self.value < 0 else ''}{(self.plies + 1) // 2}"
        if self.proven:
            return f"{self.value:+.0f} exact" if self.value else "draw"
        if self.outcome_proven:
            return f"{self.value:+.0f} {'won' if self.value > 0 else 'lost'}"
        return f"{self.value:+.2f}"


def final_value(position: Position, outcome: Outcome, ply: int) -> int:
    """The search value of a finished game, `ply` plies from the root."""
    if outcome.winner is None:
        return 0
    value = MATE - ply if outcome.margin is None else WON + outcome.margin * HUNDREDTHS
    return value if outcome.winner is position.turn else -value


def score_of(value: int, root: Position, depth: int) -> Score:
    """What the value of a search from `root` to `depth` means."""
    moves_left, max_margin = root.max_moves_left(), root.game.max_margin
    exhaustive = moves_left is not None and depth >= moves_left
    if abs(value) < WON:
        return Score(value / HUNDREDTHS, exhaustive)
    if max_margin is None:
        return Score.mate(MATE - abs(value), winning=value > 0)
    # Short of the end, a line that the horizon hid may still win by more.
    margin = (abs(value) - WON) // HUNDREDTHS
    return Score(float(margin if value > 0 else -margin), exhaustive or margin == max_margin)
