"""Chooses the format by the file's ending."""

from pathlib import Path

from arena.tournament.export.games import write_json, write_records
from arena.tournament.export.marks import write_marks
from arena.tournament.export.report import write_report
from arena.tournament.export.source import ExportSource
from arena.tournament.store import Store, StoredEvent
from engines.catalog import get_game
from engines.errors import InputError
from engines.game import Game
from engines.textfiles import atomic_writer


def endings_for(game: Game) -> list[str]:
    return [*game.files.writers, ".csv", ".json", ".html"]


def export_event(store: Store, event: StoredEvent, path: Path, *, superseded: bool = False) -> int:
    """Returns the number of games. With `superseded`, they are those that no longer count."""
    game, ending = get_game(event.settings.game), path.suffix.lower()
    if ending not in endings_for(game):
        raise InputError(f"{path.name}: a {game.title} event exports to {', '.join(endings_for(game))}")
    if superseded and ending in (".csv", ".html"):
        raise InputError(f"superseded games have no standings: export them to .json, not {ending}")
    if path.resolve() == store.path.resolve():
        raise InputError(f"{path} is the database itself: choose another file")
    source = ExportSource(store, event, superseded=superseded)
    # Spreadsheets take a CSV file for UTF-8 only if it has a byte-order mark.
    with atomic_writer(path, "utf-8-sig" if ending == ".csv" else "utf-8") as file:
        if ending == ".csv":
            write_marks(source.standings, file)
        elif ending == ".json":
            write_json(source, file)
        elif ending == ".html":
            write_report(source, file)
        else:
            write_records(source, game.files.writers[ending], file)
    return len(source.rows)
