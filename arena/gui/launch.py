"""Opens the window."""

from pathlib import Path

from engines.errors import Failure


def open_window(file: Path | None) -> int:
    raise Failure("this build has no window: see `arena --help`")
