"""Finds kinds of player by name: the modules of `players`, and the entry points `arena.players`."""

import importlib
from functools import cache
from pathlib import Path

from engines.errors import InputError
from engines.plugins import Plugins, check_name
from players.player import Player
from players.specs.spec import Kind

_MODULES_WITH_KINDS = ("[!_]*.py", "external/bots/bot.py", "external/protocols/[!_]*.py")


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
    raise no_such_kind(name)


def no_such_kind(name: str, *other_choices: str) -> InputError:
    return _outside().missing(name, [*(kind.name for kind in all_kinds()), *other_choices])


@cache
def all_kinds() -> tuple[Kind, ...]:
    return (*_built_in(), *_outside().accepted)


@cache
def _outside() -> Plugins[Kind]:
    return Plugins("arena.players", "player", _kind_of_class)


def _kind_of_class(name: str, player: object, earlier: list[Kind]) -> Kind:
    if not (isinstance(player, type) and issubclass(player, Player)):
        raise TypeError(f"the entry point must name a subclass of Player, not {player!r}")
    check_name(name, (kind.name for kind in (*_built_in(), *earlier)), "player")
    description = (player.__doc__ or "From another package.").strip().partition("\n")[0]
    return Kind(name, player.__name__, description, lambda spec, game, rules, engine_cache: player())


def _built_in() -> list[Kind]:
    return [kind for kind in map(_kind_in, _modules()) if kind]


def _modules() -> list[str]:
    package = Path(__file__).parents[1]
    paths = [path for pattern in _MODULES_WITH_KINDS for path in sorted(package.glob(pattern))]
    return [".".join(path.relative_to(package.parent).with_suffix("").parts) for path in paths]


def _kind_in(module: str) -> Kind | None:
    return getattr(importlib.import_module(module), "KIND", None)
