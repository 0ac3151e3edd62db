"""The openings from which an event's games start."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from assets import ASSETS
from engines.errors import InputError
from engines.game import Game, Move, Position
from players.alphabeta import AlphaBeta
from players.limits import Limits
from players.player import Context, Info

_CANDIDATE_MOVES = 6
_GIVE_UP_AFTER = 2000
"""Tries in a row that find nothing new."""


class Opening(NamedTuple):
    start: str
    moves: tuple[Move, ...]


def load_openings(game: Game, source: str) -> list[Opening]:
    """`source` is "builtin", "none", the name of one of the game's suites, or a file, which is checked whole."""
    usual_start, files, name = str(game.start()), game.files, source.strip().lower()
    shipped = ASSETS / "openings" / f"{game.name}.txt"
    if name == "builtin" and shipped.exists():
        lines = shipped.read_text(encoding="utf-8").splitlines()
        return [Opening(usual_start, tuple(line.split())) for line in lines if not line.startswith("#")]
    if name in ("builtin", "none"):
        return [Opening(usual_start, ())]
    if name in files.named_suites:
        return [Opening(*position.recipe()) for position in files.named_suites[name]()]
    path = Path(source).expanduser()
    if not path.is_file():
        choices = ", ".join(["builtin", "none", *files.named_suites])
        raise InputError(f"the openings {source!r} are neither a file nor one of: {choices}")
    openings = [Opening(*position.recipe()) for position in files.read_openings(path)]
    if not openings:
        raise InputError(f"{path} holds no opening for {game.title}")
    return openings


def generate_openings(game: Game, plies: int, depth: int, tolerance: float, seed: int) -> Iterator[Position]:
    """Distinct positions that a search to `depth` scores within `tolerance` of level, by moves that lose no more."""
    rng = random.Random(seed)
    chooser, judge = AlphaBeta(lines=_CANDIDATE_MOVES), AlphaBeta()
    plausible: dict[object, list[Move]] = {}
    seen = set()
    fruitless = 0
    while fruitless < _GIVE_UP_AFTER:
        fruitless += 1
        position = game.start(game.files.opening_stem)
        while len(position.history()) <= plies and not position.outcome():
            if position.key() not in plausible:
                plausible[position.key()] = _nearly_best(_search(chooser, position, max(1, depth // 2)), tolerance)
            position = position.play(rng.choice(plausible[position.key()]))
        if position.outcome() or position.key() in seen:
            continue
        seen.add(position.key())
        score = _search(judge, position, depth).score
        if score and abs(score.value) <= tolerance:
            fruitless = 0
            yield position


def _search(player: AlphaBeta, position: Position, depth: int) -> Info:
    context = Context(Limits(depth=depth), analysing=True)
    player.choose(position, context)
    return context.reports[-1]


def _nearly_best(info: Info, tolerance: float) -> list[Move]:
    assert info.score
    return [info.pv[0], *(line.pv[0] for line in info.alternatives if line.score.value >= info.score.value - tolerance)]
