"""Elo, normalized Elo and likelihood of superiority between two players.

Counts list outcomes from the worst to the best for the first player: three for single games, or five for pairs.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

Z95 = NormalDist().inv_cdf(0.975)
NORMALIZED_ELO = 800 / math.log(10)
"""Normalized Elo for each standard deviation of one game's score."""


@dataclass(frozen=True, slots=True)
class HeadToHead:
    """How much stronger one player is than another.

    Errors are half the width of a 95% interval. What the sample cannot give is None, never NaN.
    """

    score: float | None = None
    elo: float | None = None
    elo_error: float | None = None
    nelo: float | None = None
    nelo_error: float | None = None
    los: float | None = None
    """The likelihood of superiority, from 0 to 1."""


def head_to_head(counts: Sequence[int]) -> HeadToHead:
    trials = sum(counts)
    if trials == 0:
        return HeadToHead()
    mean, deviation = moments([count / trials for count in counts])
    if sum(count > 0 for count in counts) == 1:
        return HeadToHead(mean, elo_of(mean))
    error = deviation / math.sqrt(trials)
    low, high = elo_of(mean - Z95 * error), elo_of(mean + Z95 * error)
    to_nelo = NORMALIZED_ELO / (deviation * math.sqrt(games_per_trial(counts)))
    return HeadToHead(
        score=mean,
        elo=elo_of(mean),
        elo_error=None if low is None or high is None else (high - low) / 2,
        nelo=(mean - 0.5) * to_nelo,
        nelo_error=Z95 * error * to_nelo,
        los=NormalDist().cdf((mean - 0.5) / error),
    )


def elo_of(score: float) -> float | None:
    return 400 * math.log10(score / (1 - score)) if 0 < score < 1 else None


def score_of(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


def outcome_scores(bins: int) -> list[float]:
    return [index / (bins - 1) for index in range(bins)]


def games_per_trial(counts: Sequence[float]) -> int:
    return (len(counts) - 1) // 2


def moments(shares: Sequence[float]) -> tuple[float, float]:
    """The mean and standard deviation of the score."""
    outcomes = list(zip(outcome_scores(len(shares)), shares, strict=True))
    mean = sum(score * share for score, share in outcomes)
    return mean, math.sqrt(sum(share * (score - mean) ** 2 for score, share in outcomes))
