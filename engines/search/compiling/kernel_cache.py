"""Where compiled kernels are kept between runs.

Numba checks only the file that holds a function, and trusts what it finds on disk. So each package of kernels gets
a folder named after all the sources that go into it, and files that fail their checksum are compiled again.
"""

import gc
import hashlib
import importlib
import importlib.util
import inspect
import logging
import os
import re
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs
from filelock import FileLock

from engines.search.backend import Progress

_ENGINES = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^(?:from ([\w.]+) import (\([^)]*|.*)|import ([\w.]+))", re.MULTILINE)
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
    """Import `module`, which lies in a package of kernels, with those cached.

    Without `vectorise`, loops stay scalar, which is quicker where they turn only a few times.
    """
    global loading
    if module in sys.modules:
        return
    package = module.rpartition(".")[0]
    kernel_bytes = sum(path.stat().st_size for path in _sources_of(package))
    if progress:
        progress(0.0)
    with _one_at_a_time, _cache_folder(package) as folder:
        loading = Loading(folder, kernel_bytes, progress, vectorise)
        try:
            importlib.import_module(module)
        finally:
            loading = None
    gc.freeze()  # a full collection of Numba's objects would take longer than the margin of a move
    if progress:
        progress(1.0)


def is_compiled(module: str) -> bool:
    """Whether `load_kernels` has compiled the package of `module` before, so that it will take only a moment."""
    with suppress(OSError):
        return module in sys.modules or _is_intact(_cache_path(module.rpartition(".")[0]))
    return False


def cache_root() -> Path:
    return Path(os.environ.get("ARENA_KERNEL_CACHE") or platformdirs.user_cache_path("arena", False) / "kernels")


def _cache_path(package: str) -> Path:
    name = package.removeprefix("engines.").removesuffix(".kernel").replace(".", "-")
    return cache_root() / f"{name}-{_source_digest(package)}"


@contextmanager
def _cache_folder(package: str) -> Iterator[Path | None]:
    """A verified folder, locked so that only one process compiles. None where nothing can be written."""
    folder = _cache_path(package)
    with ExitStack() as stack:
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder.with_suffix(".lock")))
            if not _is_intact(folder):
                _remove(folder)
                _remove_unused(folder.parent)
                folder.mkdir()
            (folder / _CHECKSUM).touch()
            for inner in (folder, *filter(Path.is_dir, folder.iterdir())):
                tempfile.TemporaryFile(dir=inner).close()  # or Numba would turn to a folder that nobody verifies
        except OSError as error:
            logging.getLogger(__name__).warning(
                "Each process compiles its kernels anew, since their cache cannot be used (%s). "
                "Delete it, or set ARENA_KERNEL_CACHE to another folder.",
                error,
            )
            usable = False
        else:
            usable = True
        yield folder if usable else None
        if usable:
            with suppress(OSError):  # without its checksum, the folder is compiled again next time
                (folder / _CHECKSUM).write_bytes(_content_digest(folder))


def _folder_of(package: str) -> Path:
    spec = importlib.util.find_spec(package)
    assert spec and spec.submodule_search_locations  # noqa: PT018
    return Path(next(iter(spec.submodule_search_locations)))


def _sources_of(package: str) -> list[Path]:
    return sorted(_folder_of(package).glob("*.py"))


def _source_digest(package: str) -> str:
    """Constants from the modules that kernels import are compiled into them, so those modules count too."""
    roots = {name: _folder_of(name).parent for name in ("engines", package.partition(".")[0])}
    texts: dict[Path, bytes] = {}
    waiting = _sources_of(package)
    while waiting:
        if (path := waiting.pop()) not in texts:
            texts[path] = path.read_bytes()
            waiting += _imported_files(texts[path], roots)
    digest = hashlib.sha256(f"{sys.version} {_ENGINES} {os.environ.get('NUMBA_BOUNDSCHECK')}".encode(errors="replace"))
    for path in sorted(texts):
        digest.update(texts[path])
    return digest.hexdigest()[:16]


def _imported_files(source: bytes, roots: dict[str, Path]) -> Iterator[Path]:
    for parent, names, module in _IMPORT.findall(source):
        parts = (parent or module).decode().split(".")
        if parts[0] in roots:
            place = roots[parts[0]].joinpath(*parts)
            inside = [b"__init__", *re.findall(rb"\w+", names)] if place.is_dir() else []
            files = [place.with_suffix(".py"), *(place / f"{name.decode()}.py" for name in inside)]
            yield from filter(Path.is_file, files)


def _content_digest(folder: Path) -> bytes:
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*.nb[ic]")):
        digest.update(path.read_bytes())
    return digest.hexdigest().encode()


def _is_intact(folder: Path) -> bool:
    checksum = folder / _CHECKSUM
    return checksum.is_file() and checksum.read_bytes() == _content_digest(folder)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _remove_unused(root: Path) -> None:
    for checksum in root.glob(f"*/{_CHECKSUM}"):
        with suppress(OSError):
            if time.time() - checksum.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(checksum.parent)
                checksum.parent.with_suffix(".lock").unlink()
