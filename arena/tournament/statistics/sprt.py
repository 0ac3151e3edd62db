"""The generalized sequential probability ratio test, on counts as `head_to_head` takes them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from arena.tournament.statistics.head_to_head import NORMALIZED_ELO, games_per_trial, moments, outcome_scores, score_of
from engines.errors import InputError

Model = Literal["normalized", "logistic"]
Verdict = Literal["accepted", "rejected", "inconclusive"]

_EMPTY_BIN = 0.001
"""An outcome that has not occurred counts this much, so that every hypothesis stays possible."""
_MAX_ELO = 3000


@dataclass(frozen=True, slots=True)
class Sprt:
    """Tests whether the first player is `elo1` stronger (accepted) rather than `elo0` (rejected)."""

    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05
    model: Model = "normalized"

    def __post_init__(self) -> None:
        if not -_MAX_ELO <= self.elo0 < self.elo1 <= _MAX_ELO:
            raise InputError(f"sprt needs ELO0 below ELO1, both within ±{_MAX_ELO}, not {self.elo0:g},{self.elo1:g}")
        if not (0 < self.alpha < 0.5 and 0 < self.beta < 0.5):
            raise InputError(f"alpha and beta must lie between 0 and 0.5, not {self.alpha:g} and {self.beta:g}")

    @property
    def bounds(self) -> tuple[float, float]:
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, counts: Sequence[int]) -> float:
        if not any(counts):
            return 0.0
        padded = [count or _EMPTY_BIN for count in counts]
        shares = [count / sum(padded) for count in padded]
        under_h0, under_h1 = self._best_fit(shares, self.elo0), self._best_fit(shares, self.elo1)
        return sum(count * math.log(p1 / p0) for count, p0, p1 in zip(padded, under_h0, under_h1, strict=True))

    def decide(self, llr: float) -> Verdict | None:
        lower, upper = self.bounds
        return "accepted" if llr >= upper else "rejected" if llr <= lower else None

    def _best_fit(self, shares: list[float], elo: float) -> list[float]:
        """The distribution of outcomes that explains the sample best, among those with this Elo."""
        scores = outcome_scores(len(shares))
        if self.model == "logistic":
            return _tilted(shares, [score - score_of(elo) for score in scores])
        target = elo / NORMALIZED_ELO * math.sqrt(games_per_trial(shares))
        # The condition (mean - 1/2) / deviation = target is made linear round the last fit, until that settles.
        fit = [1 / len(shares)] * len(shares)
        for _ in range(100):
            mean, deviation = moments(fit)
            excess = [s - 0.5 - target * (deviation + (s - mean) ** 2 / deviation) / 2 for s in scores]
            fit, last = _tilted(shares, excess), fit
            if max(abs(new - old) for new, old in zip(fit, last, strict=True)) < 1e-10:
                break
        return fit


def _tilted(shares: list[float], excess: list[float]) -> list[float]:
    """The likeliest distribution under which `excess` averages zero, or the nearest to it if none does."""
    pairs = list(zip(shares, excess, strict=True))
    if not min(excess) < 0 < max(excess):
        nearest = min(excess, key=abs)
        return _normalised([1.0 if value == nearest else _EMPTY_BIN for value in excess])
    # Newton's method on the Lagrange multiplier, kept inside the range in which all probabilities are positive.
    low, high, multiplier = -1 / max(excess), -1 / min(excess), 0.0
    for _ in range(200):
        ratios = [(share, value / (1 + multiplier * value)) for share, value in pairs]
        residual = sum(share * ratio for share, ratio in ratios)
        low, high = (multiplier, high) if residual > 0 else (low, multiplier)
        step = residual / sum(share * ratio * ratio for share, ratio in ratios)
        if abs(residual) < 1e-13 or high - low < 1e-12 * (1 + abs(multiplier)):
            break
        multiplier = multiplier + step if low < multiplier + step < high else (low + high) / 2
    return _normalised([share / (1 + multiplier * value) for share, value in pairs])


def _normalised(weights: list[float]) -> list[float]:
    return [weight / sum(weights) for weight in weights]
