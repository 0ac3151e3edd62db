"""Imports and exports of games as tasks."""

from collections.abc import Sequence
from pathlib import Path

from arena.library.importing import Imported, import_games, sources_of
from arena.library.reading import pasted
from arena.storage.store import Store
from arena.tournament.export.formats import export_games
from arena.wording import plural
from arena.workers.task import Task, TaskContext
from arena.workers.timing import defer_full_collections
from engines.catalog import get_game


class Import(Task[Imported], frozen=True):
    """Stores games as a new event. If it is stopped, it leaves nothing behind."""

    grace_seconds = 600.0  # removing a large import takes a while

    paths: list[str]
    text: str = ""
    """Read if there are no paths."""
    preferred: str | None = None
    name: str | None = None
    database: str | None = None
    reports_problems: bool = False
    """Each as it is met. The result lists only the first thousand."""
    only: bool = False
    """Whether files of another game than the preferred one are refused."""

    @classmethod
    def of_files(cls, paths: Sequence[Path]) -> "Import":
        return cls([str(path.absolute()) for path in paths])

    def run(self, context: TaskContext) -> Imported:
        defer_full_collections(deferred=False)  # a tree of moves is freed only by the collector
        sources = sources_of([*map(Path, self.paths)]) if self.paths else [pasted(self.text)]
        preferred = get_game(self.preferred) if self.preferred else None
        with Store(self.database, create=True) as store:
            return import_games(
                store,
                sources,
                self.name,
                preferred=preferred,
                only=self.only,
                on_progress=lambda share, games: context.advance(plural(games, "game"), share),
                on_problem=context.report if self.reports_problems else lambda problem: None,
            )


class Export(Task[int], frozen=True):
    """Writes stored games to a file. The result is their number."""

    ids: list[int]
    path: str

    def run(self, context: TaskContext) -> int:
        defer_full_collections(deferred=False)
        with Store() as store:
            return export_games(
                store, self.ids, Path(self.path), lambda share, games: context.advance(plural(games, "game"), share)
            )
