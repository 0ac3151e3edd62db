"""Checks players one after another, as `arena bot check` does, and puts the findings into words."""

from PySide6.QtCore import QObject, Signal

from arena.bots.check import CheckPlayer, Finding
from arena.gui.tasks import TaskRunner


class Checker(QObject):
    checked = Signal(str, str, str)
    """With the player's name, a short status, and the findings as text."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks = TaskRunner(self, keeps_process=False)
        self._waiting: list[tuple[str, CheckPlayer]] = []
        self._findings: list[Finding] = []

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting)

    def check(self, name: str, spec: str, game: str) -> None:
        self._waiting.append((name, CheckPlayer(spec, game)))
        self._start_next()

    def cancel(self) -> list[str]:
        """Returns the names that were not checked."""
        waiting, self._waiting = self._waiting, []
        self._tasks.shut_down()
        return [name for name, _ in waiting]

    def _start_next(self) -> None:
        if self._waiting and not self._tasks.is_busy:
            self._findings = []
            self._tasks.start(self._waiting[0][1], self._hear)

    def _hear(self, report: object) -> None:
        if isinstance(report, Finding):
            self._findings.append(report)
            return
        (name, task), failed = self._waiting.pop(0), [each for each in self._findings if not each.passed]
        lines = [f"{'✓' if each.passed else '✗'} {each.trial}: {each.message}" for each in self._findings]
        warnings = [warning for each in self._findings for warning in each.warnings]
        lines += warnings
        lines += ["", failed[0].advice, failed[0].output] if failed else []
        cause = failed[0].message if failed else str(report or "")
        self._start_next()
        status = f"✗ {cause}" if cause else f"✓ Passes in {task.game}{', with a warning' * bool(warnings)}"
        self.checked.emit(name, status, "\n".join(lines).strip() or cause)
