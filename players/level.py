"""Opponents for people: AlphaBeta, held back in the ways in which people go wrong."""

import math
import random
from collections.abc import Sequence
from dataclasses import replace

from engines.evaluation.linear import search_value_of
from engines.evaluation.weights import ORIGINAL
from engines.game import Game
from engines.position import Move, Position
from engines.score import final_value, score_of
from engines.search.backend import Progress
from players.alphabeta import AlphaBeta
from players.player import Alternative, Context, Info, Player
from players.search.handicap import NAMES, Handicap, ladder_of, level_name
from players.search.limits import Limits
from players.specs.evaluators import resolve_evaluator
from players.specs.spec import Kind, Option, PlayerSpec

_SAFE_LEAD = 2.0
"""In decisive leads. Beyond it a level steadies, or it would never finish a won ending."""


class Level(Player):
    """A weakened AlphaBeta.

    It sees only so far, confuses moves of similar value, and sometimes overlooks the reply altogether.
    So every mistake is a move that looked good. The limits of its search come with the context.
    """

    def __init__(self, handicap: Handicap) -> None:
        self._handicap = handicap
        self._search = AlphaBeta(handicap.search_eval or ORIGINAL, lines=handicap.lines)

    def prepare(self, game: Game, progress: Progress | None = None) -> None:
        self._search.prepare(game, progress)
        self._evaluate = search_value_of(resolve_evaluator(self._handicap.glance_eval or ORIGINAL, game))
        self.backend = self._search.backend

    def choose(self, position: Position, context: Context) -> Move:
        if self.backend is None:
            self.prepare(position.game)
        if context.rng.random() < self._handicap.haste:
            lines = self._glance(position, context)
            found = Info(depth=1, nodes=len(lines))
        else:
            move = self._search.choose(position, context)
            found = context.reports[-1] if context.reports else Info()
            if not (found.score and found.alternatives):
                return move
            lines = [Alternative(found.score, found.pv), *found.alternatives]
        line = _blurred_choice(lines, self._handicap.blur, position.game, context.rng)
        context.report(replace(found, score=line.score, pv=line.pv, alternatives=(), seconds=0.0))
        return line.pv[0]

    def close(self) -> None:
        self._search.close()

    def _glance(self, position: Position, context: Context) -> list[Alternative]:
        """The moves after which the board looks best, best first."""
        values: dict[Move, int] = {}
        for move in position.ordered_moves():
            after = position.play(move)
            outcome = after.outcome()
            values[move] = -(final_value(after, outcome, 1) if outcome else self._evaluate(after))
            if context.should_stop():
                break
        ranked = sorted(values, key=lambda move: -values[move])[: self._handicap.lines]
        return [Alternative(score_of(values[move], position, 1), (move,)) for move in ranked]


def _blurred_choice(lines: Sequence[Alternative], blur: float, game: Game, rng: random.Random) -> Alternative:
    """Of lines that are ranked best first. One that is worse by the blur is chosen e times less often."""
    best = lines[0].score
    if not blur or best.plies is not None:  # a mate
        return lines[0]
    lead = max(0.0, best.value) / (_SAFE_LEAD * game.decisive_lead)
    spread = blur * game.decisive_lead / (1 + lead**4)
    return rng.choices(lines, [math.exp(min(0.0, line.score.value - best.value) / spread) for line in lines])[0]


def _handicap_of(spec: PlayerSpec, game: Game) -> Handicap:
    """A stored spec has its own, so that an event goes on with the level that it began with."""
    if "handicap" in spec.options:
        return Handicap.parse(spec.options["handicap"])
    return ladder_of(game)[int(spec.options["number"]) - 1]


def _complete(spec: PlayerSpec, game: Game) -> PlayerSpec:
    handicap, own = _handicap_of(spec, game), spec.limits
    return replace(
        spec,
        name=spec.name or level_name(int(spec.options["number"])),
        options={**spec.options, "handicap": repr(handicap)},  # a level that is tuned anew gets another hash
        limits=Limits(own.move_time, own.tc, own.depth or handicap.depth, own.nodes or handicap.nodes),
    )


KIND = Kind(
    "level",
    "Level",
    "An opponent for people, from a beginner to full strength.",
    lambda spec, game, rules, engine_cache: Level(_handicap_of(spec, game)),
    (Option("number", "From 1, a beginner, to 10, full strength.", "integer", "5", bounds=(1, len(NAMES))),),
    _complete,
    time_use=0.1,
    stays_as_stored=True,
)
