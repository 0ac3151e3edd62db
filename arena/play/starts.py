"""The positions from which a game can begin."""

import random

from assets import ASSETS
from engines.game import Game
from engines.position import Position

USUAL, RANDOM_OPENING = "Usual start", "Random opening"
_SHIPPED = "builtin"


def start_titles(game: Game) -> list[str]:
    suites = game.files.named_suites
    has_openings = _SHIPPED in suites or (ASSETS / "openings" / f"{game.name}.txt").exists()
    return [USUAL, *[RANDOM_OPENING] * has_openings, *(name.capitalize() for name in suites if name != _SHIPPED)]


def draw_start(game: Game, title: str) -> Position:
    """A random opening is one of the balanced ones that tournaments use."""
    if title == USUAL:
        return game.start()
    from arena.tournament.openings import load_openings

    return game.replay(*random.choice(load_openings(game, _SHIPPED if title == RANDOM_OPENING else title)))
