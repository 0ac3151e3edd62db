"""The network of the `network` term, its file, and its value in plain Python. `docs/chess-network.md` describes it."""

import struct
import sys
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from engines.evaluation.table_file import TableFormat

PLACES = 12 * 64
"""One's own six kinds of piece and then the enemy's, on each square."""
COUNT, MOVES, DANGER, RING, CHECK, OWN_KING, ENEMY_KING, STOP = SUBJECTS = range(8)
"""What a fact is about. It is told of each kind of piece, or from OWN_KING on of a passed pawn on each rank."""
LEVELS = 8
"""A fact is a number below this."""
FACTS_OF_A_SIDE = len(SUBJECTS) * 6 * LEVELS
INPUTS = PLACES + 2 * FACTS_OF_A_SIDE
BIAS_ROW, FIRST_OUTPUT_ROW, ROWS = INPUTS, INPUTS + 1, INPUTS + 3
BLOCK, MAX_HIDDEN = 64, 512
"""The hidden layer is a whole number of blocks."""
HIDDEN_ONE, OUTPUT_ONE = 255, 64
"""What stands for 1 in each layer."""
HIDDEN_LIMIT, OUTPUT_LIMIT = 210, 127
"""They keep a hidden sum, of at most 155 inputs, and its product with an output weight, within 16 bits."""
OUTPUT_HUNDREDTHS = 200
"""What an output of 1 is worth."""
OUTPUT_DIVISOR = HIDDEN_ONE * HIDDEN_ONE * OUTPUT_ONE

_FORMAT = TableFormat(b"ArenaNet", 1, "a chess network's weights")
_SIZE = struct.Struct("<H")


@dataclass(frozen=True, eq=False)
class Network:
    """One hidden layer, which each side's view of the board fills, and an output that reads both views."""

    hidden: int
    weights: "array[int]"
    """A row of `hidden` for each input, and one of biases. Then the output's, for the mover's view and the other's."""

    def to_bytes(self) -> bytes:
        return _FORMAT.pack(_SIZE.pack(self.hidden), self.weights)

    def output(self, views: Iterable[Iterable[int]]) -> int:
        """In hundredths of a pawn, from the inputs of the mover's view and of the other's."""
        total = 0
        for number, inputs in enumerate(views):
            pairs = zip(self._sums(inputs), self._row(FIRST_OUTPUT_ROW + number), strict=True)
            total += sum([(x * x if x < HIDDEN_ONE else HIDDEN_ONE**2) * weight for x, weight in pairs if x > 0])
        return total * OUTPUT_HUNDREDTHS // OUTPUT_DIVISOR

    def _row(self, number: int) -> "array[int]":
        return self.weights[number * self.hidden : (number + 1) * self.hidden]

    def _sums(self, inputs: Iterable[int]) -> Sequence[int]:
        signs, rows = self._long_rows
        total = sum(map(rows.__getitem__, inputs), rows[BIAS_ROW] + signs) ^ signs
        return array("h", total.to_bytes(2 * self.hidden, sys.byteorder))

    @cached_property
    def _long_rows(self) -> tuple[int, list[int]]:
        """The weights' sign bits, and each row as one long integer, so that one addition adds a whole row."""
        signs = int("8000" * self.hidden, 16)
        return signs, [(int.from_bytes(self._row(row), sys.byteorder) ^ signs) - signs for row in range(BIAS_ROW + 1)]


def parse_network(data: bytes, source: str) -> Network:
    head, weights = _FORMAT.unpack(data, source, _SIZE.size, ROWS * MAX_HIDDEN)
    (hidden,) = _SIZE.unpack(head)
    if (
        hidden not in range(BLOCK, MAX_HIDDEN + 1, BLOCK)
        or len(weights) != ROWS * hidden
        or max(map(abs, set(weights))) > HIDDEN_LIMIT
        or max(map(abs, weights[FIRST_OUTPUT_ROW * hidden :])) > OUTPUT_LIMIT
    ):
        raise _FORMAT.damaged(source)
    return Network(hidden, weights)
