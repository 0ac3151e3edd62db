"""The log file, which the window and all commands share. A program that imports Arena keeps its own logging."""

import errno
import faulthandler
import logging
import os
import shutil
import sys
import threading
import traceback
from collections import Counter
from contextlib import suppress
from pathlib import Path

import platformdirs
from filelock import FileLock

from arena.about import describe_installation
from engines.errors import Failure, InputError
from engines.home import home_folder

MAX_BYTES = 1_000_000
_LOCK_SECONDS = 2
_FAULTS_OF_THE_DISK = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOSPC, errno.ENOTDIR, errno.EEXIST)
_logger = logging.getLogger("arena")


def log_path() -> Path:
    folder = home_folder() if os.environ.get("ARENA_HOME") else platformdirs.user_log_path("arena", False)
    return folder.absolute() / "arena.log"


def start_logging(arguments: list[str]) -> None:
    """From now on uncaught errors and hard crashes are logged: to standard error, if the file cannot be written."""
    handler: logging.Handler
    try:
        handler = SharedFile(log_path())
        faulthandler.enable(handler.descriptor)
    except OSError:
        handler = logging.StreamHandler()
        handler.setLevel(logging.ERROR)
        faulthandler.enable()
    handler.setFormatter(logging.Formatter("%(asctime)s [%(process)d] %(levelname)s %(name)s: %(message)s"))
    handler.addFilter(RepeatFilter())
    logging.getLogger().addHandler(handler)
    logging.captureWarnings(True)
    _logger.setLevel(logging.INFO)
    _logger.info("%s: %s", describe_installation(), arguments or "the window")

    sys.excepthook = lambda _, error, __: report(error)
    threading.excepthook = lambda failed: report(failed.exc_value)
    sys.unraisablehook = lambda lost: _logger.warning("an error was ignored", exc_info=lost.exc_value)


def report(error: BaseException | None) -> None:
    """For an error that nothing handles. The user hears of it, through `UnexpectedErrors`."""
    if not isinstance(error, SystemExit | KeyboardInterrupt | None):
        _logger.error("uncaught in %s", threading.current_thread().name, exc_info=error)


def is_logging() -> bool:
    return any(isinstance(handler, SharedFile) for handler in logging.getLogger().handlers)


def summarise(error: BaseException) -> str:
    """One line, which blames Arena only where the cause is not known."""
    if isinstance(error, InputError | Failure):
        text = str(error)
    elif isinstance(error, OSError) and error.errno in _FAULTS_OF_THE_DISK:
        text = f"cannot use {error.filename or 'the disk'}: {error.strerror}"
    else:
        text = f"unexpected error: {traceback.format_exception_only(error)[0].strip()}"[:300]
    return "".join(each if each.isprintable() else " " for each in text)  # it may quote a file


class UnexpectedErrors(logging.Handler):
    """Tells of each of Arena's logged exceptions once, however often it recurs, on the thread that logged it."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.seen: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        is_ours = record.name.partition(".")[0] in ("arena", "players", "engines", "concurrent")
        if error is not None and is_ours and _kind_of(record) not in self.seen:
            self.seen.add(_kind_of(record))
            self.tell(error)

    def tell(self, error: BaseException) -> None:
        where = f". Details are in {log_path()}" if is_logging() else ""
        with suppress(OSError):
            print(f"arena: {summarise(error).rstrip('.')}{where}", file=sys.stderr)


class SharedFile(logging.Handler):
    """A log file that several processes write.

    A full file is copied to `.1` and emptied, not renamed, so that each process's crash handler still holds it.
    """

    def __init__(self, path: Path, max_bytes: int = MAX_BYTES) -> None:
        """Raises OSError."""
        path.parent.mkdir(parents=True, exist_ok=True)
        self.descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        super().__init__()
        self._path, self._max_bytes = path, max_bytes
        self._file_lock = FileLock(f"{path}.lock", timeout=_LOCK_SECONDS)

    def emit(self, record: logging.LogRecord) -> None:
        text = f"{self.format(record)}\n".encode(errors="backslashreplace")
        with suppress(OSError), self._file_lock:
            if os.fstat(self.descriptor).st_size >= self._max_bytes:
                shutil.copy(self._path, f"{self._path}.1")
                os.ftruncate(self.descriptor, 0)
            os.write(self.descriptor, text)
            return
        with suppress(OSError):  # a stopped process holds the lock, or the disk is full
            os.write(self.descriptor, text)


class RepeatFilter(logging.Filter):
    """Lets a record through the 1st, 10th, 100th... time: a fault in painting recurs with every frame."""

    def __init__(self) -> None:
        super().__init__()
        self._counts: Counter[str] = Counter()

    def filter(self, record: logging.LogRecord) -> bool:
        if len(self._counts) > 1000:
            self._counts.clear()
        kind = _kind_of(record)
        self._counts[kind] += 1
        count = self._counts[kind]
        if count > 1:
            record.msg, record.args = f"({count} times) {record.getMessage()}", None
        return str(count).rstrip("0") == "1"


def _kind_of(record: logging.LogRecord) -> str:
    """An exception's message may differ each time, and the line that raises it does not."""
    if not record.exc_info:
        return record.getMessage()
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(record.exc_info[2])]
    return f"{record.exc_info[0]} at {places[-1:]}"
