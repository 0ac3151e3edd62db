"""Brings files into the database as one event, at the same cost for each game however many there are."""

import hashlib
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from arena.library.reading import GameReader, ReadingProblem, without_companions
from arena.storage.database import packed
from arena.storage.games import ImportedGame
from arena.storage.listings import listing_of
from arena.storage.rows import StoredEvent
from arena.storage.store import Store
from arena.storage.trees import StoredTree
from arena.wording import plural
from engines.errors import InputError
from engines.game import Game
from engines.position import Side
from engines.records.annotated import AnnotatedGame
from engines.records.formats import Source
from players.specs.words import MAX_NAME_LENGTH

MAX_PROBLEMS_KEPT = 1000
_BATCH_SECONDS = 0.25
"""Games are read outside a transaction and then stored together, so that other writers hardly wait."""


@dataclass
class Imported:
    """The result of an import: its event, and counts of what came in and what did not."""

    name: str = ""
    game: str = ""
    created: float = 0.0
    """Of the event, which keeps it when it is renamed."""
    games: int = 0
    left_out: int = 0
    """Games, and files that could not be read to their end."""
    files_left_out: int = 0
    """Those of `left_out` that are files of which nothing was read."""
    remarks: int = 0
    problems: list[ReadingProblem] = field(default_factory=list)
    """The first thousand."""

    def __str__(self) -> str:
        games = self.left_out - self.files_left_out
        counts = [f"{games:,} left out"] if games else []
        counts += [f"{plural(self.files_left_out, 'file')} not read"] if self.files_left_out else []
        counts += [plural(self.remarks, "note")] if self.remarks else []
        done = f"Imported {plural(self.games, 'game')} as “{self.name}”" if self.games else "Nothing was imported"
        return f"{done}{': ' if counts else ''}{', '.join(counts)}."


Progress = Callable[[float, int], object]
"""Called with the share that is done, and the games so far."""


def sources_of(paths: Sequence[Path]) -> list[Source]:
    """A folder or a ZIP stands for the files in it. Raises InputError for a file that is not there."""
    files: list[Path] = []
    for path in paths:
        try:
            inside = sorted(path.iterdir()) if path.is_dir() else None
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        files += [path] if inside is None else [each for each in inside if each.is_file() and each.name[0] != "."]
    if not files:
        raise InputError(f"{paths[0]} holds no files")
    return without_companions([member for path in files for member in _members(Source.of_file(path))])


def _members(source: Source) -> list[Source]:
    try:
        return source.members()
    except InputError:
        return [source]  # its reader reports it, and the other files still come in


def import_games(
    store: Store,
    sources: Sequence[Source],
    name: str | None = None,
    *,
    preferred: Game | None = None,
    only: bool = False,
    on_progress: Progress = lambda share, games: None,
    on_problem: Callable[[ReadingProblem], object] = lambda problem: None,
) -> Imported:
    """An import that is interrupted, or that finds no good game, leaves nothing behind. Raises InputError."""
    result, readers = Imported(), list[GameReader]()

    def report(problem: ReadingProblem) -> None:
        result.left_out += problem.is_left_out
        result.remarks += not problem.is_left_out
        if len(result.problems) < MAX_PROBLEMS_KEPT:
            result.problems.append(problem)
        on_problem(problem)

    for source in sources:
        try:
            reader = GameReader(source, readers[0].game if readers else preferred, only=only)
            if readers and reader.game is not readers[0].game:
                titles = f"{reader.game.title}, and this import is of {readers[0].game.title}"
                raise InputError(f"{source.name} holds {titles}: import it by itself")
            readers.append(reader)
        except InputError as error:
            result.files_left_out += 1
            report(ReadingProblem(source.name, 0, 0, str(error)))
    if not readers:
        return result

    event = store.add_import(readers[0].game.name, name, _stem(readers[0].source))
    result.name, result.game, result.created = event.name, event.settings.game, event.created
    is_complete = False
    try:
        with store.lock(event):
            for share in _store_games(store, event, readers, result, report):
                on_progress(share, result.games)
            store.set_progress(event, result.games, finished=True)
        is_complete = result.games > 0
    finally:
        if not is_complete:
            store.delete_event(event)
    return result


def _store_games(
    store: Store,
    event: StoredEvent,
    readers: list[GameReader],
    result: Imported,
    report: Callable[[ReadingProblem], None],
) -> Iterator[float]:
    """Yields the share that is done after each batch."""
    seats: dict[str, int] = {}
    batch: list[ImportedGame] = []
    total, before, due = sum(reader.source.size for reader in readers), 0, time.monotonic() + _BATCH_SECONDS
    for reader in readers:
        reader.source.done, found = 0, False
        for each in reader:
            found = True
            if isinstance(each, ReadingProblem):
                report(each)
            else:
                batch.append(_imported(each, result.games))
                result.games += 1
            if time.monotonic() > due:
                store.games.add_imported(event, batch, seats)
                yield (before + reader.source.done) / max(1, total)
                batch, due = [], time.monotonic() + _BATCH_SECONDS
        if not found:
            report(ReadingProblem(reader.source.name, 0, 0, f"{reader.source.name} holds no game"))
        before += reader.source.size
    store.games.add_imported(event, batch, seats)
    yield 1.0


def _imported(game: AnnotatedGame, number: int) -> ImportedGame:
    tree, names = StoredTree.of(game), (game.name_of(Side.FIRST), game.name_of(Side.SECOND))
    moves = tree.main_line()
    digest = hashlib.blake2b(repr((names, tree.start, moves)).encode(), digest_size=7).digest()
    return ImportedGame(number, listing_of(game), packed(tree), names, game.outcome, len(moves), int.from_bytes(digest))


def _stem(source: Source) -> str:
    named = Source.of_file(source.path) if source.path else None  # a member of a ZIP goes by the ZIP's name
    stem = "".join(filter(str.isprintable, named.stem if named else "Pasted games"))
    return " ".join(stem.split())[: MAX_NAME_LENGTH - 10].strip() or "Imported games"
