"""Asking a busy child where it is. It answers on standard error, as `faulthandler` does after a crash."""

import faulthandler
import os
import signal
import sys
from contextlib import suppress

if sys.platform == "win32":
    import _thread
    import ctypes
    from ctypes import wintypes

    _KERNEL = ctypes.WinDLL("kernel32")
    _KERNEL.CreateEventW.restype = wintypes.HANDLE
    _FOREVER = -1

    def answer_stack_requests(*, all_threads: bool) -> None:
        """In the child. Windows has no signal for it, so a thread waits for an event, and prints every thread."""

        def answer(event: wintypes.HANDLE) -> None:
            _KERNEL.WaitForSingleObject(event, _FOREVER)
            faulthandler.dump_traceback(sys.__stderr__ or sys.stderr)

        _thread.start_new_thread(answer, (_event_of(os.getpid()),))

    def request_stack(pid: int) -> None:
        _KERNEL.SetEvent(event := _event_of(pid))
        _KERNEL.CloseHandle(event)

    def _event_of(pid: int) -> wintypes.HANDLE:
        return wintypes.HANDLE(_KERNEL.CreateEventW(None, False, False, f"arena-stack-{pid}"))

else:

    def answer_stack_requests(*, all_threads: bool) -> None:
        """In the child."""
        faulthandler.register(signal.SIGURG, all_threads=all_threads)

    def request_stack(pid: int) -> None:
        """Of the leader of a process group."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGURG)
