"""Working on a run as a task."""

from arena.tuning.runs.run import Session
from arena.tuning.runs.store import AnyRun, carry_on
from arena.tuning.tasks import watch_own_terms
from arena.workers.task import Task, TaskContext
from arena.workers.timing import defer_full_collections


class ContinueRun(Task[AnyRun], frozen=True):
    """Reports the run as it changes. The result is the run as it stands when it is finished or stopped."""

    grace_seconds = 2.0

    name: str
    jobs: int | None = None
    watched: bool = False

    def run(self, context: TaskContext) -> AnyRun:
        defer_full_collections()
        watch_own_terms(context)
        return carry_on(self.name, Session(context, self.jobs, self.watched))
