"""Checks players one after another, by running `arena bot check`, so that no search runs in the window."""

import json
import sys
from collections import deque

from PySide6.QtCore import QObject, QProcess, Signal


class Checker(QObject):
    checked = Signal(str, str, str)
    """With the player's name, a short status, and the findings as text."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: deque[tuple[str, str, str]] = deque()
        self._current: tuple[str, str, str] | None = None
        self._process = QProcess(self)
        self._process.finished.connect(self._finish)

    def check(self, name: str, spec: str, game: str) -> None:
        self._waiting.append((name, spec, game))
        self._start_next()

    def cancel(self) -> list[str]:
        """Returns the names that were not checked."""
        names = [name for name, _, _ in filter(None, (self._current, *self._waiting))]
        self._waiting.clear()
        self._current = None
        self._process.kill()
        self._process.waitForFinished()
        return names

    @property
    def is_busy(self) -> bool:
        return self._current is not None

    def _start_next(self) -> None:
        if self._current is None and self._waiting:
            _, spec, game = self._current = self._waiting.popleft()
            self._process.start(sys.executable, ["-P", "-m", "arena", "bot", "check", spec, "--game", game, "--json"])

    def _finish(self) -> None:
        output, errors = (
            bytes(part.data()) for part in (self._process.readAllStandardOutput(), self._process.readAllStandardError())
        )
        if self._current is None:
            return
        (name, _, game), self._current = self._current, None
        findings = [each for bot in json.loads(output)["bots"] for each in bot["findings"]] if output else []
        failed = [each for each in findings if not each["passed"]]
        lines = [f"{'✓' if each['passed'] else '✗'} {each['trial']}: {each['message']}" for each in findings]
        lines += ["", failed[0]["advice"], failed[0]["output"]] if failed else []
        cause = failed[0]["message"] if failed else errors.decode(errors="replace").strip().removeprefix("arena: ")
        status = f"✓ Passes in {game}" if findings and not failed else f"✗ {cause}"
        self._start_next()
        self.checked.emit(name, status, "\n".join(lines).strip() or cause)
