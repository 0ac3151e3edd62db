"""What makes each level as weak as it is: `assets/levels/GAME.toml`, or else `default.toml` there."""

import ast
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from assets import ASSETS
from engines.game import Game
from engines.textfiles import check_version, parse_toml, read_text

FORMAT_VERSION = 1
NAMES = ("Beginner", "Novice", "Learner", "Casual", "Improver", "Club", "Strong", "Expert", "Master", "Champion")
PERFECT = "Perfect"


@dataclass(frozen=True, slots=True)
class Handicap:
    """How one level is held back. The defaults are full strength."""

    depth: int | None = None
    nodes: int | None = None
    lines: int = 1
    """How many of the search's best moves are considered."""
    blur: float = 0.0
    """How roughly their values are told apart, as a share of the game's decisive lead."""
    haste: float = 0.0
    """The share of moves that are chosen at a glance, without a look at the reply."""
    search_eval: str | None = None
    glance_eval: str | None = None
    """By default both are `Game.original_evaluation`."""

    @classmethod
    def parse(cls, text: str) -> "Handicap":
        """From its `repr`, which is how a stored spec holds it."""
        call = ast.parse(text, mode="eval").body
        assert isinstance(call, ast.Call)
        return cls(**{str(each.arg): ast.literal_eval(each.value) for each in call.keywords})


@cache
def ladder_of(game: Game) -> tuple[Handicap, ...]:
    """From the weakest level. The last has no handicap."""
    own = ASSETS / "levels" / f"{game.name}.toml"
    path = own if own.exists() else own.with_name("default.toml")
    document = parse_toml(read_text(path), path.name)
    check_version(document, FORMAT_VERSION, path.name)
    best = None if game.original_evaluation == game.default_evaluation else game.default_evaluation
    return (*(Handicap(**level) for level in document["levels"]), Handicap(search_eval=best))


@cache
def level_ratings(game: Game) -> tuple[int, ...]:
    """The Elo of each level, from the weakest. Empty for a game whose levels have not been measured."""
    path = ratings_path(game)
    if not path.exists():
        return ()
    document = parse_toml(read_text(path), path.name)
    check_version(document, FORMAT_VERSION, path.name)
    return tuple(level["elo"] for level in document["levels"])


def ratings_path(game: Game) -> Path:
    return ASSETS / "levels" / f"{game.name}.ratings.toml"


def level_specs(game: Game | None = None) -> dict[str, str]:
    """The SPEC of every level, by its name. Perfect comes last, in a game whose tables allow it."""
    specs = {level_name(number): f"level number={number}" for number in range(1, len(NAMES) + 1)}
    return specs | {PERFECT: "perfect"} if game and _is_solved(game) else specs


def _is_solved(game: Game) -> bool:
    if not hasattr(game, "forward_search"):  # so that the other games' windows open without the import
        return False
    from engines.retrograde.forward import ForwardProver

    prover = ForwardProver.of(game)
    return prover is not None and prover.covers(game.start())


def level_name(number: int) -> str:
    return f"Level {number} {NAMES[number - 1]}"
