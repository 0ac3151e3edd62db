"""Finds games by name: the folders of this package, and the entry points `arena.games`."""

import importlib
import sys
from functools import cache
from pathlib import Path

from engines.errors import InputError, unknown_name
from engines.game import Game

_NEEDED = ("name", "title")


def get_game(name: str) -> Game:
    """The game called `name`, such as "reversi" or "chess". Raises InputError."""
    wanted = name.strip().lower()
    if wanted in _folders():  # the usual case imports no other game
        return _built_in(wanted)
    for game in all_games():
        if wanted == game.name or wanted in game.aliases:
            return game
    if problem := _outside()[1].get(wanted):
        raise InputError(problem)
    raise unknown_name("game", name, [game.name for game in all_games()])


@cache
def all_games() -> tuple[Game, ...]:
    return (*map(_built_in, _folders()), *_outside()[0])


def forget_games() -> None:
    """Look for other packages' games anew, as after installing one."""
    all_games.cache_clear()
    _outside.cache_clear()


@cache
def _outside() -> tuple[list[Game], dict[str, str]]:
    """Other packages' games, and by name why each of the rest is left out. One bad package spoils no other game."""
    from importlib.metadata import entry_points

    games: list[Game] = []
    problems = {}
    for point in sorted(entry_points(group="arena.games"), key=lambda point: point.name):
        try:
            games.append(_checked(point.load(), [*_folders(), *(game.name for game in games)]))
        except Exception as error:
            problem = f"the game {point.name} ({point.value}) cannot be loaded: {type(error).__name__}: {error}"
            problems[point.name.lower()] = problem
            print(f"arena: {problem}", file=sys.stderr)
    return games, problems


def _checked(game: object, taken: list[str]) -> Game:
    if not isinstance(game, Game):
        raise TypeError(f"the entry point must name an instance of a Game, not {game!r}")
    if missing := [attribute for attribute in _NEEDED if not hasattr(game, attribute)]:
        raise TypeError(f"its class must set {' and '.join(missing)}")
    if game.name != game.name.lower() or not game.name.replace("-", "_").isidentifier():
        raise ValueError(f"its name must be one word in lower case, not {game.name!r}")
    if game.name in taken:
        raise ValueError(f"another game is called {game.name}")
    return game


@cache
def _folders() -> list[str]:
    return sorted(path.parent.name for path in Path(__file__).parent.glob("*/game.py"))


def _built_in(folder: str) -> Game:
    game: Game = importlib.import_module(f"engines.{folder}.game").GAME
    return game
