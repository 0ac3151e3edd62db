"""Fits the weights of a linear evaluation to finished games, for any game.

A game that is scored by points gets least squares on the margin. Any other gets logistic regression on the result
(Texel's method). A penalty holds each weight near its start, so that what the games say little about stays put.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse, special

from arena.tuning.edits import reweighted
from arena.tuning.fit_options import FitOptions, Losses, free_slots
from arena.tuning.fit_samples import Floats, Samples, first_slots, split_by_game
from engines.errors import InputError
from engines.evaluation.linear import WEIGHT_SCALE, Evaluation
from engines.evaluation.terms import Vocabulary
from engines.evaluation.weights import MAX_WEIGHT
from engines.game import Game

# How far a weight is expected to move, as a share of the game's decisive lead.
_NUMBER_SPREAD, _TABLE_SPREAD = 0.04, 0.012
_EVIDENCE_PER_GAME = 20
"""A game's positions resemble one another, so they count as only this many observations."""


class FitStep(NamedTuple):
    """Where the optimiser stands after a step."""

    number: int
    losses: Losses
    point: Floats
    """Where the optimiser stands."""


@dataclass(frozen=True)
class Fit:
    evaluation: Evaluation
    before: Losses
    after: Losses
    steps: int


def targets_of(samples: Samples, slope: float | None, hindsight: float) -> Floats:
    """TD(λ): a mean of the position's search score, the later ones and the result, fading by `hindsight` a position.

    The result alone is mostly the noise of later mistakes, and the own score knows only what one search saw.
    """
    if hindsight == 1:
        return samples.results
    searched = samples.scores if slope is None else special.expit(slope * samples.scores)
    # Taken as a difference from the result, and from the first side's view, so that one sum serves a whole game.
    errors = (samples.signs * (searched - samples.results)).tolist()
    games, blended = samples.games.tolist(), 0.0
    for row in reversed(range(len(errors))):
        if row + 1 == len(games) or games[row + 1] != games[row]:
            blended = 0.0
        if not math.isnan(errors[row]):
            blended += (1 - hindsight) * (errors[row] - blended)
        errors[row] = blended
    targets: Floats = samples.results + samples.signs * np.array(errors)
    return targets


class _Objective:
    """The mean loss over some batches. `slope` turns a value into log-odds, and is None for margins."""

    def __init__(self, batches: Sequence[Samples], slope: float | None, hindsight: float) -> None:
        self._slope, self._count = slope, sum(map(len, batches))
        self._parts = [(batch, batch.amounts.T, targets_of(batch, slope, hindsight)) for batch in batches]

    def loss(self, weights: Floats) -> float:
        total = sum(_total_loss(batch.values(weights), targets, self._slope) for batch, _, targets in self._parts)
        return total / self._count

    def loss_and_gradient(self, weights: Floats) -> tuple[float, Floats]:
        loss, gradient, slope = 0.0, np.zeros(weights.shape), self._slope
        for batch, by_slot, targets in self._parts:
            values = batch.values(weights)
            pulls = 2 * (values - targets) if slope is None else slope * (special.expit(slope * values) - targets)
            loss += _total_loss(values, targets, slope)
            for phase, shares in enumerate(batch.shares.T):
                gradient[:, phase] += by_slot @ (shares * pulls)
        return loss / self._count, gradient / self._count


def _total_loss(values: Floats, targets: Floats, slope: float | None) -> float:
    if slope is None:
        return float(np.sum((values - targets) ** 2))
    return float(np.sum(np.logaddexp(0, slope * values) - targets * slope * values))


