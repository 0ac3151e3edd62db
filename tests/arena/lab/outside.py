"""The games of docs/adding-a-game.md, laid out as pip would install them."""

import os
import re
import shutil
import sys
import tomllib
from contextlib import contextmanager
from pathlib import Path

import pytest

from engines import catalog
from tests.support import write

PROJECT = Path(__file__).parents[3]
EXAMPLE = PROJECT / "examples" / "follow"


def declare(site, package, groups):
    lines = [f"[{group}]\n" + "".join(f"{k} = {v}\n" for k, v in points.items()) for group, points in groups.items()]
    write(site / f"{package}-1.dist-info" / "METADATA", f"Metadata-Version: 2.1\nName: {package}\nVersion: 1\n")
    write(site / f"{package}-1.dist-info" / "entry_points.txt", "".join(lines))


def forget_games():
    catalog.all_games.cache_clear()
    catalog._outside.cache_clear()


@contextmanager
def installed(site):
    """For this process and its children."""
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text(encoding="utf-8"))
    for package in project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]:
        shutil.copytree(EXAMPLE / package, site / package)
    declare(site, "arena_follow", project["project"]["entry-points"])
    guide = (PROJECT / "docs" / "adding-a-game.md").read_text(encoding="utf-8")
    write(site / "arena_nim.py", re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1])
    declare(site, "arena_nim", {"arena.games": {"nim": "arena_nim:GAME"}})
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(site)
        patch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
        forget_games()
        yield site
    forget_games()
    for name in [name for name in sys.modules if name.startswith(("arena_follow", "arena_nim"))]:
        del sys.modules[name]
