"""Ends the Tuning page's process when a user's term never returns. The window then starts another."""

import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Collection
from types import FrameType

from engines.custom.errors import TermError

_PATIENCE_SECONDS, _LOOK_SECONDS = 10.0, 1.0


def watch_terms(files: Collection[str], report: Callable[[TermError], object]) -> None:
    """Watches the main thread for one call into any of the files that lasts too long."""
    call: FrameType | None = None
    since = 0.0
    while True:
        time.sleep(_LOOK_SECONDS)
        stack = traceback.walk_stack(sys._current_frames()[threading.main_thread().ident or 0])
        own = [(frame, line) for frame, line in stack if frame.f_code.co_filename in files]
        outermost = own[-1][0] if own else None
        if outermost is not call:
            call, since = outermost, time.monotonic()
        elif call and time.monotonic() > since + _PATIENCE_SECONDS:
            cause = f"gave no answer within {_PATIENCE_SECONDS:g} s: does a loop never end?"
            report(TermError(call.f_code.co_filename, own[0][1], cause))
            os._exit(1)
