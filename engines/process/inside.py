"""What a Python child does on its own side: it takes its pipes, and it leaves."""

import os
import sys
from contextlib import suppress
from typing import IO, NoReturn


def take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Private copies of the standard input and output, so that no stray read or print can corrupt them.

    From then on the standard input is empty, and what is printed goes to the standard error.
    """
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def flush_prints() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):  # a user's code may have closed or replaced it
            stream.flush()


def leave() -> NoReturn:
    """From any thread. The interpreter's own exit would wait for those that are still running, or blocked in a read."""
    flush_prints()
    os._exit(0)
