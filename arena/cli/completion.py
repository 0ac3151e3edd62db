"""What the Tab key offers, beyond the commands and flags that Typer knows."""

import os
import re
from contextlib import suppress

import typer

from engines.catalog import all_games
from engines.errors import Failure, InputError


def game_names() -> list[str]:
    return [game.name for game in all_games()]


def event_names(context: typer.Context) -> list[str]:
    from arena.storage.store import Store

    with suppress(InputError, Failure), Store(context.params.get("db")) as store:
        return [event.name for event in store.events()]
    return []


def escaped_for_bash(choice: str) -> str:
    """Bash inserts a choice as it is, and closes a quote that the user has opened."""
    words, index = os.environ["COMP_WORDS"].split("\n"), int(os.environ["COMP_CWORD"])
    quote = words[index][:1] if index < len(words) else ""
    if quote == "'":
        return choice.replace("'", r"'\''")
    return re.sub(r'["$`\\]' if quote == '"' else r"[^\w./+-]", r"\\\g<0>", choice)
