"""Events as TOML files. The keys are the flags of `arena run`."""

import re
from pathlib import Path
from typing import Any

import msgspec
import tomli_w

from arena.settings.event import SETTINGS, Event
from arena.settings.rubric import Rubric, make_rubric
from engines.errors import InputError, blaming, unknown_name
from engines.textfiles import atomic_writer, check_version, parse_toml, read_text
from players.specs.parsing import LIMIT_KEYS, rebased, with_original_evaluation

FORMAT_VERSION = 2
_TYPE_WORDS = {
    "str": "text in quotes",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list in square brackets",
}


def make_event(settings: dict[str, Any]) -> Event:
    """From keys as an event file has them. Raises InputError."""
    settings = _with_keys(settings)
    for key, value in settings.items():
        if key not in SETTINGS:
            raise unknown_name("setting", key, SETTINGS)
        if (choices := SETTINGS[key].choices) and isinstance(value, str):
            settings[key] = value.strip().lower().replace(" ", "-").replace("_", "-")
            if settings[key] not in choices:
                with blaming(key):
                    raise unknown_name(key, value, choices)
    if "game" not in settings:
        raise InputError("the game is missing: give one, such as reversi or chess", key="game")
    if isinstance(settings.get("sprt"), str):
        settings["sprt"] = [bound.strip() for bound in settings["sprt"].split(",")]
    if isinstance(settings.get("forbid"), str):
        settings["forbid"] = settings["forbid"].replace(",", " ").split()
    if isinstance(settings.get("tc"), int | float):
        settings["tc"] = str(settings["tc"])
    if (rubric := settings.get("rubric")) is not None:
        settings["rubric"] = read_rubric(Path(rubric)) if isinstance(rubric, str) else make_rubric(rubric)
    try:
        event = msgspec.convert(settings, Event, strict=False)
    except msgspec.ValidationError as error:
        raise _in_plain_words(error, settings) from None
    event.check()
    return event


def _read_settings(path: Path) -> dict[str, Any]:
    """An event file's keys, with its relative paths made to hold in any working folder."""
    document = parse_toml(read_text(path, limit=16 * 2**20), str(path))
    is_first_version = document.get("version") == 1
    check_version(document, FORMAT_VERSION, str(path))

    def player(text: str) -> str:
        text = rebased(text, path.parent)
        return with_original_evaluation(text) if is_first_version else text

    settings = _with_keys(document)
    for key in ("players", "references"):
        if isinstance(settings.get(key), list):
            settings[key] = [player(text) if isinstance(text, str) else text for text in settings[key]]
    for key in (key for key, setting in SETTINGS.items() if setting.is_path):
        if isinstance(settings.get(key), str) and (path.parent / settings[key]).exists():
            settings[key] = str(path.parent.absolute() / settings[key])
    return settings


def read_event(path: Path, overrides: dict[str, Any] | None = None) -> Event:
    settings, overrides = _read_settings(path), _with_keys(overrides or {})
    if overrides.keys() & LIMIT_KEYS:
        settings = {key: value for key, value in settings.items() if key not in LIMIT_KEYS}
    try:
        return make_event(settings | overrides)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def read_rubric(path: Path) -> Rubric:
    """From the `[rubric]` table of a file, which may be a whole event's. Raises InputError."""
    with blaming("rubric"):
        table = _read_settings(path).get("rubric")
        if not isinstance(table, dict):
            raise InputError(f"{path} has no [rubric] table")
        try:
            return make_rubric(table)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None


def write_event(event: Event, path: Path) -> None:
    """Settings that have their default are left out."""
    values = msgspec.to_builtins(event)
    settings = {key: values[key] for key, each in SETTINGS.items() if getattr(event, each.name) != each.default}
    with atomic_writer(path) as file:
        file.write(tomli_w.dumps({"version": FORMAT_VERSION, **settings}))


def _with_keys(settings: dict[str, Any]) -> dict[str, Any]:
    return {name.lower().replace("_", "-"): value for name, value in settings.items()}


def _in_plain_words(error: msgspec.ValidationError, settings: dict[str, Any]) -> InputError:
    found = re.match(r"Expected `(\w+).* at `\$\.([\w-]+)", str(error))
    if not found:
        return InputError(str(error))
    kind, key = found.groups()
    if key == "sprt":
        return InputError("sprt must be two numbers, such as 0,5", key=key)
    return InputError(f"{key} must be {_TYPE_WORDS.get(kind, kind)}, not {settings[key]!r:.80}", key=key)
