"""The child process that measures users' terms for this one. It stays, so that a saved file finds Numba loaded."""

import atexit
import json
import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from engines.errors import Failure
from engines.evaluation.own_terms.errors import TermError, line_in_stack, no_answer
from engines.evaluation.terms import EvaluatedGame, Feature
from engines.position import Position
from engines.process.channel import is_greeting
from engines.process.start import USER_CODE_ENVIRONMENT, python_command
from engines.process.tree import ProcessTree


class MeasuringProcess:
    """The parent's side of `terms_host.py`. The child starts with the first question, and again after it has ended."""

    def __init__(self, patience: float = 10.0) -> None:
        self.patience = patience
        """Seconds for a user's code to run its file, or to measure a batch. Then the child ends itself."""
        self._process: ProcessTree | None = None
        self._lock = threading.RLock()

    def measure(
        self, game: EvaluatedGame, file: str, source: str, positions: Sequence[Position]
    ) -> list[dict[str, list[Feature]]]:
        """For each position, the features of each term. Raises TermError, for a hang or a crash too."""
        request = {"type": "Measure", "game": game.name, "file": file, "source": source, "patience": self.patience}
        with self._lock:
            try:
                reply = self._exchange(json.dumps({**request, "positions": [*map(str, positions)]}), file)
            except BaseException:
                self.close()
                raise
        if "error" in reply:
            raise TermError(*reply["error"])
        return [{name: [*map(tuple, features)] for name, features in each.items()} for each in reply["features"]]

    def close(self) -> None:
        """It may be called on any thread. A question that is under way fails, and the next starts a new child."""
        process, self._process = self._process, None
        if process:
            process.kill()
            with self._lock:
                process.close_pipes()

    def _exchange(self, request: str, file: str) -> Any:
        tree = self._process
        if tree is None or tree.leader.poll() is not None:
            self.close()
            tree = self._process = _start()
        process = tree.leader
        assert process.stdin and process.stdout  # noqa: PT018
        with suppress(OSError):  # the read says how it ended
            process.stdin.write(request.encode() + b"\n")
            process.stdin.flush()
        line = process.stdout.readline().decode(errors="replace")
        if is_greeting(line):
            line = process.stdout.readline().decode(errors="replace")
        with suppress(ValueError):
            return json.loads(line)
        stack = line + process.stdout.read().decode(errors="replace")
        if stack.startswith("Timeout"):
            cause = no_answer(self.patience)
        else:
            cause = f"ended its process: {stack.strip().partition(chr(10))[0] or f'exit status {process.wait()}'}"
        raise TermError(file, line_in_stack(file, stack), cause)


def _start() -> ProcessTree:
    command, environment = python_command("engines.terms_host"), {**os.environ, **USER_CODE_ENVIRONMENT}
    try:
        return ProcessTree(command, environment, stderr=None if sys.stderr else subprocess.DEVNULL)
    except OSError as error:
        raise Failure(f"cannot start a process for your terms: {error}") from None


MEASURING_PROCESS = MeasuringProcess()
atexit.register(MEASURING_PROCESS.close)
