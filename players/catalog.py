"""Finds kinds of player by name: the modules of this package, and the entry points `arena.players`."""

import importlib
from functools import cache
from pathlib import Path

from engines.errors import unknown_name
from engines.game import Game
from players.player import Player
from players.spec import Kind, PlayerSpec
from players.venue import HouseRules, Venue


@cache
def get_kind(name: str) -> Kind:
    """Raises InputError."""
    wanted = name.lower()
    for module in _modules():
        if module.endswith(f".{wanted}") and (kind := _kind_in(module)):  # the usual case imports no other kind
            return kind
    for kind in all_kinds():
        if kind.name == wanted:
            return kind
    raise unknown_name("player", name, [kind.name for kind in all_kinds()])


@cache
def all_kinds() -> tuple[Kind, ...]:
    from importlib.metadata import entry_points

    outside: list[Kind] = [point.load() for point in entry_points(group="arena.players")]
    return (*filter(None, map(_kind_in, _modules())), *outside)


def build_player(spec: PlayerSpec, game: Game, rules: HouseRules, venue: Venue) -> Player:
    from players.evaluators import own_code_in

    if own_code_in(spec):
        from players.own_terms import HostedPlayer

        return HostedPlayer(spec, rules, venue)
    return get_kind(spec.kind).build(spec, game, rules, venue)


def _modules() -> list[str]:
    package = Path(__file__).parent
    paths = (*sorted(package.glob("[!_]*.py")), *sorted(package.glob("external/[!_]*.py")))
    return [".".join(path.relative_to(package.parent).with_suffix("").parts) for path in paths]


def _kind_in(module: str) -> Kind | None:
    return getattr(importlib.import_module(module), "KIND", None)
