"""Positions reached by seeded random play."""

import random

from hypothesis import strategies as st


def random_line(game, seed, plies, start=None):
    """Every position of a random game, up to `plies` or its end."""
    rng, position = random.Random(seed), game.start(start)
    for _ in range(plies):
        if position.outcome():
            break
        position = position.play(rng.choice(position.legal_moves()))
    return position.history()


def live_position(game, seed, plies, start=None):
    """The last position of a random line in which the game is not over."""
    line = random_line(game, seed, plies, start)
    return line[-2] if line[-1].outcome() else line[-1]


def live_positions(game, max_plies=None):
    plies = st.integers(0, max_plies or 2 * game.typical_plies)
    return st.builds(live_position, st.just(game), st.integers(0, 10**6), plies)
