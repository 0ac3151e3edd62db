"""The strip that runs a tab's task, and shows meanwhile what it is doing."""

from typing import Any, NamedTuple

from PySide6.QtWidgets import QWidget

from arena.gui.tasks import Listener, TaskRunner
from arena.gui.widgets.parts import Elided, button, row
from arena.gui.widgets.progress import ProgressBar
from arena.lab.trees.outline import Outline
from arena.lab.trees.tree import Trace
from arena.workers.task import Status, Task
from engines.errors import Failure, Stopped


class Outlined(NamedTuple):
    trace: Trace
    outlines: list[Outline]


class BusyStrip(QWidget):
    """Shown while a task is at work. The listener hears a trace as `Outlined`, and an early stop as a Failure."""

    def __init__(self, listener: Listener) -> None:
        super().__init__()
        self.tasks, self._listener = TaskRunner(self, unpack=_outlined), listener
        self.status, self.stop_button = Elided(role="muted"), button("Stop", self.tasks.stop)
        bar = ProgressBar()
        bar.show_share(None)
        bar.setFixedWidth(96)
        self.setLayout(row(bar, self.status, self.stop_button, grow=self.status))
        self.hide()
        self.tasks.busy_changed.connect(self.setVisible)

    def start(self, task: Task[Any]) -> None:
        self.status.setText("Working…")
        self.tasks.start(task, self._hear)

    def _hear(self, report: object) -> None:
        if isinstance(report, Status):
            self.status.setText(report.text)
        else:
            self._listener(Failure("it was stopped before it had an answer") if isinstance(report, Stopped) else report)


def _outlined(report: object) -> object:
    return Outlined(report, [Outline(tree) for tree in report.trees]) if isinstance(report, Trace) else report
