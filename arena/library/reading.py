"""Reads a file or pasted text of any game, in whichever format it turns out to be."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from engines.catalog import all_games
from engines.errors import InputError
from engines.game import Game
from engines.records.annotated import AnnotatedGame
from engines.records.formats import Entry, Format, Source

_HEAD_CHARACTERS = 40_000
_ENTRIES_TRIED = 8


class ReadingProblem(NamedTuple):
    """Something wrong with a file, or with one game in it."""

    source: str
    number: int
    """Of the game in its file, from 1. 0 if the problem is the whole file's."""
    line: int
    cause: str
    is_left_out: bool = True
    """False if the game came in all the same."""

    @property
    def sentence(self) -> str:
        """With what became of the game."""
        return f"{'Left out' if self.is_left_out else 'Note'}: {self}"

    def __str__(self) -> str:
        if not self.number:
            return self.cause
        return f"{self.source}, game {self.number}{f', line {self.line}' if self.line else ''}: {self.cause}"


class GameReader:
    """Yields the games of a file or text, and the problems with them.

    Raises InputError if no format fits. `preferred` decides where the text suits two games, as `c4 c5` does.
    """

    def __init__(self, source: Source, preferred: Game | None = None) -> None:
        self.source = source
        self.game, self.format = _recognise(source, preferred)

    def __iter__(self) -> Iterator[AnnotatedGame | ReadingProblem]:
        """A remark on a game comes before that game."""
        try:
            for number, (line, game, cause) in enumerate(self.format.read(self.source), 1):
                if cause:
                    yield ReadingProblem(self.source.name, number, line, cause, game is None)
                if game:
                    yield game
        except InputError as error:
            yield ReadingProblem(self.source.name, 0, 0, str(error))


def read_file(path: Path, preferred: Game | None = None) -> GameReader:
    return GameReader(Source.of_file(path), preferred)


def read_pasted(text: str, preferred: Game | None = None) -> GameReader:
    return GameReader(pasted(text), preferred)


def pasted(text: str) -> Source:
    return Source("The pasted text", text=text)


def known_endings() -> list[str]:
    return sorted({ending for game in all_games() for each in game.files.formats for ending in each.endings})


def without_companions(paths: list[Path]) -> list[Path]:
    """People select a whole folder, with its files of names."""
    companions = {ending for game in all_games() for each in game.files.formats for ending in each.companions}
    return [path for path in paths if path.suffix.lower() not in companions] or paths


def _recognise(source: Source, preferred: Game | None) -> tuple[Game, Format]:
    ending = source.path.suffix.lower() if source.path else ""
    choices = [(game, each) for game in all_games() for each in game.files.formats]
    for game, each in choices:
        if each.write is None and ending in each.endings:
            return game, each
        if ending in each.companions:
            raise InputError(f"{source.name} holds only names: open the {each.endings[0]} file beside it")
    head = _head(source)
    if not head.strip():
        raise InputError(f"{source.name} is empty")
    choices = [choice for choice in choices if choice[1].write]
    choices = [choice for choice in choices if _has(choice[1].signature, head)] or choices
    if len(choices) == 1:
        return choices[0]

    def promise(choice: tuple[Game, Format]) -> tuple[int, ...]:
        game, each = choice
        is_signed, is_hinted = _has(each.signature, head), _has(each.hint, head)
        games = [entry.game for entry in _first_entries(each, head) if entry.game]
        reads = any(is_signed or each.is_position or found.root.children for found in games)
        rank, named = each.rank * is_signed, ending in each.endings and ending != ".txt"
        return rank > 0, reads, rank, is_signed, named, is_hinted and not reads, game is preferred, is_hinted

    promises = {choice: promise(choice) for choice in choices}
    game, best = max(choices, key=promises.__getitem__)
    if not any(promises[game, best][:-2]):
        titles = ", ".join(dict.fromkeys(each.title for game in all_games() for each in game.files.formats))
        raise InputError(f"{source.name} is no game or position in a format that Arena reads: {titles}")
    return game, best


def _head(source: Source) -> str:
    lines, size = list[str](), 0
    try:
        for _, line in source.lines():
            if lines or (line.strip() and not line.startswith(("#", "%"))):
                lines.append(line[:_HEAD_CHARACTERS])
                if (size := size + len(line) + 1) > _HEAD_CHARACTERS:
                    break
    except InputError:
        if not lines:  # otherwise the reader will come upon it, after the good games
            raise
    return "\n".join(lines)


def _has(pattern: str, head: str) -> bool:
    return bool(pattern and re.search(pattern, head, re.MULTILINE))


def _first_entries(candidate: Format, head: str) -> list[Entry]:
    with suppress(InputError):
        return list(islice(candidate.read(Source("", text=head)), _ENTRIES_TRIED))
    return []
