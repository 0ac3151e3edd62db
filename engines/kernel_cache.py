"""Where compiled kernels are kept between runs.

Numba checks only the file that holds a function, and trusts what it finds on disk. So each package of kernels gets
a folder named after all the sources that go into it, and files that fail their checksum are compiled again.
"""

import hashlib
import importlib
import inspect
import os
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs
from filelock import FileLock

from engines.search import Progress

_ENGINES = Path(__file__).parent
_CHECKSUM = "checksum"
_UNUSED_SECONDS = 30 * 24 * 3600


@dataclass
class Loading:
    """The import of one package of kernels, as the `kernel` decorator sees it."""

    folder: Path | None
    source_bytes: int
    progress: Progress | None
    vectorise: bool
    done_bytes: int = 0

    def advance(self, compiled: Callable[..., object]) -> None:
        if self.progress:
            self.done_bytes += len(inspect.getsource(compiled))
            self.progress(min(0.99, self.done_bytes / self.source_bytes))


loading: Loading | None = None
"""Decorators run at import and take no context, so this is set for the length of `load_kernels`."""
_one_at_a_time = threading.RLock()


def load_kernels(module: str, progress: Progress | None = None, *, vectorise: bool = True) -> None:
    """Import `module`, which lies in the folder `kernel` of a game, with its kernels cached.

    Without `vectorise`, loops stay scalar, which is quicker where they turn only a few times.
    """
    global loading
    if module in sys.modules:
        return
    game = module.split(".")[1]
    kernel_bytes = sum(path.stat().st_size for path in (_ENGINES / game / "kernel").glob("*.py"))
    if progress:
        progress(0.0)
    with _one_at_a_time, _cache_folder(game) as folder:
        loading = Loading(folder, kernel_bytes, progress, vectorise)
        try:
            importlib.import_module(module)
        finally:
            loading = None
    if progress:
        progress(1.0)


def cache_root() -> Path:
    return Path(os.environ.get("ARENA_KERNEL_CACHE") or platformdirs.user_cache_path("arena", False) / "kernels")


@contextmanager
def _cache_folder(game: str) -> Iterator[Path | None]:
    """A verified folder, locked so that only one process compiles. None where nothing can be written."""
    folder = cache_root() / f"{game}-{_source_digest(game)}"
    with ExitStack() as stack:
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder.with_suffix(".lock")))
            if not _is_intact(folder):
                shutil.rmtree(folder, ignore_errors=True)
                _remove_unused(folder.parent)
            folder.mkdir(exist_ok=True)
            (folder / _CHECKSUM).touch()
        except OSError:
            usable = False
        else:
            usable = True
        yield folder if usable else None
        if usable:
            with suppress(OSError):  # without its checksum, the folder is compiled again next time
                (folder / _CHECKSUM).write_bytes(_content_digest(folder))


def _source_digest(game: str) -> str:
    # Constants from the game's other modules are compiled into the kernels too.
    digest = hashlib.sha256(f"{sys.version} {_ENGINES} {os.environ.get('NUMBA_BOUNDSCHECK')}".encode(errors="replace"))
    for path in (*sorted(_ENGINES.glob("*.py")), *sorted((_ENGINES / game).rglob("*.py"))):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _content_digest(folder: Path) -> bytes:
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*.nb[ic]")):
        digest.update(path.read_bytes())
    return digest.hexdigest().encode()


def _is_intact(folder: Path) -> bool:
    checksum = folder / _CHECKSUM
    return checksum.is_file() and checksum.read_bytes() == _content_digest(folder)


def _remove_unused(root: Path) -> None:
    for checksum in root.glob(f"*/{_CHECKSUM}"):
        with suppress(OSError):
            if time.time() - checksum.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(checksum.parent)
                checksum.parent.with_suffix(".lock").unlink()
