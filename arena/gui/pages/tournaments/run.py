"""An event that this window is coordinating, on a thread of its own."""

from PySide6.QtCore import QObject, Signal

from arena.gui.background import BackgroundCall
from arena.storage.rows import StoredEvent
from arena.tournament.runner import Runner
from arena.tournament.watch import Watch


class EventRun(QObject):
    ended = Signal(str)
    """With the error that ended it, or nothing."""

    def __init__(self, event: StoredEvent, jobs: int, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = jobs
        self.is_paused = False
        self.watch = Watch()
        self.runner = Runner(None, event.name, self.watch, jobs)
        self._background = BackgroundCall(self, self.ended.emit)
        self._background.start(self.runner.run, lambda standings: self.ended.emit(""))

    def set_paused(self, paused: bool) -> None:
        self.is_paused = paused
        self.runner.pool.set_paused(paused)
        self.watch.restart_pace()

    def set_jobs(self, jobs: int) -> None:
        self.jobs = jobs
        self.runner.pool.set_size(jobs)
        self.watch.restart_pace()
