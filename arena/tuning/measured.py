"""Many positions, measured once, so that new weights cost only a multiplication."""

from collections.abc import Sequence

import numpy as np
import numpy.typing as npt

from arena.tuning.explanation import shared_terms_first
from arena.tuning.findings import Course
from engines.evaluation.linear import Evaluation
from engines.evaluation.terms import Term
from engines.position import Position, Side

Integers = npt.NDArray[np.int64]
_MOST_TERMS = 64


class MeasuredPositions:
    """Positions whose terms are measured once.

    Values are hundredths from the first side's view, and are exactly those of `explain_both`.
    """

    def __init__(self, positions: Sequence[Position]) -> None:
        self.positions = positions
        self.signs = np.array([1 if position.turn is Side.FIRST else -1 for position in positions], np.int64)
        self._amounts: dict[Term, Integers] = {}

    def by_term(self, evaluation: Evaluation) -> dict[str, Integers]:
        stages = [evaluation.vocabulary.stage(position) for position in self.positions]
        distinct, stage_of_row = np.unique(stages, return_inverse=True)
        blends = [evaluation.blended(int(stage)) for stage in distinct]
        total = explained = np.zeros(len(self.positions), np.int64)
        values = {}
        for index, term in enumerate(evaluation.terms):
            weights = np.array([blend[index][1] for blend in blends], np.int64)
            total = total + (self._measured(term, weights.shape[1]) * weights[stage_of_row]).sum(axis=1)
            rounded = np.sign(total) * (np.abs(total) // evaluation.divisor)
            values[term.name], explained = self.signs * (rounded - explained), rounded
        return values

    def totals(self, evaluation: Evaluation) -> Integers:
        return sum(self.by_term(evaluation).values(), np.zeros(len(self.positions), np.int64))

    def course(self, candidate: Evaluation, baseline: Evaluation) -> Course:
        """For positions that follow one another in a game."""
        if not self.positions:
            return Course({}, {})
        return Course(self._course_of(candidate, baseline), self._course_of(baseline, candidate))

    def _course_of(self, evaluation: Evaluation, other: Evaluation) -> dict[str, list[int]]:
        values = self.by_term(shared_terms_first(evaluation, other))
        return {term.name: values[term.name].tolist() for term in evaluation.terms}

    def _measured(self, term: Term, slots: int) -> Integers:
        if term not in self._amounts:
            if len(self._amounts) >= _MOST_TERMS:  # each saving of a user's file brings new ones
                self._amounts.clear()
            rows = [[0] * slots for _ in self.positions]
            for row, position in zip(rows, self.positions, strict=True):
                for slot, amount, _ in (term.summarise or term.measure)(position):
                    row[slot] += amount
            self._amounts[term] = np.array(rows, np.int64)
        return self._amounts[term]
