"""When the computer offers a draw, and what it says to an offer."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from arena.match.record import MoveRecord
from engines.game import Game
from engines.position import Position
from engines.score import Score

# As shares of the game's decisive lead.
_LEVEL, _WORSE = 0.1, 0.25
_LEVEL_MOVES_BEFORE_AN_OFFER, _MOVES_BETWEEN_OFFERS = 6, 15


class DrawAnswer(NamedTuple):
    """What the computer says to the offer of a draw."""

    accepts: bool
    reason: str


def allows_agreed_draws(game: Game) -> bool:
    """A game that is scored by points is played to the count."""
    return game.max_margin is None


def answer_to_offer(position: Position, score: Score) -> DrawAnswer:
    """Of the side that is not to move. `score` is the mover's, who offers."""
    lead = -score.value / position.game.decisive_lead
    if not position.can_win(position.turn.other):
        return DrawAnswer(True, "it has too little left to win")
    if lead > _LEVEL:
        return DrawAnswer(False, "it sees a forced win" if score.proven else "it stands better")
    if lead < -_WORSE:
        return DrawAnswer(True, "it stands worse")
    if score.proven or _is_late(position):
        return DrawAnswer(True, "the position is level, and little is left to play for")
    return DrawAnswer(False, "the position is level, but much is left to play for")


def offers_draw(position: Position, plies: Sequence[MoveRecord]) -> bool:
    """Whether the program that made the last ply offers one, after finding nothing for some moves."""
    margin = _LEVEL * position.game.decisive_lead
    scores = (ply.info.score if ply.info else None for ply in plies[::-2])
    level_moves = len(list(takewhile(lambda score: score and abs(score.value) <= margin, scores)))
    is_due = level_moves % _MOVES_BETWEEN_OFFERS == _LEVEL_MOVES_BEFORE_AN_OFFER
    return is_due and allows_agreed_draws(position.game) and _is_late(position)


def _is_late(position: Position) -> bool:
    """A position that was set up has no history, so its pieces count too."""
    game = position.game
    is_sparse = 3 * len(position.pieces()) <= len(game.start().pieces())
    return is_sparse or 2 * position.move_number() >= 0.75 * game.typical_plies
