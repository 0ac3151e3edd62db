"""Reads a SPEC: a kind or a path, then `key=value` words."""

import os
import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from engines.errors import InputError, unknown_name
from engines.game import Game
from players.catalog import all_kinds, get_kind
from players.evaluators import with_weights
from players.limits import Limits, TimeControl
from players.spec import PlayerSpec

LIMIT_KEYS = ("depth", "nodes", "move-time", "tc")
MAX_NAME_LENGTH = 100


def parse_entrants(texts: Iterable[str], game: Game) -> list[PlayerSpec]:
    """The players that some SPECs give, with a suffix on each name that clashes."""
    return with_distinct_names(spec for text in texts for spec in parse_specs(text, game))


def parse_spec(text: str, game: Game) -> PlayerSpec:
    """The one player that a SPEC gives."""
    specs = parse_specs(text, game)
    if len(specs) != 1:
        raise InputError(f"{text!r} gives {len(specs)} players, and one is needed here")
    return specs[0]


def parse_specs(text: str, game: Game) -> list[PlayerSpec]:
    try:
        head, settings = split_spec(text)
        return [_spec_of_kind(head, settings, game)]
    except InputError as error:
        raise InputError(f"player {text!r}: {error}") from None


def split_spec(text: str) -> tuple[str, dict[str, str]]:
    """Quotes group as in a shell, and backslashes are literal."""
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    try:
        words = list(lexer)
    except ValueError:
        raise InputError("a quote is not closed") from None
    if not words:
        raise InputError("give a kind of player, such as alphabeta")
    settings: dict[str, str] = {}
    for word in words[1:]:
        key, equals, value = word.partition("=")
        if not (key and equals):
            raise InputError(f"{word!r} is no key=value word; put quotes round a value that has spaces")
        key = key if "." in key else key.lower().replace("_", "-")
        if key in settings:
            raise InputError(f"{key} is given twice")
        settings[key] = value
    return words[0], settings


def join_spec(head: str, settings: Mapping[str, str]) -> str:
    """The inverse of `split_spec`."""
    return " ".join([shlex.quote(head), *(f"{shlex.quote(key)}={shlex.quote(v)}" for key, v in settings.items())])


def rebased(text: str, folder: Path) -> str:
    """A SPEC from a file in `folder`, with the relative paths in it made to hold anywhere."""

    def absolute(word: str) -> str:
        return str(folder.absolute() / word) if word and os.path.lexists(folder / word) else word

    if absolute(text) != text and not _is_kind(text):
        return join_spec(absolute(text), {})
    try:
        head, settings = split_spec(text)
    except InputError:
        return text  # parsing it reports the error
    for key in ("eval", "book", "syzygy", "dir", "log", "cmd"):
        if key in settings and (key not in ("eval", "cmd") or re.search(r"[./\\]", settings[key])):
            first, space, rest = settings[key].partition(" ")
            whole = absolute(settings[key])
            settings[key] = whole if whole != settings[key] or not space else f"{shlex.quote(absolute(first))} {rest}"
    return join_spec(head if _is_kind(head) else absolute(head), settings)


def _is_kind(word: str) -> bool:
    return word.lower() in [kind.name for kind in all_kinds()]


def parse_limits(settings: Mapping[str, str]) -> Limits:
    depth, nodes, move_time, tc = (settings.get(key) for key in LIMIT_KEYS)
    return Limits(
        move_time=None if move_time is None else _number(float, "move-time", move_time),
        tc=None if tc is None else TimeControl.parse(tc),
        depth=None if depth is None else int(_number(int, "depth", depth)),
        nodes=None if nodes is None else int(_number(int, "nodes", nodes)),
    )


def with_distinct_names(specs: Iterable[PlayerSpec]) -> list[PlayerSpec]:
    specs = list(specs)
    wanted = {spec.name.casefold() for spec in specs}
    taken: set[str] = set()
    named = []
    for spec in specs:
        name, number = spec.name, 1
        while name.casefold() in taken or (number > 1 and name.casefold() in wanted):
            number += 1
            name = f"{spec.name}-{number}"
        taken.add(name.casefold())
        named.append(replace(spec, name=name))
    return named


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable():
        raise InputError(f"a name has 1 to {MAX_NAME_LENGTH} printable characters, and {name[:120]!r} does not")
    return name


def _spec_of_kind(head: str, settings: dict[str, str], game: Game) -> PlayerSpec:
    kind = get_kind(head)
    known = {option.name: option for option in kind.options}
    settings = {key: known[key].checked(value) if key in known else value for key, value in settings.items()}
    options = {name: value for name, option in known.items() if (value := option.default_for(game)) is not None}
    for key, value in settings.items():
        if key in known:
            options[key] = value
        elif key != "name" and key not in LIMIT_KEYS:
            raise unknown_name("option", key, [*known, "name", *LIMIT_KEYS])
    spec = PlayerSpec(kind.name, checked_name(settings.get("name", kind.title)), options, parse_limits(settings))
    if "eval" in options:
        spec, source = with_weights(spec, game)
        if "eval" in settings:
            settings = {**settings, "eval": source}
    return kind.complete(replace(spec, text=join_spec(kind.name, settings)), game)


def _number(read: type[int] | type[float], key: str, text: str) -> float:
    try:
        return read(text)
    except ValueError:
        raise InputError(f"{key} must be a {'whole ' if read is int else ''}number, not {text!r}") from None
