"""Relates the values at a search's leaves to the built-in evaluations."""

import statistics
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from math import isfinite

from arena.lab.trees.own.conventions import Convention
from arena.lab.trees.own.nodes import Node
from engines.evaluation.linear import search_value_of
from engines.evaluation.weights import built_in_evaluations, load_evaluation
from engines.game import Game
from engines.position import Position
from engines.score import HUNDREDTHS
from players.minmax import Evaluate

_LEAVES_TO_TRY = 200
_FEWEST_LEAVES, _FEWEST_VALUES = 8, 3
"""Fewer might agree by chance."""


@dataclass(frozen=True)
class ScaledEvaluation:
    """A built-in evaluation in the units of the bot."""

    name: str
    evaluate: Evaluate
    scale: float
    """The bot's units in one of the game's."""

    @classmethod
    def fitted(cls, game: Game, name: str, roots: list[Node]) -> "ScaledEvaluation":
        """Whatever the signs, which are still to be checked."""
        evaluate = search_value_of(load_evaluation(game, name))
        pairs = [(leaf.value, evaluate(leaf.position)) for leaf in _sample(roots)]
        ratios = [abs(own * HUNDREDTHS / built_in) for own, built_in in pairs if own and built_in]
        return cls(name, evaluate, float(f"{statistics.median_low(ratios):.6g}") if ratios else 1.0)

    def value(self, position: Position) -> float:
        return self.evaluate(position) * self.scale / HUNDREDTHS

    def agrees(self, position: Position, value: float) -> bool:
        """But for the rounding to hundredths."""
        return abs(value - self.value(position)) <= self.scale / HUNDREDTHS + abs(value) * 1e-4 < float("inf")

    def __str__(self) -> str:
        return f"the evaluation “{self.name}”{'' if self.scale == 1 else f' × {self.scale:g}'}"


def recognise(game: Game, roots: list[Node], convention: Convention) -> tuple[ScaledEvaluation | None, bool]:
    """The built-in evaluation that gives these very values, if any; and whether they run against the built-in ones."""
    leaves = [(leaf.position, convention.value(leaf) or 0.0) for leaf in _sample(roots)]
    if len(leaves) < _FEWEST_LEAVES or len({value for _, value in leaves}) < _FEWEST_VALUES:
        return None, False
    correlations = [0.0]
    for name in built_in_evaluations(game):
        evaluation = ScaledEvaluation.fitted(game, name, roots)
        if all(evaluation.agrees(position, -value) for position, value in leaves):
            return None, True
        if all(evaluation.agrees(leaf.position, convention.value(leaf) or 0.0) for leaf in _leaves(roots)):
            return evaluation, False
        if load_evaluation(game, name).vocabulary.tables:
            continue  # trained tables weigh what a simple evaluation knows nothing of, and may oppose it by chance
        with suppress(statistics.StatisticsError):
            built_in = [evaluation.value(position) for position, _ in leaves]
            correlations.append(statistics.correlation(built_in, [value for _, value in leaves]))
    return None, min(correlations) < -0.7 and max(correlations) < 0.5


def _leaves(roots: list[Node]) -> Iterator[Node]:
    """The deepest iteration's first."""
    return (node for root in reversed(roots) for node in root.walk() if node.is_evaluated)


def _sample(roots: list[Node]) -> list[Node]:
    usable = (leaf for leaf in _leaves(roots) if isfinite(leaf.value or 0) and not leaf.position.must_pass())
    return [*islice(usable, _LEAVES_TO_TRY)]
