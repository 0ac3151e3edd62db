"""The value of `cmd=` in a SPEC: a program and its arguments."""

import os
import shlex
import shutil
from pathlib import Path

from engines.errors import InputError
from players.specs.words import split_words


def find_program(name: str) -> str | None:
    """Debian keeps engines in /usr/games, which is not on everyone's PATH."""
    return shutil.which(name, path=os.pathsep.join([os.environ.get("PATH", ""), "/usr/games", "/usr/local/games"]))


def command_words(text: str) -> list[str]:
    """An existing path is taken whole, spaces and all."""
    words = [text] if os.path.isfile(os.path.expanduser(text)) else split_words(text)  # noqa: PTH111, PTH113
    if not words:
        raise InputError("cmd is empty: give the engine's program", key="cmd")
    return words


def anchored_command(text: str, folder: Path) -> str:
    """The command with its files, relative to `folder`, made absolute, since the engine runs in another folder."""

    def absolute(word: str) -> str | None:
        path = folder.absolute() / os.path.expanduser(word)  # noqa: PTH111
        return str(path) if os.path.isfile(path) else None  # noqa: PTH113

    program, *arguments = [text] if absolute(text) else command_words(text)
    if os.path.dirname(program) or not find_program(program):  # noqa: PTH120
        program = absolute(program) or program
    return shlex.join([program, *(("." in word and absolute(word)) or word for word in arguments)])
