"""Importing this loads the packages beside `arena`, even where a user's `players.py` comes first in the path."""

import importlib.util
import os
import sys
from importlib.machinery import PathFinder

_ROOT = os.path.dirname(os.path.dirname(__file__))  # noqa: PTH120


def _load(name: str) -> None:
    spec = PathFinder.find_spec(name, [_ROOT])
    if spec is None or spec.loader is None:  # a bundler has put the packages elsewhere
        return
    if name not in sys.modules:
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
        return
    found = getattr(sys.modules[name], "__file__", None)
    if not (found and spec.origin and os.path.samefile(found, spec.origin)):  # noqa: PTH121
        raise ImportError(
            f"Arena has a package called {name}, so it cannot be used with {sys.modules[name]}: rename that"
        )


for _name in ("assets", "engines", "players"):
    _load(_name)
