"""Bradley-Terry ratings for a whole event. `docs/statistics.md` explains the prior and the intervals."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from arena.statistics.head_to_head import Z95

Floats = npt.NDArray[np.float64]

PRIOR_GAMES = 1.0
"""Each player is given this many drawn games against a player of middling strength."""
_BORROWED_PAIRS = 8.0
"""How many pairs' worth of the event's spread is mixed into each pairing's own."""
_ELO_PER_LOGIT = 400 / math.log(10)


class Meeting(NamedTuple):
    """All games between two players, from the side of the first."""

    first: int
    second: int
    games: int
    points: float
    pentanomial: Sequence[int]
    """The complete pairs among those games."""


class Rating(NamedTuple):
    """A player's Elo, with its error."""

    elo: float
    error: float
    """Half the width of a 95% interval, relative to the anchor or to the average."""


def rate(meetings: Sequence[Meeting], anchor: int | None = None, anchor_elo: float = 0.0) -> dict[int, Rating]:
    """The rating of every player that has played."""
    players = sorted({player for meeting in meetings for player in meeting[:2]})
    if not players:
        return {}
    index = {player: row for row, player in enumerate(players)}
    field = _Likelihood(meetings, index)
    strength = field.fit()

    origin = np.full(len(players), 1 / len(players)) if anchor not in index else np.eye(len(players))[index[anchor]]
    relative = np.eye(len(players)) - origin
    elos = _ELO_PER_LOGIT * relative @ strength + (anchor_elo if anchor in index else 0.0)
    variances = np.einsum("ij,ij->i", relative @ field.covariance(strength), relative)
    errors = Z95 * _ELO_PER_LOGIT * np.sqrt(np.maximum(variances, 0.0))
    return {player: Rating(float(elos[row]), float(errors[row])) for player, row in index.items()}


class _Likelihood:
    """The Bradley-Terry model of some meetings: the strengths that fit best, and their covariance."""

    def __init__(self, meetings: Sequence[Meeting], index: dict[int, int]) -> None:
        self._size = len(index)
        self._first = np.array([index[meeting.first] for meeting in meetings])
        self._second = np.array([index[meeting.second] for meeting in meetings])
        self._games = np.array([meeting.games for meeting in meetings], float)
        self._points = np.array([meeting.points for meeting in meetings], float)
        self._pairs = np.array([meeting.pentanomial for meeting in meetings], float)

    def fit(self) -> Floats:
        """Strengths in logits, by Newton's method with steps kept short."""
        strength = np.zeros(self._size)
        for _ in range(200):
            expected = self._expected(strength)
            surplus = self._points - self._games * expected
            gradient = np.bincount(self._first, surplus, self._size) - np.bincount(self._second, surplus, self._size)
            gradient = gradient + PRIOR_GAMES * (0.5 - _logistic(strength))
            step = np.linalg.solve(self._matrix(self._games * expected * (1 - expected), strength), gradient)
            longest = np.abs(step).max()
            strength += step / max(1.0, longest)
            if longest < 1e-9:
                break
        return strength

    def covariance(self, strength: Floats) -> Floats:
        """A sandwich estimate, whose filling is the spread of game pairs as it was seen."""
        expected = self._expected(strength)
        per_game = expected * (1 - expected)
        pairs = self._pairs.sum(axis=1)
        seen = (self._pairs * (np.arange(5) / 2 - 2 * expected[:, None]) ** 2).sum(axis=1)
        # Fitting uses up one pair's spread for each player. Little data leaves the spread of coin tosses.
        free = max(0.0, 1 - (self._size - 1) / max(1.0, pairs.sum()))
        dispersion = (seen.sum() + 1.0) / (free * (pairs * 2 * per_game).sum() + 1.0)
        per_pair = (seen + _BORROWED_PAIRS * dispersion * 2 * per_game) / (free * pairs + _BORROWED_PAIRS)
        inverse = np.linalg.inv(self._matrix(self._games * per_game, strength))
        covariance: Floats = inverse @ self._matrix(self._games / 2 * per_pair, strength) @ inverse
        return covariance

    def _expected(self, strength: Floats) -> Floats:
        return _logistic(strength[self._first] - strength[self._second])

    def _matrix(self, weights: Floats, strength: Floats) -> Floats:
        """The weighted Laplacian of the meetings, with the prior on its diagonal."""
        links = np.zeros((self._size, self._size))
        np.add.at(links, (self._first, self._second), weights)
        links += links.T
        against_middling = _logistic(strength)
        matrix: Floats = np.diag(links.sum(axis=1) + PRIOR_GAMES * against_middling * (1 - against_middling)) - links
        return matrix


def _logistic(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)
