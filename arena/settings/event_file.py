"""Events as TOML files. The keys are the flags of `arena run`."""

import re
from pathlib import Path
from typing import Any, get_args

import msgspec
import tomli_w

from arena.settings.event import Event, Format
from arena.statistics.sprt import Model
from engines.errors import InputError, unknown_name
from engines.textfiles import atomic_writer, check_version, parse_toml, read_text
from players.specs.parsing import rebased

FORMAT_VERSION = 1
_KEYS = [field.encode_name for field in msgspec.structs.fields(Event)]
_CHOICES = {"format": get_args(Format), "sprt-model": get_args(Model)}
_TYPE_WORDS = {
    "str": "text in quotes",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list in square brackets",
}


def make_event(settings: dict[str, Any]) -> Event:
    """From keys as an event file has them. Raises InputError."""
    settings = {key.lower().replace("_", "-"): value for key, value in settings.items()}
    for key, value in settings.items():
        if key not in _KEYS:
            raise unknown_name("setting", key, _KEYS)
        if key in _CHOICES and isinstance(value, str):
            settings[key] = value.strip().lower().replace(" ", "-").replace("_", "-")
            if settings[key] not in _CHOICES[key]:
                raise unknown_name(key, value, _CHOICES[key])
    if "game" not in settings:
        raise InputError("the game is missing: give one, such as reversi or chess")
    if isinstance(settings.get("sprt"), str):
        settings["sprt"] = [bound.strip() for bound in settings["sprt"].split(",")]
    if isinstance(settings.get("tc"), int | float):
        settings["tc"] = str(settings["tc"])
    try:
        event = msgspec.convert(settings, Event, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(_in_plain_words(error, settings)) from None
    event.check()
    return event


def read_settings(path: Path) -> dict[str, Any]:
    """An event file's keys, with its relative paths made to hold in any working folder."""
    document = parse_toml(read_text(path, limit=16 * 2**20), str(path))
    check_version(document, FORMAT_VERSION, str(path))
    settings = {key.lower().replace("_", "-"): value for key, value in document.items()}
    for key in ("players", "references"):
        if isinstance(settings.get(key), list):
            settings[key] = [rebased(text, path.parent) if isinstance(text, str) else text for text in settings[key]]
    for key in ("openings", "syzygy"):
        if isinstance(settings.get(key), str) and (path.parent / settings[key]).exists():
            settings[key] = str(path.parent.absolute() / settings[key])
    return settings


def read_event(path: Path, overrides: dict[str, Any] | None = None) -> Event:
    settings = read_settings(path)
    if overrides and overrides.keys() & {"move-time", "tc", "depth", "nodes"}:
        settings = {key: value for key, value in settings.items() if key not in ("move-time", "tc", "depth", "nodes")}
    try:
        return make_event(settings | (overrides or {}))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def write_event(event: Event, path: Path) -> None:
    """Settings that have their default are left out."""
    defaults = msgspec.to_builtins(Event(game=""))
    settings = {key: value for key, value in msgspec.to_builtins(event).items() if value != defaults[key]}
    with atomic_writer(path) as file:
        file.write(tomli_w.dumps({"version": FORMAT_VERSION, **settings}))


def _in_plain_words(error: msgspec.ValidationError, settings: dict[str, Any]) -> str:
    found = re.match(r"Expected `(\w+).* at `\$\.([\w-]+)", str(error))
    if not found:
        return str(error)
    kind, key = found.groups()
    wanted = "two numbers, ELO0,ELO1" if key == "sprt" else _TYPE_WORDS.get(kind, kind)
    return f"{key} must be {wanted}, not {settings[key]!r:.80}"
