"""The players that the user has added in the window, kept as SPECs in `players.toml`."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from arena.storage.files import write_text
from arena.storage.locks import UpdateLock
from engines.errors import InputError
from engines.game import Game
from engines.home import home_folder
from engines.textfiles import check_version, parse_toml, read_text
from players.specs.catalog import get_kind
from players.specs.parsing import with_original_evaluation
from players.specs.spec import Kind
from players.specs.words import checked_name, join_spec, split_spec

FORMAT_VERSION = 2
BUILT_IN = ("alphabeta", "minmax", "greedy", "random")
_FILE_SETTINGS = ("eval", "path", "book", "syzygy")
_GAME_LINE = re.compile(r"""^\s*game\s*=\s*["'](.*?)["']""", re.MULTILINE)


def kind_of(spec: str) -> Kind:
    return get_kind(split_spec(spec)[0])


class Roster:
    """The players that the window offers: the built-in ones, and those in `players.toml`."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or home_folder() / "players.toml"
        self.built_in = {get_kind(kind).title: kind for kind in BUILT_IN}
        self.added: dict[str, str] = {}
        """SPECs by name. Each begins with its kind, and has absolute paths."""
        self.problem: str | None = None
        """Why the file could not be read. It is then never written over."""
        self.reload()

    def reload(self) -> None:
        try:
            self._load()
            self.problem = None
        except InputError as error:
            self.problem = str(error)

    def everyone(self) -> dict[str, str]:
        return self.built_in | self.added

    def choices(self, game: Game) -> dict[str, str]:
        return {
            name: spec
            for name, spec in self.everyone().items()
            if game.name in (kind_of(spec).games or [game.name]) and _suits(self.weights_file(name), game)
        }

    def weights_file(self, name: str) -> Path | None:
        """The user's file that this player's evaluation is read from."""
        path = Path(split_spec(self.added[name])[1].get("eval", "") if name in self.added else "")
        return path if path.is_absolute() else None

    def add(self, players: Iterable[tuple[str, str]]) -> list[str]:
        """Add (name, SPEC) pairs, with a suffix on a name that is taken. Returns the names."""
        names = []
        with self._updating() as added:
            for wanted, spec in players:
                name, number = wanted, 1
                while name in ("You", *self.built_in) or added.get(name, _named(spec, name)) != _named(spec, name):
                    number += 1
                    name = f"{wanted}-{number}"
                added[name] = _named(spec, name)
                names.append(name)
        return names

    def change(self, old_name: str, name: str, spec: str) -> str:
        """The player keeps its place in the list. One that has been removed meanwhile is added again."""
        name = checked_name(name)
        with self._updating() as added:
            if name != old_name and (name in self.everyone() or name == "You"):
                raise InputError(f"the name {name!r} is taken")
            renamed = {name if other == old_name else other: each for other, each in added.items()}
            added.clear()
            added.update(renamed | {name: _named(spec, name)})
        return name

    def remove(self, name: str) -> None:
        with self._updating() as added:
            added.pop(name, None)

    def _load(self) -> None:
        if not self.path.exists():
            return
        document = parse_toml(read_text(self.path), str(self.path))
        is_first_version = document.get("version") == 1
        check_version(document, FORMAT_VERSION, str(self.path))
        specs = document.get("players", None if document else [])
        if not isinstance(specs, list) or not all(isinstance(spec, str) for spec in specs):
            raise InputError(f"{self.path}: players must be a list of SPECs in quotes")
        added: dict[str, str] = {}
        for spec in map(self._anchored, specs):
            if is_first_version:
                spec = with_original_evaluation(spec)
            name = split_spec(spec)[1].get("name", kind_of(spec).title)
            if name in added:  # typed into the file, and neither may be lost
                name = next(each for number in count(2) if (each := f"{name}-{number}") not in added)
                spec = _named(spec, name)
            added[name] = spec
        self.added = added

    @contextmanager
    def _updating(self) -> Iterator[dict[str, str]]:
        """The players as the file now has them, since commands add some too. What is made of them is saved."""
        import tomli_w

        with UpdateLock(self.path):
            self.reload()
            if self.problem:
                raise InputError(f"{self.problem}. Mend or remove that file, and try again")
            yield (added := dict(self.added))
            specs = [*map(self._movable, added.values())]
            write_text(self.path, tomli_w.dumps({"version": FORMAT_VERSION, "players": specs}), to_store=True)
            self.added = added

    def _movable(self, spec: str) -> str:
        """With paths into the user's folder made relative, so that the folder can move to another machine."""
        head, settings = split_spec(spec)
        inside = {
            key: f"./{Path(value).relative_to(self.path.parent).as_posix()}"
            for key, value in settings.items()
            if key in _FILE_SETTINGS and Path(value).is_relative_to(self.path.parent)
        }
        return join_spec(head, settings | inside) if inside else spec

    def _anchored(self, spec: str) -> str:
        head, settings = split_spec(spec)
        inside = {
            key: str(self.path.parent / value)
            for key, value in settings.items()
            if key in _FILE_SETTINGS and value.startswith("./")
        }
        return join_spec(head, settings | inside) if inside else spec


def _suits(weights: Path | None, game: Game) -> bool:
    """A file that cannot be read suits every game, so that choosing its player shows what is wrong."""
    try:
        named = weights and _GAME_LINE.search(read_text(weights))
    except InputError:
        return True
    return not named or named[1].lower() in (game.name, *game.aliases)


def _named(spec: str, name: str) -> str:
    head, settings = split_spec(spec)
    return join_spec(head, {**settings, "name": name})
