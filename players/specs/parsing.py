"""Reads a SPEC: a kind or a path, then `key=value` words."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from engines.errors import InputError, blaming, unknown_name
from engines.evaluation.weights import ORIGINAL
from engines.game import Game
from engines.search.parameters import with_defaults
from players.search.limits import Limits, TimeControl
from players.specs.catalog import get_kind, no_such_kind
from players.specs.commands import anchored_command
from players.specs.evaluators import search_parameters_in, with_weights
from players.specs.spec import OPTION_PREFIX, PARAMETER_PREFIX, Kind, PlayerSpec
from players.specs.words import checked_name, join_spec, settings_in, split_spec, split_words

LIMIT_KEYS = ("depth", "nodes", "move-time", "tc")
_KIND_OF_A_PATH = "bot"


def parse_entrants(texts: Iterable[str], game: Game) -> list[PlayerSpec]:
    """The players that some SPECs give, with a suffix on each name that clashes."""
    return named_apart([spec for text in texts for spec in parse_specs(text, game)])


def named_apart(specs: list[PlayerSpec]) -> list[PlayerSpec]:
    if sum(spec.name == "bot" for spec in specs) > 1:
        specs = [_named_after_folder(spec) if spec.name == "bot" else spec for spec in specs]
    return with_distinct_names(specs)


def parse_spec(text: str, game: Game) -> PlayerSpec:
    """The one player that a SPEC gives."""
    specs = parse_specs(text, game)
    if len(specs) != 1:
        raise InputError(f"{text!r} gives {len(specs)} players, and one is needed here")
    return specs[0]


def parse_specs(text: str, game: Game) -> list[PlayerSpec]:
    try:
        kind, settings = read_words(text, Path())
        spec = _spec_of_kind(kind, settings, game)
        return [replace(each, name=each.name or kind.title) for each in kind.expand(kind.complete(spec, game), game)]
    except InputError as error:
        raise InputError(f"player {text!r}: {error}", key=error.key) from None


def read_words(text: str, folder: Path) -> tuple[Kind, dict[str, str]]:
    """A SPEC's kind and settings, with the paths that are relative to `folder` made absolute. No file is read."""
    head, settings = _split_at_path(text.strip(), folder) or split_spec(text)
    if _is_kind(head):
        kind = get_kind(head)
    elif _exists(folder, head) or re.search(r"[/\\]|\.(py|zip)$", head, re.IGNORECASE):
        kind, settings = get_kind(_KIND_OF_A_PATH), {"path": head, **settings}
    else:
        raise no_such_kind(head, "the path of a bot")
    for option in kind.options:
        value = settings.get(option.name)
        if value is not None and option.form == "command":
            settings[option.name] = anchored_command(value, folder)
        elif value and (option.form == "path" or (option.form == "evaluation" and re.search(r"[./\\]", value))):
            settings[option.name] = str(folder.absolute() / os.path.expanduser(value))  # noqa: PTH111
    return kind, settings


def rebased(text: str, folder: Path) -> str:
    """A SPEC from a file in `folder`, made to hold in any working folder."""
    try:
        kind, settings = read_words(text, folder)
    except InputError:
        return text  # parsing it reports the error
    return join_spec(kind.name, settings)


def with_options(text: str, kind_name: str, options: Mapping[str, str]) -> str:
    """The SPEC with those of the options that it does not set itself, if it is of that kind."""
    try:
        kind, settings = read_words(text, Path())
    except InputError:
        return text  # parsing it reports the error
    return join_spec(kind.name, {**options, **settings}) if options and kind.name == kind_name else text


def with_original_evaluation(text: str) -> str:
    """The SPEC as the first release read it, whatever has become the default since."""
    for kind_name in ("alphabeta", "minmax"):
        text = with_options(text, kind_name, {"eval": ORIGINAL})
    return text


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


def _split_at_path(text: str, folder: Path) -> tuple[str, dict[str, str]] | None:
    """An existing path is taken whole, with its spaces and quotes, and settings may follow it."""
    for end in (len(text), *(gap.start() for gap in re.finditer(r"\s+(?=[\w.-]+=)", text))):
        if not _is_kind(text[:end]) and _exists(folder, text[:end]):
            return text[:end], settings_in(split_words(text[end:]))
    return None


def _exists(folder: Path, path: str) -> bool:
    return bool(path) and os.path.exists(folder / os.path.expanduser(path))  # noqa: PTH110, PTH111


def _is_kind(word: str) -> bool:
    try:
        return bool(word.replace("-", "_").isidentifier() and get_kind(word))
    except InputError:
        return False


def _spec_of_kind(kind: Kind, settings: dict[str, str], game: Game) -> PlayerSpec:
    if kind.games and game.name not in kind.games:
        raise InputError(f"{kind.name} is for {' and '.join(kind.games)}, not for {game.name}")
    known = {option.name: option for option in kind.options}
    options = {name: value for name, option in known.items() if (value := option.default_for(game)) is not None}
    for key, value in settings.items():
        if key in known:
            with blaming(key):
                options[key] = known[key].checked(value)
        elif kind.has_engine_options and key.startswith(OPTION_PREFIX):
            options[key] = value
        elif kind.has_search_parameters and key.startswith(PARAMETER_PREFIX):
            name = key.removeprefix(PARAMETER_PREFIX)
            options[key] = str(with_defaults(game.search_parameters, {name: int(_number(int, key, value))})[name])
        elif key != "name" and key not in LIMIT_KEYS:
            prefixes = [OPTION_PREFIX] * kind.has_engine_options + [PARAMETER_PREFIX] * kind.has_search_parameters
            raise unknown_name("option", key, [*known, *(f"{prefix}NAME" for prefix in prefixes), "name", *LIMIT_KEYS])
    name = checked_name(settings["name"]) if "name" in settings else ""
    spec = PlayerSpec(kind.name, name, options, parse_limits(settings))
    if "eval" in options:
        spec, source = with_weights(spec, game)
        if "eval" in settings:
            settings = {**settings, "eval": source}
    return replace(_without_default_parameters(spec, game), text=join_spec(kind.name, settings))


def _without_default_parameters(spec: PlayerSpec, game: Game) -> PlayerSpec:
    """So that spelling one out changes no hash."""
    defaults = {PARAMETER_PREFIX + each.name: str(each.default) for each in search_parameters_in(spec, game)}
    return replace(spec, options={key: value for key, value in spec.options.items() if defaults.get(key) != value})


def _named_after_folder(spec: PlayerSpec) -> PlayerSpec:
    settings = split_spec(spec.text)[1]
    folder = Path(settings.get("path", "")).resolve().parent.name
    return replace(spec, name=checked_name(folder[:90])) if folder.strip() and "name" not in settings else spec


def _number(read: type[int] | type[float], key: str, text: str) -> float:
    try:
        return read(text)
    except ValueError:
        raise InputError(f"{key} must be a {'whole ' if read is int else ''}number, not {text!r}", key=key) from None
