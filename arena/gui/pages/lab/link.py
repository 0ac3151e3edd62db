"""A tab's line to its worker process, and the strip that shows the work going on."""

from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from arena.gui.link import Link
from arena.gui.widgets.parts import Elided, button, row
from arena.gui.widgets.progress import ProgressBar
from arena.lab import jobs
from arena.lab.trees.outline import Outline
from arena.lab.trees.tree import Trace
from arena.workers.wire import Refused


class Outlined(NamedTuple):
    trace: Trace
    outlines: list[Outline]


class LabLink(Link):
    found = Signal(object)
    """With a finding of `arena.lab.jobs`. A trace comes as `Outlined`."""
    busy_changed = Signal(bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, "arena.lab.worker_main", jobs.Answer | Refused)
        self.is_busy = False

    def start(self, job: jobs.Job) -> None:
        self.ask(lambda ticket: jobs.Order(ticket, job), self._take)
        self._set_busy(True)

    def cancel(self) -> None:
        self.rest()
        self._set_busy(False)

    def unpack(self, answer: jobs.Answer | Refused) -> object:
        if isinstance(answer, Refused):
            return jobs.Ended(answer.cause)
        if isinstance(answer.finding, jobs.Traced):
            return Outlined(answer.finding.trace, [Outline(tree) for tree in answer.finding.trace.trees])
        return answer.finding

    def _take(self, finding: object) -> None:
        if self.is_busy:
            if isinstance(finding, jobs.Ended):
                self._set_busy(False)
            self.found.emit(finding)

    def _set_busy(self, is_busy: bool) -> None:
        self.is_busy = is_busy
        self.busy_changed.emit(is_busy)


class BusyStrip(QWidget):
    """Shown while any of its links is at work."""

    def __init__(self, *links: LabLink) -> None:
        super().__init__()
        self._links = links
        self.status = Elided(role="muted")
        self.stop_button = button("Stop", self._stop)
        bar = ProgressBar()
        bar.show_share(None)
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
