"""Locks on an event, a tuning run, or a file that is being changed. The system frees them if their process dies."""

from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock, Timeout

from engines.errors import Failure, InputError

_UPDATE_SECONDS = 60.0


class UpdateLock:
    """Held from reading a file to writing it back, so that no other process's change is lost. It is re-entrant."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, FileLock(f"{path}.lock", timeout=_UPDATE_SECONDS)

    def __enter__(self) -> None:
        try:
            self._lock.acquire()
        except Timeout:
            raise InputError(f"another window or command is changing {self._path}: try again when it ends") from None
        except OSError as error:
            raise InputError(f"cannot write {self._path}: {error.strerror or error}") from None

    def __exit__(self, *_: object) -> None:
        self._lock.release()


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
