"""The lock that a process holds while it works on an event or a tuning run. The system frees it if the process dies."""

from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock, Timeout

from engines.errors import Failure


def take_lock(path: Path, subject: str) -> AbstractContextManager[object]:
    """Raises Failure, which names `subject`, if another has it."""
    try:
        return FileLock(path, thread_local=False).acquire(timeout=1.0)
    except Timeout:
        raise Failure(f"{subject} is already running in another window or terminal: stop it there first") from None
    except OSError as error:
        raise Failure(f"cannot make a lock in {path.parent}: {error.strerror or error}") from None


def is_locked(path: Path) -> bool:
    if not path.exists():
        return False
    try:
        with FileLock(path, timeout=0):
            return False
    except OSError as error:
        return isinstance(error, Timeout)
