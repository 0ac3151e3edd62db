"""An outside engine's program: its options in a SPEC, and a checksum that tells when it has been replaced."""

import hashlib
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from engines.errors import InputError
from engines.game import Game
from players.specs.commands import command_words, find_program
from players.specs.spec import Option, PlayerSpec

CHECKSUM = "program-checksum"
PROGRAM_OPTIONS = (
    Option("cmd", "The program and its arguments.", "command"),
    Option("dir", "Its working folder. By default its own, or a temporary one for a program on the PATH.", "path"),
    Option("log", "A file to which the protocol is appended.", "path"),
)
_SCRIPT_ENDINGS = (".py", ".pyz", ".jar", ".js", ".sh", ".dll", ".exe")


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
        raise InputError(f"cmd is missing: write {spec.kind} cmd=PROGRAM", key="cmd")
    words = command_words(spec.options["cmd"])
    script = next((word for word in words[1:] if word.lower().endswith(_SCRIPT_ENDINGS)), words[0])
    name = spec.name or Path(script).name.removesuffix(".exe").removesuffix(".py") or spec.kind
    return replace(spec, name=name, options={**spec.options, CHECKSUM: checksum_of(words)})
