"""The candidate and the baseline over a set of positions: how far each is from the truth, and where they part."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import numpy.typing as npt

from arena.tuning.findings import Comparison, MoveChange, Reference
from arena.tuning.measured import MeasuredPositions
from arena.tuning.position_sets import PositionSet
from arena.tuning.ranking import score_moves
from arena.tuning.version import Version
from engines.errors import InputError
from engines.game import Game
from engines.position import Move, Position
from engines.score import HUNDREDTHS
from engines.search.backend import StopFlag
from players.search.limits import Limits

Floats = npt.NDArray[np.float64]
_DEEP_NODES, _DEEP_PYTHON_NODES = 100_000, 2_000
_DECIDED = 4
"""In decisive leads. In a game without margins, scores beyond it differ in nothing that matters."""
_KEPT_VERSIONS = 8


class Comparer:
    """Compares two versions over one set of positions.

    It keeps what it has measured and searched, so that a comparison which was stopped goes on where it was.
    """

    def __init__(self, game: Game, positions: PositionSet) -> None:
        self.game = game
        self.listing, self._positions = positions
        self._measured = MeasuredPositions(self._positions)
        self._judge = Version.load(game, game.default_evaluation)
        self._deep_scores: list[float] = []
        self._best_moves: dict[tuple[str, int], dict[tuple[int, bool], Move]] = {}

    def compare(
        self,
        candidate: Version,
        baseline: Version,
        reference: Reference,
        depth: int,
        stop: StopFlag | None = None,
        on_progress: Callable[[float, Callable[[], Comparison]], object] = lambda share, so_far: None,
    ) -> Comparison:
        """`on_progress` gets the share that is done, and a function that gives the comparison so far."""
        if reference == "result" and not self.listing.has_results:
            raise InputError("these positions come without results: compare with a deep search instead")
        new, old = (self._measured.totals(each.evaluation) / HUNDREDTHS for each in (candidate, baseline))
        changes: list[MoveChange] = []
        searched, count = 0, len(self._positions)

        def so_far() -> Comparison:
            return replace(
                self._errors(new, old, reference), changes=tuple(changes), depth=depth, share=searched / count
            )

        on_progress(0.0, so_far)
        is_same = candidate.fingerprint == baseline.fingerprint
        for index, position in enumerate(self._positions):
            if not is_same:
                was, now = (self._best_move(each, index, depth, stop, only_best=True) for each in (baseline, candidate))
                if was != now:  # ranking every move is dearer, but it is what the board will show
                    was, now = (self._best_move(each, index, depth, stop) for each in (baseline, candidate))
                if was != now:
                    names = position.notation(was), position.notation(now)
                    changes.append(MoveChange(index, position.spoken_number(), was, now, *names))
            if reference == "search" and index == len(self._deep_scores):
                self._deep_scores.append(int(self._measured.signs[index]) * self._deep_score(position, stop))
            searched += 1
            on_progress(searched / count, so_far)
        return so_far()

    def _errors(self, new: Floats, old: Floats, reference: Reference) -> Comparison:
        known = self._deep_scores if reference == "search" else [spot.result for spot in self.listing.spots]
        truths = [*known, *[None] * (len(new) - len(known))]
        rows = [row for row, truth in enumerate(truths) if truth is not None]
        truth, slope = np.array([truths[row] for row in rows], np.float64), None
        guesses = new[rows], old[rows]
        if self.game.max_margin is None and reference == "result":
            slope = _best_slope(self.game, guesses[1], truth)
            guesses = expected_score(guesses[0], slope), expected_score(guesses[1], slope)
        elif self.game.max_margin is None:
            guesses = self._bounded(guesses[0]), self._bounded(guesses[1])
        error, baseline_error = (_root_mean_square(guess - truth) if rows else None for guess in guesses)
        return Comparison(reference, new.tolist(), old.tolist(), truths, slope, error, baseline_error)

    def _best_move(
        self, version: Version, index: int, depth: int, stop: StopFlag | None, *, only_best: bool = False
    ) -> Move:
        key = version.fingerprint, depth
        moves = self._best_moves[key] = self._best_moves.pop(key, {})
        if len(self._best_moves) > _KEPT_VERSIONS:
            del self._best_moves[next(iter(self._best_moves))]
        if (index, only_best) not in moves:
            rounds = score_moves(version, self._positions[index], Limits(depth=depth), stop, only_best=only_best)
            moves[index, only_best] = next(iter(rounds[-1].scores))
        return moves[index, only_best]

    def _deep_score(self, position: Position, stop: StopFlag | None) -> float:
        nodes = _DEEP_NODES if self.game.compiled_search(self._judge.evaluation) else _DEEP_PYTHON_NODES
        rounds = score_moves(self._judge, position, Limits(nodes=nodes), stop, only_best=True)
        rounds = rounds or score_moves(self._judge, position, Limits(depth=1), stop, only_best=True)
        score = next(iter(rounds[-1].scores.values())).value
        return score if self.game.max_margin is not None else float(self._bounded(np.array(score)))

    def _bounded(self, scores: Floats) -> Floats:
        return np.clip(scores, -_DECIDED * self.game.decisive_lead, _DECIDED * self.game.decisive_lead)


def expected_score(values: Floats, slope: float) -> Floats:
    scores: Floats = (1 + np.tanh(slope * values / 2)) / 2
    return scores


def _best_slope(game: Game, values: Floats, results: Floats) -> float:
    """The one that suits the baseline. The candidate is held to it too, so that the two errors compare."""
    slopes = math.log(3) / game.decisive_lead * np.geomspace(0.5, 8, 33)
    return float(min(slopes, key=lambda slope: _root_mean_square(expected_score(values, slope) - results)))


def _root_mean_square(errors: Floats) -> float:
    return float(np.sqrt(np.mean(errors**2)))
