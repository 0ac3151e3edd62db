"""Imports and exports in the background, one after another: their progress, and then what they have to report."""

from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from arena.gui.background import Dispatcher
from arena.gui.widgets.parts import Elided, button, card, column, row, set_state, tooltip
from arena.gui.widgets.progress import ProgressRow
from arena.library import messages
from arena.library.importing import Imported
from arena.wording import plural
from arena.workers.wire import WorkerLost
from arena.workers.worker import Worker

Job = messages.Import | messages.Export
_PROBLEM_LINES = 4


class ImportRequest(NamedTuple):
    job: messages.Import
    on_done: Callable[[Imported], object] = lambda result: None
    """Called only if games came in."""


class Transfers(QWidget):
    ended = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.progress, self.summary = ProgressRow(), Elided()
        self.problems = QPlainTextEdit(readOnly=True)
        self.problems.setAccessibleName("Problems")
        self.problems.setStyleSheet("QPlainTextEdit { border: none; background: transparent; padding: 0; }")
        self.problems.document().setDocumentMargin(0)
        self.report = card(column(row(self.summary, button("Close", self._close_report), grow=self.summary)), 8)
        if layout := self.report.layout():
            layout.addWidget(self.problems)
        self.setLayout(column(self.progress, self.report))
        self._dispatcher = Dispatcher(self)
        self._jobs: deque[tuple[Job, Callable[[Imported], object]]] = deque()
        self._workers: list[Worker] = []
        self.progress.cancelled.connect(self._cancel)
        self._close_report()

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs)

    def start(self, job: Job, on_imported: Callable[[Imported], object] = lambda result: None) -> None:
        self._jobs.append((job, on_imported))
        if len(self._jobs) == 1:
            self.report.hide()
            self._begin()

    def shut_down(self) -> None:
        self._jobs.clear()
        for worker in self._workers:
            worker.join()

    def _begin(self) -> None:
        def hear(worker: Worker, report: messages.Report | WorkerLost) -> None:
            self._dispatcher.post(lambda: self._hear(worker, report))

        self._workers = [*self._workers[-1:], Worker(hear, "arena.library.worker_main", messages.Report)]
        self._workers[-1].send(self._jobs[0][0])
        self.progress.cancel_button.setEnabled(True)
        self._show_share(0.0)
        self.show()

    def _cancel(self) -> None:
        self.progress.cancel_button.setEnabled(False)
        self._workers[-1].close()

    def _show_share(self, share: float) -> None:
        job = self._jobs[0][0]
        paths = job.paths if isinstance(job, messages.Import) else [job.path]
        what = Path(paths[0]).name[:40] if len(paths) == 1 else plural(len(paths), "file") if paths else "the text"
        self.progress.show_share(f"{'Importing' if isinstance(job, messages.Import) else 'Writing'} {what}", share)

    def _hear(self, worker: Worker, report: messages.Report | WorkerLost) -> None:
        if not self._jobs or worker is not self._workers[-1]:
            return
        if isinstance(report, messages.Advanced):
            self._show_share(report.share)
            return
        worker.close()
        job, on_imported = self._jobs.popleft()
        match report:
            case messages.ImportEnded(result=result):
                lines = [problem.sentence for problem in result.problems]
                unlisted = result.left_out + result.remarks - len(lines)
                lines += [f"`arena import` also lists the other {unlisted:,}."] if unlisted else []
                self._tell(str(result), lines, is_error=not result.games)
                on_imported(result)
            case messages.ExportEnded() if isinstance(job, messages.Export):
                self._tell(f"Wrote {plural(report.games, 'game')} to {job.path}.", [])
            case messages.Stopped(cause=""):
                self._tell("Cancelled. Nothing has changed.", [])
            case messages.Stopped() | WorkerLost():
                self._tell("It did not work.", [report.cause], is_error=True)
        self.progress.hide()
        self.ended.emit()
        if self._jobs:
            self._begin()

    def _tell(self, summary: str, problems: list[str], *, is_error: bool = False) -> None:
        if not self.report.isHidden() and self.problems.toPlainText():  # of the job before, and perhaps unread
            problems = [*problems, self.summary.text(), self.problems.toPlainText()]
        self.summary.setText(summary)
        self.summary.setToolTip(tooltip(summary))
        set_state(self.summary, "role", "error" if is_error else "")
        self.problems.setPlainText("\n".join(problems))
        lines = min(_PROBLEM_LINES, len(problems) + 1)
        self.problems.setFixedHeight(lines * self.problems.fontMetrics().lineSpacing() + 8)
        self.problems.setVisible(bool(problems))
        self.report.show()

    def _close_report(self) -> None:
        self.report.hide()
        self.setVisible(self.is_busy)
