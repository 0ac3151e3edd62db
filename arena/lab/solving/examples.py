"""A position that is small enough to solve, for any game."""

import random

from engines.game import Game, Position

_GAMES_TRIED = 20
_MOST_PLIES = 400
_MOVES_LEFT = 12


def small_position(game: Game, rng: random.Random | None = None) -> Position:
    """From near the end of a random game: a few moves from a full board, or a move or two from a mate."""
    rng = rng or random.Random()
    position = game.start()
    for _ in range(_GAMES_TRIED):
        position = game.start()
        for _ in range(_MOST_PLIES):
            left = position.max_moves_left()
            if outcome := position.outcome():
                if outcome.winner and position.previous:
                    return position.previous
                break
            if left is not None and left <= _MOVES_LEFT:
                return position
            position = position.play(rng.choice(position.legal_moves()))
    return position
