"""An outside engine's command line: finding the program, and telling when it has been replaced."""

import hashlib
import os
import shlex
import shutil
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from engines.errors import InputError
from engines.game import Game
from players.specs.spec import Option, PlayerSpec
from players.specs.words import split_words

CHECKSUM = "program-checksum"
PROGRAM_OPTIONS = (
    Option("cmd", "The program and its arguments.", "command"),
    Option("dir", "Its working folder. By default its own, or a temporary one for a program on the PATH.", "path"),
    Option("log", "A file to which the protocol is appended.", "path"),
)
_SCRIPT_ENDINGS = (".py", ".pyz", ".jar", ".js", ".sh", ".dll", ".exe")


def find_program(name: str) -> str | None:
    """Debian keeps engines in /usr/games, which is not on everyone's PATH."""
    return shutil.which(name, path=os.pathsep.join([os.environ.get("PATH", ""), "/usr/games", "/usr/local/games"]))


def command_words(text: str) -> list[str]:
    """An existing path is taken whole, spaces and all."""
    words = [text] if os.path.isfile(os.path.expanduser(text)) else split_words(text)  # noqa: PTH111, PTH113
    if not words:
        raise InputError("cmd is empty: give the engine's program")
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


def checksum_of(words: list[str]) -> str:
    """Of the program, and of the script that it is given, if any."""
    scripts = [word for word in words[1:] if word.lower().endswith(_SCRIPT_ENDINGS)]
    digests = []
    for path in (find_program(words[0]) or words[0], *scripts[:1]):
        try:
            status = Path(path).stat()
            digests.append(_file_digest(path, status.st_mtime_ns, status.st_size))
        except OSError:
            digests.append("missing")
    return "+".join(digests)


@lru_cache(256)
def _file_digest(path: str, modified: int, size: int) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def complete_program(spec: PlayerSpec, game: Game) -> PlayerSpec:
    if "cmd" not in spec.options:
        raise InputError(f"cmd is missing: write {spec.kind} cmd=PROGRAM")
    words = command_words(spec.options["cmd"])
    script = next((word for word in words[1:] if word.lower().endswith(_SCRIPT_ENDINGS)), words[0])
    name = spec.name or Path(script).name.removesuffix(".exe").removesuffix(".py") or spec.kind
    return replace(spec, name=name, options={**spec.options, CHECKSUM: checksum_of(words)})
