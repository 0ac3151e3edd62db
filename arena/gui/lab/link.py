"""A tab's line to its worker process, and the strip that shows the work going on."""

from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from arena.gui.background import Courier
from arena.gui.widgets import Elided, button, row
from arena.lab import jobs
from arena.lab.trees.outline import Outline
from arena.lab.trees.tree import Trace
from arena.match.messages import WorkerLost
from arena.match.worker import Worker


class Outlined(NamedTuple):
    trace: Trace
    outlines: list[Outline]


class Link(Courier):
    """Only the latest job is answered. The process starts with the first."""

    found = Signal(object)
    """With a finding of `arena.lab.jobs`. A trace comes as `Outlined`."""
    busy_changed = Signal(bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.is_busy = False
        self._worker: Worker | None = None
        self._ticket = 0

    def start(self, job: jobs.Job) -> None:
        self._worker = self._worker or Worker(self._receive, "arena.lab.worker_main", jobs.Answer)
        self._ticket += 1
        self._worker.send(jobs.Order(self._ticket, job))
        self._set_busy(True)

    def stop(self) -> None:
        """The job still reports what it has."""
        if self._worker:
            self._worker.send(jobs.Order(self._ticket, None))

    def cancel(self) -> None:
        self.stop()
        self._ticket += 1
        self._set_busy(False)

    def shut_down(self) -> None:
        self.cancel()
        if self._worker:
            self._worker.join()
            self._worker = None

    def _receive(self, worker: Worker, report: jobs.Answer | WorkerLost) -> None:
        """On the worker's thread, which also spares the window the laying out of a large tree."""
        if isinstance(report, WorkerLost):
            self.post(lambda: self._lose(report.cause))
        elif report.ticket == self._ticket:
            finding: object = report.finding
            if isinstance(finding, jobs.Traced):
                finding = Outlined(finding.trace, [Outline(tree) for tree in finding.trace.trees])
            self.post(lambda: self._deliver_finding(report.ticket, finding))

    def _lose(self, cause: str) -> None:
        self._worker = None
        if self.is_busy:
            self._deliver_finding(self._ticket, jobs.Ended(f"the Lab's process ended unexpectedly: {cause}"))

    def _deliver_finding(self, ticket: int, finding: object) -> None:
        if ticket == self._ticket and self.is_busy:
            if isinstance(finding, jobs.Ended):
                self._set_busy(False)
            self.found.emit(finding)

    def _set_busy(self, is_busy: bool) -> None:
        self.is_busy = is_busy
        self.busy_changed.emit(is_busy)


class BusyStrip(QWidget):
    """Shown while any of its links is at work."""

    def __init__(self, *links: Link) -> None:
        super().__init__()
        self._links = links
        self.status = Elided(role="muted")
        self.stop_button = button("Stop", self._stop)
        bar = QProgressBar(minimum=0, maximum=0, textVisible=False)
        bar.setFixedWidth(96)
        self.setLayout(row(bar, self.status, self.stop_button, grow=self.status))
        self.hide()
        for link in links:
            link.busy_changed.connect(self._refresh)
            link.found.connect(self._show_status)

    def _stop(self) -> None:
        for link in self._links:
            link.stop()

    def _refresh(self) -> None:
        self.status.setText("Working…")
        self.setVisible(any(link.is_busy for link in self._links))

    def _show_status(self, finding: object) -> None:
        if isinstance(finding, jobs.Status):
            self.status.setText(finding.text)
