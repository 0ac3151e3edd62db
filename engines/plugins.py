"""What other packages add through entry points. One bad package spoils nothing else."""

import sys
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from engines.errors import InputError, unknown_name

Added = TypeVar("Added")


class Plugins(Generic[Added]):
    """The entry points of one group, loaded and checked."""

    def __init__(self, group: str, noun: str, accept: Callable[[str, object, list[Added]], Added]) -> None:
        """`accept` gets an entry point's name, what it names, and those accepted so far. It raises to refuse."""
        from importlib.metadata import entry_points

        self.accepted: list[Added] = []
        self._noun = noun
        self._problems: dict[str, str] = {}
        for point in sorted(entry_points(group=group), key=lambda point: point.name):
            try:
                self.accepted.append(accept(point.name, point.load(), self.accepted))
            except Exception as error:
                problem = f"the {noun} {point.name} ({point.value}) cannot be loaded: {type(error).__name__}: {error}"
                self._problems[point.name.lower()] = problem
                print(f"arena: {problem}", file=sys.stderr)

    def missing(self, name: str, known: Iterable[str]) -> InputError:
        """Why nothing has this name."""
        problem = self._problems.get(name.strip().lower())
        return InputError(problem) if problem else unknown_name(self._noun, name, list(known))


def check_name(name: str, taken: Iterable[str], noun: str) -> None:
    if name != name.lower() or not name.replace("-", "_").isidentifier():
        raise ValueError(f"its name must be one word in lower case, not {name!r}")
    if name in taken:
        raise ValueError(f"another {noun} is called {name}")
