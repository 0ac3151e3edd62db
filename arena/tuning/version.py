"""An evaluation with the settings of the search that uses it: what is edited, saved and proved."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from arena.home import home_folder
from arena.tuning.weights_text import weights_text
from engines.catalog import get_game
from engines.errors import InputError
from engines.evaluation import Evaluation
from engines.game import Game
from engines.textfiles import atomic_writer
from engines.weights import load_evaluation, parse_evaluation, weights_path
from players.words import join_spec


@dataclass(frozen=True, eq=False)
class Version:
    name: str
    evaluation: Evaluation
    options: Mapping[str, str] = field(default_factory=dict)
    """Further words of its player's SPEC, such as search parameters."""

    @classmethod
    def load(cls, game: Game, name_or_path: str) -> "Version":
        """A built-in evaluation, or a weights file. Raises InputError."""
        evaluation = load_evaluation(game, name_or_path)
        # Written out and read again, it names its other files in a way that holds in any folder.
        text = weights_text(evaluation, origin=weights_path(game, name_or_path).parent)
        return cls.parse(game, evaluation.name, text)

    @classmethod
    def parse(cls, game: Game, name: str, text: str, options: Mapping[str, str] | None = None) -> "Version":
        """The inverse of `text`. Raises InputError."""
        return cls(name, parse_evaluation(game, text, f"{name}.toml"), options or {})

    @property
    def game(self) -> Game:
        return get_game(self.evaluation.game)

    @cached_property
    def text(self) -> str:
        """As a weights file, which may be put in any folder."""
        return weights_text(self.evaluation)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for versions that play alike, whatever they are called."""
        return hashlib.sha256(repr((self.text, sorted(self.options.items()))).encode()).hexdigest()[:16]

    def spec(self, **settings: str) -> str:
        """The SPEC of its player. The weights go to a file of their own, which is never changed again."""
        path = tuning_folder(self.game) / "tested" / f"{self.fingerprint}.toml"
        if not path.exists():
            write_text(path, self.text)
        return self.spec_at(path, **settings)

    def spec_at(self, path: Path, **settings: str) -> str:
        return join_spec("alphabeta", {"eval": str(path.absolute()), **self.options, "name": self.name, **settings})


def tuning_folder(game: Game) -> Path:
    return home_folder() / "tuning" / game.name


def write_text(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None
    with atomic_writer(path) as file:
        file.write(text)