class Regression:
    """Fits weights to batches of samples.

    The batches must have been measured with `start`'s terms. Raises InputError.
    """

    def __init__(self, game: Game, start: Evaluation, batches: Iterable[Samples], options: FitOptions) -> None:
        free = free_slots(start, options.locked)
        training, held_out = split_by_game(batches, options.held_out, options.seed)
        self.positions = sum(map(len, training + held_out))
        self.games = sum(batch.game_count for batch in training + held_out)
        if self.games < 2:
            raise InputError(f"a fit needs quiet positions from at least 2 finished games, not {self.games}")
        self._start, self._max_steps = start, options.steps
        self._origin = np.concatenate([np.array(start.weights[term.name]).T for term in start.terms]) / WEIGHT_SCALE
        slope = None if game.max_margin is not None else _best_slope(game, training, self._origin)
        self._objective, self._judge = (_Objective(part, slope, options.hindsight) for part in (training, held_out))
        self.before = self._losses(self._origin)

        # The unknowns are steps along the directions, whose lengths make the penalty a plain sum of squares.
        self._directions = game.decisive_lead * _directions(start, training, free)
        noise = 1.0 if slope else 2 * game.decisive_lead**2
        self._evidence = _EVIDENCE_PER_GAME * sum(batch.game_count for batch in training) / noise / options.caution
        # Dividing by the curvature along each direction lets rare and common features converge together.
        squares = sum(batch.amounts.power(2).T @ batch.shares**2 for batch in training) / sum(map(len, training))
        curvature = (slope**2 / 6 if slope else 2) * (self._directions.power(2).T @ squares)
        self._scale: Floats = (1 + self._evidence * curvature) ** -0.5

    def solve(self, on_step: Callable[[FitStep], None] | None = None, last: FitStep | None = None) -> Fit:
        """`on_step` may raise to cancel the fit, which can then go on from the `last` step that it was told of."""
        number, point = (last.number, last.point) if last else (0, np.zeros(self._scale.size))
        training_loss = self.before.training

        def cost(point: Floats) -> tuple[float, Floats]:
            nonlocal training_loss
            steps = point.reshape(self._scale.shape) * self._scale
            training_loss, gradient = self._objective.loss_and_gradient(self._weights_at(point))
            slopes = (self._evidence * (self._directions.T @ gradient) + steps) * self._scale
            return self._evidence * training_loss + np.sum(steps**2) / 2, slopes.ravel()

        def stepped(point: Floats) -> None:
            nonlocal number
            number += 1
            if on_step:  # a step ends at the last point whose cost was asked for
                on_step(FitStep(number, Losses(training_loss, self._judge.loss(self._weights_at(point))), point))

        if number < self._max_steps:
            limits = {"maxiter": self._max_steps - number, "ftol": 1e-8, "maxcor": 30}
            point = optimize.minimize(cost, point, jac=True, method="L-BFGS-B", callback=stepped, options=limits).x
        start = self._start
        whole = np.round(np.clip(self._weights_at(point), -MAX_WEIGHT, MAX_WEIGHT) * WEIGHT_SCALE).astype(np.int64)
        by_term = zip(start.terms, np.split(whole, first_slots(start)[1:-1]), strict=True)
        fitted = {term.name: tuple(map(tuple, part.T.tolist())) for term, part in by_term}
        return Fit(reweighted(start, fitted), self.before, self._losses(whole / WEIGHT_SCALE), number)

    def _weights_at(self, point: Floats) -> Floats:
        weights: Floats = self._origin + self._directions @ (point.reshape(self._scale.shape) * self._scale)
        return weights

    def _losses(self, weights: Floats) -> Losses:
        return Losses(self._objective.loss(weights), self._judge.loss(weights))


def _best_slope(game: Game, batches: Sequence[Samples], weights: Floats) -> float:
    """The slope that suits the starting weights, so that the fit keeps their unit. Bounded, should they be nonsense."""
    usual = math.log(3) / game.decisive_lead
    values = np.concatenate([batch.values(weights) for batch in batches])
    results = np.concatenate([batch.results for batch in batches])
    found = optimize.minimize_scalar(partial(_total_loss, values, results), bounds=(usual, 4 * usual), method="bounded")
    return float(found.x)


def _directions(start: Evaluation, batches: Sequence[Samples], free: list[bool]) -> sparse.csr_array:
    """A matrix from unknowns to slots. A number has one unknown, and a table one for each group of its squares."""
    groups = _square_groups(start.vocabulary)
    blocks = [
        sparse.coo_array(_TABLE_SPREAD * groups if term.by_square else [[_NUMBER_SPREAD]])
        for term in start.terms
        for _ in term.weights
    ]
    # A weight that is multiplied by large amounts is a small number, and moves by less.
    occurrences = sum(np.bincount(batch.amounts.indices, minlength=len(free)) for batch in batches)
    usual_amounts = np.sqrt((1 + sum(batch.amounts.power(2).sum(axis=0) for batch in batches)) / (1 + occurrences))
    return sparse.csr_array(sparse.diags_array(np.array(free) / usual_amounts) @ sparse.block_diag(blocks))


def _square_groups(vocabulary: Vocabulary) -> Floats:
    """Squares by groups: each row, each column and each square with its mirror image, and each square alone.

    A square that the games seldom visit so learns from those that are like it.
    """
    members: dict[tuple[str, int, int], list[int]] = {}
    for row, squares in enumerate(vocabulary.table_rows):
        for column, square in enumerate(squares):
            folded = min(column, len(squares) - 1 - column)
            for group in (("row", row, 0), ("columns", 0, folded), ("pair", row, folded), ("square", row, column)):
                members.setdefault(group, []).append(square)
    groups = np.zeros((len(vocabulary.squares), len(members)))
    for index, squares_in_group in enumerate(members.values()):
        groups[squares_in_group, index] = 1
    return groups
