"""The words of a SPEC: quotes group as in a shell, and backslashes are literal."""

import shlex
import unicodedata
from collections.abc import Mapping

from engines.errors import InputError

MAX_NAME_LENGTH = 100


def split_words(text: str) -> list[str]:
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    try:
        return list(lexer)
    except ValueError:
        raise InputError("a quote is not closed") from None


def split_spec(text: str) -> tuple[str, dict[str, str]]:
    """The first word, and the `key=value` words after it."""
    words = split_words(text)
    if not words:
        raise InputError("give a kind of player, such as alphabeta, or the path of a bot")
    return words[0], settings_in(words[1:])


def settings_in(words: list[str]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for index, word in enumerate(words):
        key, equals, value = word.partition("=")
        if not equals and word.startswith("option."):
            name, equals, value = "_".join(words[index:]).partition("=")
            value = next((each.partition("=")[2] for each in words[index:] if "=" in each), "VALUE")
            advice = f"{name if equals else word}={shlex.quote(value)}"
            raise InputError(f"{word!r} has no value. A space in an option's name is an underscore: write {advice}")
        if not (key and equals):
            raise InputError(f"{word!r} is no key=value word; put quotes round a value that has spaces")
        if any(character in word for character in "\r\n\0"):
            raise InputError(f"{word!r} has a line break in it")  # it would be a command of its own to an engine
        key = key if "." in key else key.lower().replace("_", "-")
        if key in settings:
            raise InputError(f"{key} is given twice")
        settings[key] = value
    return settings


def join_spec(head: str, settings: Mapping[str, str]) -> str:
    """The inverse of `split_spec`."""
    return " ".join([shlex.quote(head), *(f"{shlex.quote(key)}={shlex.quote(v)}" for key, v in settings.items())])


def checked_name(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not 0 < len(name) <= MAX_NAME_LENGTH or any(unicodedata.category(each) in ("Cc", "Cs") for each in name):
        raise InputError(
            f"a name has 1 to {MAX_NAME_LENGTH} printable characters, and {name[:120]!r} does not", key="name"
        )
    return name
