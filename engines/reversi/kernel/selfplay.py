"""Whole games played inside the kernel, and the least-squares passes over them that fit the tables."""

from typing import Annotated

import numpy as np
import numpy.typing as npt

from engines.reversi.kernel.evaluate import estimate_of, final_margin, write_counts
from engines.reversi.kernel.indices import family_lanes, read_lane, set_indices
from engines.reversi.kernel.moves import flipped_by, legal_squares
from engines.reversi.kernel.search import search_root
from engines.reversi.kernel.solver import solve_root
from engines.reversi.kernel.solver_table import EXACT
from engines.reversi.kernel.state import NO_SQUARE, Bytes, Search
from engines.reversi.patterns import TABLE_SIZE
from engines.reversi.rules import START
from engines.reversi.tables import STAGES_PER_KNOT
from engines.score import HUNDREDTHS
from engines.search.compiling.intrinsics import lowest_square, popcount, without_lowest
from engines.search.compiling.jit import Record, inline, kernel

BATCH_GAMES, GAME_MOVES = 500, 60
RANDOM_OPENING = 12
"""The most random moves with which a game begins."""
START_MOVER, START_OPPONENT = START.mover, START.opponent
_LANES = np.array([lane for lanes, _ in family_lanes() for lane in lanes], np.int64)
_ORIGINS = np.array([origin for lanes, origin in family_lanes() for _ in lanes], np.int64)
_FEATURES = len(_LANES)

Shorts = npt.NDArray[np.int16]
Slots = npt.NDArray[np.uint32]
Reals = npt.NDArray[np.float64]


class GameBatch(Record):
    """Games from the usual start, without their passes. Values and margins are Black's."""

    lengths: Annotated[Bytes, (BATCH_GAMES,)]
    margins: Annotated[Shorts, (BATCH_GAMES,)]
    dice: Annotated[Bytes, (BATCH_GAMES, GAME_MOVES)]
    """0 where the best move is played. Any other number picks one of the legal moves."""
    squares: Annotated[Bytes, (BATCH_GAMES, GAME_MOVES)]
    values: Annotated[Shorts, (BATCH_GAMES, GAME_MOVES)]
    """Of the position before each move, in hundredths."""


class FitState(Record):
    """The state of a least-squares pass.

    It holds two knots at a time, which is what keeps a pass inside the processor's cache.
    """

    cells: Annotated[Reals, (TABLE_SIZE, 4)]
    """For each slot, its weights at the two knots and then its sums at them."""
    row_address: int
    slots: Annotated[Slots, (TABLE_SIZE,)]
    """For each entry of the tables, its slot. Mirror images share one."""
    features: Annotated[Slots, (_FEATURES,)]
    squared_error: Annotated[Reals, (1,)]
    positions: int


RESIDUALS, PREDICTIONS, SQUARED_AMOUNTS = range(3)
"""What a pass adds to the sums. With A the positions' amounts and y their values: Aᵀ(y - Aw), AᵀAw, or diag(AᵀA)."""


@inline
def _search_to(search: Search, mover: int, opponent: int, depth: int, guess: int) -> int:
    for shallower in range(2 - depth % 2, depth + 1, 2):
        guess = search_root(search, mover, opponent, shallower, guess)
    return max(-64 * HUNDREDTHS, min(64 * HUNDREDTHS, estimate_of(guess)))


@kernel
def play_game(search: Search, batch: GameBatch, game: int, depth: int, solved_empties: int) -> None:
    mover, opponent, sign, value, length = START_MOVER, START_OPPONENT, 1, 0, 0
    search.generation += 1
    while legal_squares(mover, opponent) | legal_squares(opponent, mover):
        moves = legal_squares(mover, opponent)
        if moves:
            search.certainty, search.root_square = EXACT, NO_SQUARE
            if GAME_MOVES - length > solved_empties:
                value = _search_to(search, mover, opponent, depth, value)
            else:
                value = HUNDREDTHS * solve_root(search, mover, opponent, -66, 64, value // HUNDREDTHS)
            square = search.root_square
            if length >= RANDOM_OPENING and value < 0:  # only the leader errs, which keeps the game close
                batch.dice[game, length] = 0
            die = batch.dice[game, length]
            if die:
                for _ in range(die % popcount(moves)):
                    moves = without_lowest(moves)
                square = lowest_square(moves)
            batch.squares[game, length], batch.values[game, length] = square, sign * value
            length += 1
            flipped = flipped_by(mover, opponent, square)
            mover, opponent = mover | flipped | 1 << square, opponent ^ flipped
        mover, opponent, sign, value = opponent, mover, -sign, -value
    batch.lengths[game], batch.margins[game] = length, sign * final_margin(mover, opponent)


@inline
def _add_position(fit: FitState, row: int, stage: int, target: float, what: int) -> None:
    later = stage % STAGES_PER_KNOT / STAGES_PER_KNOT
    at_earlier = at_later = 0.0
    for feature in range(_FEATURES):
        slot = fit.slots[np.uint32(_ORIGINS[feature] + read_lane(row, _LANES[feature]))]
        fit.features[feature] = slot
        at_earlier += fit.cells[slot, 0]
        at_later += fit.cells[slot, 1]
    predicted = (1 - later) * at_earlier + later * at_later
    fit.squared_error[0] += (target - predicted) ** 2
    fit.positions += 1
    amount = target - predicted if what == RESIDUALS else predicted
    to_earlier, to_later = (1 - later) * amount, later * amount
    if what == SQUARED_AMOUNTS:
        to_earlier, to_later = (1 - later) ** 2, later**2
    for feature in range(_FEATURES):
        slot = fit.features[feature]
        fit.cells[slot, 2] += to_earlier
        fit.cells[slot, 3] += to_later


@kernel
def add_games(fit: FitState, batch: GameBatch, first_game: int, end_game: int, knot: int, what: int) -> None:
    """Replay games, and add the positions between `knot` and the next to the sums and to the error."""
    first_stage, row = knot * STAGES_PER_KNOT, fit.row_address
    for game in range(first_game, end_game):
        mover, opponent, sign = START_MOVER, START_OPPONENT, 1
        for stage in range(min(first_stage + STAGES_PER_KNOT, batch.lengths[game])):
            square, flipped = batch.squares[game, stage] & 63, 0
            for _ in range(2):  # a search meets positions where the mover must pass, so they are taught too
                if stage >= first_stage:
                    set_indices(row, mover, opponent)
                    write_counts(row, mover, opponent, legal_squares(mover, opponent), legal_squares(opponent, mover))
                    _add_position(fit, row, stage, sign * batch.values[game, stage] / HUNDREDTHS, what)
                flipped = flipped_by(mover, opponent, square)
                if flipped:
                    break
                mover, opponent, sign = opponent, mover, -sign
            mover, opponent, sign = opponent ^ flipped, mover | flipped | 1 << square, -sign
