"""Linear evaluations: named terms measure a position, and weights by game phase price what they measure.

All arithmetic is on integers, so that Python, the kernels and the explanation agree exactly.
"""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from engines.evaluation.terms import KernelLink, Term, Vocabulary
from engines.position import Position
from engines.score import EVALUATION_LIMIT, HUNDREDTHS

Evaluator = Callable[[Position], float]
"""The mover's view of a position whose game is not over, in the game's unit."""

WEIGHT_SCALE = 1000
"""Weights are held as integer thousandths of the game's unit."""

OWN_VALUE_LIMIT = 10**8
"""In hundredths. It keeps an evaluation with a user's terms far from the value of a won game."""

TermWeights = tuple[tuple[int, ...], ...]
"""Indexed by phase, then by slot."""


class Contribution(NamedTuple):
    """One line of an explanation: what a weight adds to a position's value."""

    term: str
    weight: str
    amount: float
    square: str | None
    value: int
    """In hundredths. The contributions of a position sum exactly to its value."""


class Evaluation:
    """An Evaluator made of terms and their weights. A term without weights takes no part."""

    def __init__(self, name: str, game: str, vocabulary: Vocabulary, weights: Mapping[str, TermWeights]) -> None:
        self.name = name
        self.game = game
        self.vocabulary = vocabulary
        self.weights = dict(weights)
        self.terms = tuple(term for term in vocabulary.terms if term.name in weights)
        self.own_terms = tuple(term for term in self.terms if vocabulary.code and term in vocabulary.code.terms)
        """Those of `terms` that a user has written."""
        self._fineness = math.lcm(*(term.amounts_per_unit for term in self.terms))
        self.divisor = vocabulary.stages_per_phase * WEIGHT_SCALE * self._fineness // HUNDREDTHS
        """Turns a sum of blended weights into hundredths."""
        self._blended: dict[int, list[tuple[Term, list[int]]]] = {}

    def __call__(self, position: Position) -> float:
        return self.value(position) / HUNDREDTHS

    @cached_property
    def built_in_part(self) -> "Evaluation":
        """Without a user's terms."""
        weights = {term.name: self.weights[term.name] for term in self.terms if term not in self.own_terms}
        return Evaluation(self.name, self.game, self.vocabulary, weights) if self.own_terms else self

    def is_compilable(self, in_kernel: Collection[Term]) -> bool:
        """Whether a kernel that has these terms, and reads the trained tables, can measure all of this one's."""
        known = (*in_kernel, *(self.vocabulary.tables.terms if self.vocabulary.tables else ()))
        return all(term.is_compiled or term in known for term in self.terms)

    def run_code_here(self) -> None:
        """Measure a user's terms in this process, which is quicker than in a child. Never call it in the window's."""
        if self.own_terms and self.vocabulary.code:
            self.vocabulary.code.try_here(term.name for term in self.own_terms)

    def link(self, kernel_divisor: int) -> KernelLink | None:
        """A user's terms, compiled for one thread of a kernel whose own sum is in hundredths times this divisor."""
        if not (self.own_terms and self.vocabulary.code):
            return None
        self.run_code_here()
        names, stages = [term.name for term in self.own_terms], range(self.vocabulary.last_stage + 1)
        weights = [blend[0] for stage in stages for term, blend in self.blended(stage) if term.name in names]
        return self.vocabulary.code.link(names, weights, self.divisor, kernel_divisor)

    def value(self, position: Position) -> int:
        """In hundredths, from the mover's view."""
        total = 0
        for term, weights in self.blended(self.vocabulary.stage(position)):
            for slot, amount, _ in (term.summarise or term.measure)(position):
                total += weights[slot] * amount
        return self._to_hundredths(total)

    def explain(self, position: Position) -> list[Contribution]:
        squares = self.vocabulary.squares
        contributions: list[Contribution] = []
        total = explained = 0
        for term, weights in self.blended(self.vocabulary.stage(position)):
            for slot, amount, square in term.measure(position):
                # Rounding the running total, not each part, is what makes the parts add up.
                total += weights[slot] * amount
                share = self._to_hundredths(total) - explained
                explained += share
                weight = term.weights[slot // len(squares) if term.by_square else slot]
                name = None if square is None else squares[square]
                units = amount if term.amounts_per_unit == 1 else amount / term.amounts_per_unit
                contributions.append(Contribution(term.name, weight, units, name, share))
        return contributions

    def blended(self, stage: int) -> Sequence[tuple[Term, list[int]]]:
        """Each term with its weights at `stage`, in hundredths times `divisor`."""
        if stage not in self._blended:
            shares = self.vocabulary.shares(stage)
            self._blended[stage] = [
                (term, _blend(self.weights[term.name], shares, self._fineness // term.amounts_per_unit))
                for term in self.terms
            ]
        return self._blended[stage]

    def _to_hundredths(self, total: int) -> int:
        # Towards zero, so that the two sides' views are exact opposites.
        size = abs(total) // self.divisor
        if self.own_terms:
            size = min(size, OWN_VALUE_LIMIT)
        return size if total >= 0 else -size


def _blend(weights: TermWeights, shares: list[int], factor: int) -> list[int]:
    blended = [0] * len(weights[0])
    for share, phase_weights in zip(shares, weights, strict=True):
        if share:
            blended = [total + factor * share * weight for total, weight in zip(blended, phase_weights, strict=True)]
    return blended


def search_value_of(evaluator: Evaluator) -> Callable[[Position], int]:
    """Any evaluator as the searches use it: in integer hundredths, short of the value of a won game."""
    if isinstance(evaluator, Evaluation):
        evaluator.run_code_here()
        return evaluator.value

    def value(position: Position) -> int:
        score = evaluator(position)
        if not hasattr(score, "__float__") or not math.isfinite(score):
            raise ValueError(f"the evaluator returned {score!r} for {position}, and must return a finite number")
        return max(-EVALUATION_LIMIT, min(EVALUATION_LIMIT, round(float(score) * HUNDREDTHS)))

    return value
