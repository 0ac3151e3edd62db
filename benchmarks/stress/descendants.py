"""The processes that descend from this one. A stress test ends no others."""

import ctypes
import sys
from contextlib import suppress

import psutil

_SET_CHILD_SUBREAPER = 36


class Descendants:
    """On Linux, orphans become children of this process. Elsewhere, it knows those that `alive` has seen."""

    def __init__(self) -> None:
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        self._seen: set[psutil.Process] = set()

    def alive(self) -> list[psutil.Process]:
        self._seen = set(filter(_is_alive, self._seen | set(psutil.Process().children(recursive=True))))
        return sorted(self._seen, key=lambda process: process.pid)

    def end_leftovers(self, grace: float = 20.0) -> list[str]:
        """Call it when all should have gone. Kills those that stay, and returns their commands."""
        psutil.wait_procs(self.alive() + psutil.Process().children(), grace)
        commands = []
        for process in self.alive():
            with suppress(psutil.Error):
                commands.append(" ".join(process.cmdline()))
                process.kill()
        return commands


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
