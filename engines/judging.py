"""How a review judges the moves of a game. The defaults suit any game, and a game may bring a scale of its own."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from engines.game_info import GameInfo
from engines.position import Move, Position
from engines.score import Score

PHASES = ("opening", "middle game", "endgame")
_NUMBERS = "no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"


def in_words(count: int) -> str:
    """A count as a sentence has it."""
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


class Thresholds(NamedTuple):
    """The least loss that earns each mark."""

    inaccuracy: float
    mistake: float
    blunder: float


@dataclass(frozen=True, slots=True)
class Calibration:
    """A curve from one engine's scores to those for which a review's scale was made."""

    slope: float
    """The factor on a small lead."""
    halving_lead: float
    """The lead at which that factor has halved."""

    def __call__(self, score: Score) -> Score:
        if score.proven:
            return score
        return replace(score, value=self.slope * score.value / (1 + abs(score.value) / self.halving_lead))


class ReviewScale:
    """Turns a game's scores into the losses, marks and graphs of a review."""

    loss_unit = "points of win chance"
    forced_win = "a forced win"
    """What the game's players call one."""
    thresholds = Thresholds(5.0, 10.0, 20.0)
    nodes: int | None = None
    """What a compiled search spends on each position of a review. Without it, the search is timed."""
    first_look = 1.0
    """The share of `nodes` that every position gets. What that saves goes to the doubtful moves."""
    calibration: Calibration | None = None
    """For our own engine's scores."""
    solved_moves_left = 0
    """A position with at most so many moves left is searched to the end, however long that takes."""
    explained_plies = 6
    """How far along two lines their evaluation terms may be compared."""
    values_every_move = False
    """Whether analysis gives each legal move a value, rather than the best few."""

    def __init__(self, game: GameInfo) -> None:
        self.game = game

    def win_chance(self, score: Score) -> float:
        """From 0 to 100, for the side whose score it is. A draw is half a win."""
        if score.proven or score.outcome_proven:
            return 50.0 if score.value == 0 else 100.0 * (score.value > 0)
        return 50 + 50 * math.tanh(math.log(3) / 2 * score.value / self.game.decisive_lead)

    def standing(self, score: Score) -> float:
        """The score in `loss_unit`. A move loses the standing of the best move, less its own."""
        return self.win_chance(score)

    def height(self, score: Score) -> float:
        """Where the score stands in a graph or a bar, from -1 to 1."""
        return self.win_chance(score) / 50 - 1

    def reason(self, position: Position, played: Sequence[Move], best: Sequence[Move], gap: float) -> str:
        """What is wrong with a move, such as "gives up the a1 corner", or "" where nothing is sure.

        `played` is the move with its refutation, and `best` the best line, which scores more by `gap` in the game's
        unit. Both are legal. A mate needs no reason from here, as the scores tell it.
        """
        return ""

    def phase(self, position: Position) -> str:
        """One of `PHASES`."""
        return PHASES[min(2, 3 * 2 * (position.move_number() - 1) // self.game.typical_plies)]
