"""Fits what a search needs beside the tables: the worth of the turn, and Multi-ProbCut.

Both come from positions that are searched to several depths, and near the end solved.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from engines.evaluation.linear import Evaluation
from engines.reversi.kernel.context import ReversiSearcher, new_table
from engines.reversi.kernel.search import search_root
from engines.reversi.kernel.selfplay import GAME_MOVES, GameBatch
from engines.reversi.kernel.solver import solve_root
from engines.reversi.kernel.solver_table import EXACT
from engines.reversi.kernel.state import NO_SQUARE
from engines.reversi.probcut import ProbCut, ending_factors, ending_probe_depth, midgame_factors, probe_depth
from engines.reversi.rules import ReversiPosition
from engines.reversi.training.games import position_in
from engines.reversi.training.regression import HELD_OUT_GAMES
from engines.score import HUNDREDTHS, WON
from engines.search.compiling.jit import signed

_STAGES, _ENDING_STAGES = range(2, 52), range(40, 51)
_MAX_DEPTH, _USUAL_DEPTH, _DEEP_ONE_IN = 10, 7, 7
_MIDGAME_POSITIONS_PER_ENDING = 10
_LEAST_STEADY_DEPTH = 3
_SMOOTHING = 10.0
_SCORING_ROUNDS = 30

_Sample = tuple[tuple[float, ...], float]
"""A model's factors, and the difference in discs that was seen there."""


class Searched(NamedTuple):
    """A position's values in discs: by depth from 0, and its result if it was solved."""

    stage: int
    values: list[float]
    exact: int | None = None


def search_samples(
    evaluation: Evaluation, batches: Sequence[GameBatch], count: int, on_position: Callable[[], None]
) -> list[Searched]:
    """`count` positions of the held-out games, and a tenth as many endings."""
    searcher, found = ReversiSearcher(evaluation, new_table(16), selective=False), []
    for number, (stage, position) in enumerate(_positions(batches, _STAGES, count)):
        deepest = min(_USUAL_DEPTH if number % _DEEP_ONE_IN else _MAX_DEPTH, GAME_MOVES - stage - 1)
        found.append(Searched(stage, _values(searcher, position, deepest)))
        on_position()
    for stage, position in _positions(batches, _ENDING_STAGES, max(count // _MIDGAME_POSITIONS_PER_ENDING, 20)):
        values = _values(searcher, position, _USUAL_DEPTH)
        searcher.state.certainty, searcher.state.root_square = EXACT, NO_SQUARE
        guess = round(values[-1]) if values else 0
        exact = solve_root(searcher.state, signed(position.mover), signed(position.opponent), -64, 64, guess)
        found.append(Searched(stage, values, exact))
    return found


def fit_turn(found: Sequence[Searched]) -> list[float]:
    """By stage, what to add for the mover, so that odd and even depths agree with each other and with exact results.

    A search picks the last move that looks best, so its leaves are too kind to the side that has just moved.
    """
    equations: list[tuple[dict[int, float], float]] = []
    for stage, values, exact in found:
        for depth in range(_LEAST_STEADY_DEPTH, len(values)):
            leaves, sign = stage + depth, (-1) ** depth
            if depth + 1 < len(values):
                equations.append(({leaves: 1, leaves + 1: 1}, sign * (values[depth + 1] - values[depth])))
            if exact is not None:  # these differences are twice as wide
                equations.append(({leaves: 0.5}, 0.5 * sign * (exact - values[depth])))
    equations += [({stage: _SMOOTHING, stage + 2: -_SMOOTHING}, 0.0) for stage in range(GAME_MOVES - 1)]
    matrix = np.zeros((len(equations), GAME_MOVES + 1))
    for row, (factors, _) in zip(matrix, equations, strict=True):
        row[list(factors)] = list(factors.values())
    return list(map(float, np.linalg.lstsq(matrix, [total for _, total in equations], rcond=None)[0]))


def fit_probcut(found: Sequence[Searched], turn: Sequence[float]) -> ProbCut:
    """For an evaluation to which `turn` has been added."""
    midgame: list[_Sample] = []
    ending: list[_Sample] = []
    for stage, searched, exact in found:
        values = [value + (-1) ** depth * turn[stage + depth] for depth, value in enumerate(searched)]
        for deep in range(1, len(values)):
            for shallow in {0, probe_depth(deep)}:
                midgame.append((midgame_factors(stage, shallow, deep), values[deep] - values[shallow]))
        if exact is not None:
            empties = GAME_MOVES - stage
            probes = enumerate(values[: ending_probe_depth(empties) + 1])
            ending += [(ending_factors(empties, shallow), exact - value) for shallow, value in probes]
    return ProbCut(fit_deviations(midgame), fit_deviations(ending))


def _positions(
    batches: Sequence[GameBatch], stages: Sequence[int], count: int
) -> Iterator[tuple[int, ReversiPosition]]:
    games = cycle([(batch, game) for batch in batches[:count] for game in range(HELD_OUT_GAMES)])
    for stage, (batch, game) in islice(zip(cycle(stages), games), count):
        if batch.lengths[game] > stage:
            yield stage, position_in(batch, game, stage)


def _values(searcher: ReversiSearcher, position: ReversiPosition, deepest: int) -> list[float]:
    """In discs, at each depth from 0, until a search sees the game end."""
    searcher.state.generation += 1
    searcher.state.root_square = NO_SQUARE
    values, value = [], 0
    for depth in range(deepest + 1):
        value = search_root(searcher.state, signed(position.mover), signed(position.opponent), depth, value)
        if abs(value) >= WON:
            break
        values.append(value / HUNDREDTHS)
    return values


def fit_deviations(samples: Sequence[_Sample]) -> tuple[float, ...]:
    """The likeliest parameters, if each difference is normal with the deviation `exp(parameters · factors)`."""
    factors = np.array([sample[0] for sample in samples])
    squares = np.array([sample[1] for sample in samples]) ** 2
    parameters = np.zeros(factors.shape[1])
    parameters[0] = np.log(squares.mean() + 0.01) / 2
    for _ in range(_SCORING_ROUNDS):  # Fisher scoring, damped so that a small sample cannot run away
        surprise = np.minimum(squares / np.exp(2 * factors @ parameters), 25) - 1
        parameters += np.linalg.solve(factors.T @ factors + 0.1 * np.eye(len(parameters)), factors.T @ surprise) / 3
    return tuple(map(float, parameters))
