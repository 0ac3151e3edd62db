"""The tournament results of the players as they are now."""

from contextlib import suppress
from typing import NamedTuple

from arena.storage.store import Store
from engines.errors import InputError
from engines.game import Game
from players.specs.parsing import parse_spec


class Record(NamedTuple):
    """The results of one version of a player, in one game."""

    game: str
    version: str
    wins: int
    draws: int
    losses: int

    def __str__(self) -> str:
        return f"+{self.wins:,} ={self.draws:,} −{self.losses:,}"


def current_records(specs: dict[str, str], game: Game, store: Store) -> dict[str, Record]:
    """By name. The games of a namesake, or from before a change of code, weights or settings, do not count."""
    results, records = store.search.records(game.name), {}
    for name in specs.keys() & {name for name, _ in results}:
        with suppress(InputError, KeyError):  # it cannot play this game, or this version has not
            version = parse_spec(specs[name], game).content_hash()
            records[name] = Record(game.name, version, *results[name, version])
    return records
