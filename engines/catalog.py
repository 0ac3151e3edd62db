"""Finds games by name: the folders of this package, and the entry points `arena.games`."""

import importlib
from functools import cache
from pathlib import Path

from engines.errors import unknown_name
from engines.game import Game


def get_game(name: str) -> Game:
    """The game called `name`, such as "reversi" or "chess". Raises InputError."""
    wanted = name.strip().lower()
    if wanted in _folders():  # the usual case imports no other game
        return _built_in(wanted)
    for game in all_games():
        if wanted == game.name or wanted in game.aliases:
            return game
    raise unknown_name("game", name, [game.name for game in all_games()])


@cache
def all_games() -> tuple[Game, ...]:
    from importlib.metadata import entry_points

    outside: list[Game] = [point.load() for point in entry_points(group="arena.games")]
    return (*map(_built_in, _folders()), *outside)


@cache
def _folders() -> list[str]:
    return sorted(path.parent.name for path in Path(__file__).parent.glob("*/__init__.py"))


def _built_in(folder: str) -> Game:
    game: Game = importlib.import_module(f"engines.{folder}.game").GAME
    return game
