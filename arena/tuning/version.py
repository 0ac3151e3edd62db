"""An evaluation with the settings of the search that uses it: what is edited, saved and proved."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from arena.storage.files import write_text
from arena.tuning.player_version import PlayerVersion
from arena.tuning.weights_text import weights_text
from engines.catalog import get_game
from engines.evaluation.linear import Evaluation
from engines.evaluation.terms import TrainedTables
from engines.evaluation.weights import load_evaluation, parse_evaluation, weights_path
from engines.game import Game
from engines.home import home_folder
from engines.search.parameters import suited_to
from players.alphabeta import AlphaBeta
from players.specs.spec import PARAMETER_PREFIX, PlayerSpec
from players.specs.words import join_spec


class PackedVersion(NamedTuple):
    """A version as plain data, to send or to store."""

    name: str
    weights: str
    options: tuple[tuple[str, str], ...] = ()

    def unpack(self, game: Game) -> "Version":
        return Version.parse(game, self.name, self.weights, dict(self.options))


@dataclass(frozen=True, eq=False)
class Version:
    """An evaluation with its search options, under a name."""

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
        parts = self.text, sorted(self.options.items()), self.tables_digest
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]

    @property
    def tables_digest(self) -> str | None:
        """Of its network or trained tables, if it has any."""
        return _digest_of(tables) if (tables := self.evaluation.vocabulary.tables) else None

    @property
    def defaults(self) -> dict[str, float]:
        """Of the search parameters, by their keys in a SPEC."""
        known = suited_to(self.game.search_parameters, has_tables=bool(self.evaluation.vocabulary.tables))
        return {PARAMETER_PREFIX + each.name: each.default for each in known}

    @property
    def program(self) -> str:
        """Empty, where a version of another player names its program."""
        return ""

    def named(self, name: str) -> "Version":
        return replace(self, name=name)

    def with_options(self, options: Mapping[str, str]) -> "Version":
        return replace(self, options={**self.options, **options})

    def searching_like(self, other: "Version") -> "Version":
        """With the other's defaults for the search, where they differ from its own."""
        return self.with_options(
            {key: str(value) for key, value in sorted(other.defaults.items() - self.defaults.items())}
        )

    def current(self) -> "Version":
        """Itself, since it holds all that it plays by."""
        return self

    def pack(self) -> PackedVersion:
        return PackedVersion(self.name, self.text, tuple(self.options.items()))

    def player(self, lines: int) -> AlphaBeta:
        """For one short search, in this process."""
        parameters = PlayerSpec("alphabeta", self.name, dict(self.options)).search_parameters()
        parameters |= {each.name: each.when_cold for each in self.game.search_parameters if each.when_cold is not None}
        is_compiled = self.game.compiled_search(self.evaluation)
        return AlphaBeta(self.evaluation, hash_megabytes=1, lines=lines, parameters=parameters if is_compiled else None)

    def spec(self, **settings: str) -> str:
        """The SPEC of its player. The weights go to a file of their own, which is never changed again."""
        path = tuning_folder(self.game) / "tested" / f"{self.fingerprint}.toml"
        if not path.exists():
            write_text(path, self.text, to_store=True)
        return self.spec_at(path, **settings)

    def spec_at(self, path: Path, **settings: str) -> str:
        return join_spec("alphabeta", {"eval": str(path.absolute()), **self.options, "name": self.name, **settings})


AnyVersion = Version | PlayerVersion


@lru_cache(maxsize=8)
def _digest_of(tables: TrainedTables) -> str:
    return hashlib.sha256(tables.data).hexdigest()


def tuning_folder(game: Game) -> Path:
    return home_folder() / "tuning" / game.name
