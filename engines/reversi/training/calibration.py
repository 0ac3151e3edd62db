"""Fits Multi-ProbCut: searches positions to several depths, and models how far the values lie apart."""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice

import numpy as np

from engines.evaluation.linear import Evaluation
from engines.reversi.kernel.context import ReversiSearcher, new_table
from engines.reversi.kernel.search import search_root
from engines.reversi.kernel.selfplay import GAME_MOVES, GameBatch
from engines.reversi.kernel.solver import EXACT, solve_root
from engines.reversi.kernel.state import NO_SQUARE
from engines.reversi.probcut import ProbCut, ending_factors, ending_probe_depth, midgame_factors, probe_depth
from engines.reversi.rules import ReversiPosition
from engines.reversi.training.games import position_in
from engines.reversi.training.regression import HELD_OUT_GAMES
from engines.score import HUNDREDTHS, WON
from engines.search.compiling.jit import signed

_STAGES, _ENDING_EMPTIES = range(2, 52), range(10, 21)
_MAX_DEPTH = 10
_MIDGAME_POSITIONS_PER_ENDING = 3
_SCORING_ROUNDS = 30

_Sample = tuple[tuple[float, ...], float]
"""A model's factors, and the difference in discs that was seen there."""


def calibrate(
    evaluation: Evaluation, batches: Sequence[GameBatch], count: int, on_position: Callable[[], None]
) -> ProbCut:
    """From `count` positions of the held-out games, and a third as many endings."""
    searcher = ReversiSearcher(evaluation, new_table(16), selective=False)
    midgame: list[_Sample] = []
    for stage, position in _positions(batches, _STAGES, count):
        deepest = min(_MAX_DEPTH, GAME_MOVES - stage - 1)
        values = _values(searcher, position, deepest)
        for deep in range(2, len(values)):
            for shallow in {0, probe_depth(deep)}:
                midgame.append((midgame_factors(stage, shallow, deep), values[deep] - values[shallow]))
        on_position()
    ending: list[_Sample] = []
    stages = [GAME_MOVES - empties for empties in _ENDING_EMPTIES]
    for stage, position in _positions(batches, stages, count // _MIDGAME_POSITIONS_PER_ENDING):
        empties = GAME_MOVES - stage
        values = _values(searcher, position, ending_probe_depth(empties))
        searcher.state.certainty, searcher.state.root_square = EXACT, NO_SQUARE
        guess = round(values[-1]) if values else 0
        exact = solve_root(searcher.state, signed(position.mover), signed(position.opponent), -64, 64, guess)
        ending += [(ending_factors(empties, shallow), exact - value) for shallow, value in enumerate(values)]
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
