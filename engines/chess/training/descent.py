"""Fits a network to samples by gradient descent. Import it only after `kernel/gradient.py` has been loaded."""

from array import array
from collections.abc import Iterator
from typing import Any

import numpy as np

from engines.chess.kernel.searcher import ChessSearcher
from engines.chess.network import (
    BIAS_ROW,
    BLOCK,
    FIRST_OUTPUT_ROW,
    HIDDEN_LIMIT,
    HIDDEN_ONE,
    OUTPUT_LIMIT,
    OUTPUT_ONE,
    PLACES,
    ROWS,
    Network,
)
from engines.chess.training.kernel.gradient import Learner, squared_error
from engines.evaluation.descent import AdamW

BATCH = 16384
RATE, DECAY, DAMPING = 3e-3, 0.5, 1e-6
_STEPS = np.array([HIDDEN_ONE] * FIRST_OUTPUT_ROW + [OUTPUT_ONE] * 2)[:, None]
"""By row, how many steps of the stored integer make 1."""
_LIMITS = np.array([HIDDEN_LIMIT] * FIRST_OUTPUT_ROW + [OUTPUT_LIMIT] * 2)[:, None]


class Descent:
    """A network that is being fitted. `scale` turns hundredths of a pawn into expected points."""

    def __init__(self, hidden: int, scale: float, rng: np.random.Generator, start: Network | None = None) -> None:
        """It goes on from `start`, if that has its size."""
        self._learner, self._searcher, self._scale, self._rng = Learner.allocate(), ChessSearcher(), scale, rng
        self._learner.blocks = blocks = hidden // BLOCK
        self._weights = self._learner.weights[:blocks]
        if start and start.hidden == hidden:
            rows = np.reshape(start.weights, (ROWS, hidden)) / _STEPS
            self._weights[:] = rows.reshape(ROWS, blocks, BLOCK).swapaxes(0, 1)
        else:  # with outputs of 0, it begins as the written terms alone
            self._weights[:, :PLACES] = rng.normal(0, 0.05, (blocks, PLACES, BLOCK))
            self._weights[:, BIAS_ROW] = 0.25
        self._optimiser = AdamW(self._weights, self._learner.gradient[:blocks], _LIMITS / _STEPS, RATE, DECAY, DAMPING)
        self.training_error = 0.0
        """The mean of the last pass."""

    def error(self, samples: Any) -> float:
        """The mean squared error in expected points."""
        return self._squared_error(samples, learns=False) / len(samples)

    def take_pass(self, samples: Any, number: int, passes: int) -> Iterator[int]:
        """Learn from each sample once. Yields how many are done."""
        order, total = self._rng.permutation(np.arange(len(samples), dtype=np.uint32)), 0.0
        as_bytes = samples.view(f"V{samples.itemsize}", np.ndarray)  # whole records are gathered far more quickly
        for first in range(0, len(order), BATCH):
            batch = as_bytes.take(order[first : first + BATCH]).view(samples.dtype)
            total += self._squared_error(batch, learns=True)
            self._optimiser.step((number + first / len(order)) / passes)
            yield first + len(batch)
        self.training_error = total / len(order)

    def network(self) -> Network:
        """With its weights rounded."""
        rows = np.rint(self._weights.swapaxes(0, 1).reshape(ROWS, -1) * _STEPS).astype(np.int16)
        return Network(rows.shape[1], array("h", rows.tobytes()))

    def _squared_error(self, samples: Any, *, learns: bool) -> float:
        search, node = self._searcher.state, self._searcher.root
        return squared_error(self._learner, search, node, samples[0], len(samples), self._scale, learns)
