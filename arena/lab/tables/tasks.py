"""Building and verifying endgame tables as a task."""

from arena.lab.tables.listing import find_endgames
from arena.workers.task import Task, TaskContext
from engines.retrograde.endgame import Stage, Watcher, with_needs
from engines.retrograde.folder import TableFolder


class BuildTables(Task[None], frozen=True):
    """Builds tables with those that they need, and reports each `Stage`. A build that is stopped can resume."""

    grace_seconds = 2.5  # in which it writes its checkpoint

    tables: tuple[tuple[str, str], ...]
    """Each a game and a name."""
    verify_only: bool

    def run(self, context: TaskContext) -> None:
        work = TableFolder().verify if self.verify_only else TableFolder().build
        for endgame in with_needs(each for game, name in self.tables for each in find_endgames([name], game)):
            work(endgame, watcher(context))


def watcher(context: TaskContext) -> Watcher:
    def watch(stage: Stage) -> None:
        context.check()
        context.update(stage)

    return watch
