"""A version of an outside engine, a bot or any other player: its SPEC, with the numbers that can be tuned apart."""

import hashlib
import re
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

import msgspec

from engines.catalog import get_game
from engines.errors import InputError
from engines.game import Game
from players.external.bots.bot import Bot
from players.external.declared_options import NumericOption
from players.external.protocols.discovery import introduce
from players.external.protocols.engine import number
from players.player import Forfeit
from players.specs.catalog import get_kind
from players.specs.evaluators import search_parameters_in
from players.specs.parsing import parse_spec, read_words
from players.specs.rules import HouseRules
from players.specs.spec import OPTION_PREFIX, PARAMETER_PREFIX, PlayerSpec
from players.specs.words import join_spec, split_spec

_SETUP_OPTION = re.compile(
    r"option\.(hash|(number_of_)?threads|cores|memory|nodestime|search_(time|depth)|move_?overhead"
    r"|(multi.?pv|uci_|syzygy).*|.*cache_?size)",
    re.IGNORECASE,
)


class PlayerVersion(msgspec.Struct, frozen=True):
    """A player with values for its numeric options, under a name. It is stored as it is."""

    game_name: str
    name: str
    base: str
    """Its SPEC, without the name and the numeric options."""
    build: str
    """The hash of `base` with its program and files, as they were when the player was asked for its options."""
    declared: tuple[NumericOption, ...]
    """Named by their keys in a SPEC."""
    options: Mapping[str, str]
    """The values that the SPEC gives them."""
    spellings: Mapping[str, str] = {}
    """The engine's own names of those that have a space, by key."""

    @property
    def game(self) -> Game:
        return get_game(self.game_name)

    @property
    def kind(self) -> str:
        return split_spec(self.base)[0]

    @property
    def program(self) -> str:
        return program_of(self.base)

    @property
    def defaults(self) -> dict[str, float]:
        return {each.name: each.default for each in self.declared}

    @property
    def values(self) -> dict[str, float]:
        return {name: float(self.options.get(name, default)) for name, default in self.defaults.items()}

    @property
    def fingerprint(self) -> str:
        """Equal for versions that play alike, whatever they are called."""
        return hashlib.sha256(repr((self.build, sorted(self.values.items()))).encode()).hexdigest()[:16]

    def spec(self, **settings: str) -> str:
        kind, own = split_spec(self.base)
        return join_spec(kind, {**own, **self.options, "name": self.name, **settings})

    def named(self, name: str) -> "PlayerVersion":
        return msgspec.structs.replace(self, name=name)

    def with_options(self, options: Mapping[str, str]) -> "PlayerVersion":
        return msgspec.structs.replace(self, options={**self.options, **options})

    def untuned(self) -> "PlayerVersion":
        """With the player's own values, but the same table, threads and the like."""
        kept = {key: value for key, value in self.options.items() if _SETUP_OPTION.fullmatch(key)}
        return read_player(
            msgspec.structs.replace(self, options=kept).spec(name=f"{self.name[:80]} (defaults)"), self.game
        )

    def is_rebuilt(self) -> bool:
        """Whether its program, or a file of its, has changed or gone."""
        try:
            return parse_spec(self.base, self.game).content_hash() != self.build
        except InputError:
            return True

    def current(self) -> "PlayerVersion":
        """With the program as it is now, which is asked again if it has been rebuilt. Raises InputError."""
        return read_player(self.spec(), self.game) if self.is_rebuilt() else self


def read_player(text: str, game: Game) -> PlayerVersion:
    """Starts the engine or bot of a SPEC, in a process of its own, to ask for its options. Raises InputError."""
    spec = parse_spec(text, game)
    if get_kind(spec.kind).is_human:
        raise InputError("a person cannot play the games of a run: choose an engine or a bot")
    settings = {key: value for key, value in read_words(spec.text, Path())[1].items() if key != "name"}
    given = {plain_name(key): key for key in settings}
    found = {each.name.replace(" ", "_"): each for each in _numeric_options(spec, game)}
    spellings = {key: each.name.removeprefix(OPTION_PREFIX) for key, each in found.items() if key != each.name}
    declared = tuple(each._replace(name=key) for key, each in found.items())
    options = {
        each.name: settings.pop(given[plain_name(each.name)]) for each in declared if plain_name(each.name) in given
    }
    for key, value in options.items():
        if number(value) is None:
            raise InputError(f"{key} must be a number, not {value!r}")
    base = join_spec(spec.kind, settings)
    return PlayerVersion(
        game.name, spec.name, base, parse_spec(base, game).content_hash(), declared, options, spellings
    )


def program_of(spec: str) -> str:
    """The words of a SPEC that all versions of one engine or bot share."""
    kind, settings = split_spec(spec)
    return join_spec(kind, {key: settings[key] for key in ("cmd", "path", "member") if key in settings})


def plain_name(name: str) -> str:
    """Engines ignore the case of an option's name, and a SPEC may write a space in it as an underscore."""
    return "_".join(name.lower().split())


def is_setup_option(key: str) -> bool:
    """Whether it fits an engine to the machine or the match, such as Hash, and so is tuned only when named.

    So are our parameters of the clock, which would only drift in games without one.
    """
    return bool(_SETUP_OPTION.fullmatch(key)) or key.startswith(f"{PARAMETER_PREFIX}clock_")


def _numeric_options(spec: PlayerSpec, game: Game) -> tuple[NumericOption, ...]:
    kind = get_kind(spec.kind)
    if kind.has_search_parameters and spec.options.get("backend") == "compiled":
        return tuple(
            NumericOption(PARAMETER_PREFIX + each.name, each.default, True, each.low, each.high)
            for each in search_parameters_in(spec, game)
        )
    if not kind.has_engine_options:
        return ()
    given = {
        key.removeprefix(OPTION_PREFIX): value for key, value in spec.options.items() if key.startswith(OPTION_PREFIX)
    }
    found = _options_of_bot(spec, game, given) if spec.kind == "bot" else _options_of_engine(spec, game, given)
    named = {plain_name(each.name): each for each in found if each.low < each.high}
    return tuple(each._replace(name=OPTION_PREFIX + each.name) for each in named.values())


def _options_of_engine(spec: PlayerSpec, game: Game, given: Mapping[str, str]) -> list[NumericOption]:
    """The protocols have no real numbers, so engines offer those as strings."""
    found, values = [], {plain_name(name): value for name, value in given.items()}
    for each in introduce(spec.text, game)[1]:
        default = number(each.default)
        if default is None:
            default = number(values.get(plain_name(each.name), ""))
        if default is not None and each.form in ("spin", "string"):
            found.append(NumericOption(each.name, default, each.form == "spin", *each.bounds or ()))
    return found


def _options_of_bot(spec: PlayerSpec, game: Game, given: Mapping[str, str]) -> list[NumericOption]:
    """A program in another language declares none, so the SPEC's count too."""
    with closing(Bot(spec, HouseRules())) as bot:
        try:
            bot.prepare(game)
        except Forfeit as forfeit:
            raise InputError(f"{spec.name} cannot start: {forfeit}") from None
    numbers = ((name, text, number(text)) for name, text in given.items())
    told = [
        NumericOption(name, value, text.lstrip("-").isdecimal()) for name, text, value in numbers if value is not None
    ]
    return [*told, *bot.declared]
