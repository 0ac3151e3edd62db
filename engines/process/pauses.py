"""Measures for how long this process is paused: by a laptop's lid, a stop signal or a frozen container."""

import os
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil

SHORTEST_PAUSE = 0.1
"""Seconds. A shorter one cannot be told from a coarse timer."""
_TICK_SECONDS = 0.025


class PauseMeter:
    """A thread that ticks while the context lasts, and adds up the time by which its ticks are late.

    Time in which this process computes or waits for a core is no pause, since a player can cause both.
    """

    def __init__(self) -> None:
        self._paused = 0.0
        self._is_open = True
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._tick, daemon=True)

    def __enter__(self) -> Self:
        self._ticked, self._busy = time.perf_counter(), _busy_seconds()
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._is_open = False
            self._changed.notify_all()
        self._thread.join()

    def seconds(self) -> float:
        """Of all pauses so far, even one that has only just ended."""
        with self._changed:
            if time.perf_counter() - self._ticked > SHORTEST_PAUSE:  # the overdue tick decides
                self._changed.wait()
            return self._paused

    def _tick(self) -> None:
        with self._changed:
            while self._is_open:
                self._changed.wait(_TICK_SECONDS)
                if self._is_open:
                    # In this order, a wait for a core between the two readings is not taken for a pause.
                    now, busy = time.perf_counter(), _busy_seconds()
                    late = now - self._ticked - sum(busy[key] - self._busy.get(key, 0.0) for key in busy)
                    if late > SHORTEST_PAUSE + _TICK_SECONDS and not _was_continued_by_a_descendant():
                        self._paused += late
                    self._ticked, self._busy = max(now, time.perf_counter() - _TICK_SECONDS), busy
                    self._changed.notify_all()


def keep_continue_signals() -> None:
    """Before any thread starts. A meter can then see who has ended a pause, on Linux."""
    if sys.platform == "linux":
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCONT])


def _was_continued_by_a_descendant() -> bool:
    if sys.platform == "linux" and (sent := signal.sigtimedwait([signal.SIGCONT], 0)):
        with suppress(psutil.Error):
            return psutil.Process() in psutil.Process(sent.si_pid).parents()
    return False


def _busy_seconds() -> dict[str, float]:
    """The time that this process has computed, and on Linux the time that each thread has waited for a core."""
    seconds = {"": time.process_time()}
    for thread in os.listdir("/proc/self/task") if sys.platform == "linux" else ():  # noqa: PTH208
        with suppress(OSError, IndexError):
            seconds[thread] = int(Path(f"/proc/self/task/{thread}/schedstat").read_bytes().split()[1]) / 1e9
    return seconds
