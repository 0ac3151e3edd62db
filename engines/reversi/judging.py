"""Reversi moves are judged by the discs that they lose."""

import math

from engines.judging import PHASES, ReviewScale, Thresholds
from engines.position import Position
from engines.score import Score

_EMPTIES_A_PHASE = 20
_HALF_HEIGHT_DISCS = 12


class ReversiScale(ReviewScale):
    loss_unit = "discs"
    thresholds = Thresholds(3.0, 6.0, 12.0)
    nodes = 800_000
    solved_moves_left = _EMPTIES_A_PHASE
    explained_plies = 6
    values_every_move = True

    def standing(self, score: Score) -> float:
        """An estimate may pass the 64 discs that can really be won or lost."""
        return max(-64.0, min(64.0, score.value))

    def height(self, score: Score) -> float:
        """Steep near a draw, where games are decided, and never quite flat."""
        return math.atan(self.standing(score) / _HALF_HEIGHT_DISCS) / math.atan(64 / _HALF_HEIGHT_DISCS)

    def phase(self, position: Position) -> str:
        empties = position.max_moves_left() or 0
        return PHASES[2 if empties <= _EMPTIES_A_PHASE else 1 if empties <= 2 * _EMPTIES_A_PHASE else 0]
