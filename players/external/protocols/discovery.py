"""Finding engines on this machine, and asking one what it speaks and which options it has."""

import shlex
from contextlib import closing
from pathlib import Path

from engines.catalog import get_game
from engines.errors import InputError
from engines.game import Game
from players.external.build import build_player
from players.external.protocols.engine import EngineOption, EnginePlayer
from players.player import Forfeit
from players.specs.catalog import get_kind
from players.specs.commands import find_program
from players.specs.engine_cache import EngineCache
from players.specs.parsing import parse_spec
from players.specs.rules import HouseRules
from players.specs.words import join_spec

_KNOWN_ENGINES = (
    ("Stockfish", "uci", "stockfish"),
    ("Leela Chess Zero", "uci", "lc0"),
    ("Ethereal", "uci", "ethereal-chess"),
    ("Toga II", "uci", "toga2"),
    ("Fruit", "uci", "fruit"),
    ("Glaurung", "uci", "glaurung"),
    ("GNU Chess", "xboard", "gnuchess --xboard"),
    ("Fairy-Max", "xboard", "fairymax"),
    ("Crafty", "xboard", "crafty"),
    ("Phalanx", "xboard", "phalanx"),
    ("Sjeng", "xboard", "sjeng"),
    ("GRhino", "gtp", "gtp-rhino"),
    ("Edax", "nboard", "edax -nboard"),
    ("Egaroucid", "gtp", "egaroucid -gtp"),
)
_PROTOCOLS = ("uci", "gtp", "nboard", "xboard")
_PROBE = HouseRules(startup_time=3.0)


def installed_engines() -> dict[str, str]:
    """SPECs by name. No program is started."""
    return {
        name: join_spec(protocol, {"cmd": command})
        for name, protocol, command in _KNOWN_ENGINES
        if find_program(command.split()[0])
    }


def introduce(text: str, game: Game, rules: HouseRules | None = None) -> tuple[str, list[EngineOption]]:
    """Start the engine of a SPEC, and return what it calls itself and its options. Raises InputError."""
    with (
        EngineCache() as engine_cache,
        closing(build_player(parse_spec(text, game), game, rules or HouseRules(), engine_cache)) as player,
    ):
        assert isinstance(player, EnginePlayer)
        try:
            player.prepare(game)
        except Forfeit as forfeit:
            raise InputError(f"the engine cannot start: {forfeit}") from None
        assert player.engine
        return player.engine.name, player.engine.options


def recognise(program: Path) -> tuple[str, str]:
    """A name and a SPEC for a program, by trying each protocol on it. Raises InputError."""
    for protocol in _PROTOCOLS:
        text = join_spec(protocol, {"cmd": shlex.quote(str(program))})
        try:
            name, _ = introduce(text, get_game(get_kind(protocol).games[0]), _PROBE)
        except InputError:
            continue
        if name or protocol != "xboard":  # silence passes for old XBoard, and proves nothing
            return " ".join(name.split())[:60] or program.stem, text
    raise InputError(
        f"{program.name} answers none of UCI, GTP, NBoard and XBoard. If it needs arguments, add an engine of its "
        "protocol, and type its command"
    )
