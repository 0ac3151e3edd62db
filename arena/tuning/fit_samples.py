"""The positions of finished games, measured by an evaluation's terms, as arrays to fit weights to."""

import math
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from itertools import accumulate

import numpy as np
import numpy.typing as npt
from scipy import sparse

from arena.match.record import GameRecord, MoveRecord
from arena.tournament.store import Store
from engines.catalog import get_game
from engines.errors import InputError
from engines.evaluation import Evaluation
from engines.game import Game, Position, Side

Floats = npt.NDArray[np.float64]


@dataclass(frozen=True)
class Samples:
    """One row for each position. Everything is from the mover's view."""

    amounts: sparse.csr_array
    """One column for each slot of each term, in the order of `first_slots`."""
    shares: Floats
    """One column for each phase. A row sums to 1."""
    results: Floats
    """The final margin in a game scored by points, and otherwise 0, ½ or 1."""
    scores: Floats
    """What the player's search reported, in the game's unit, or NaN."""
    signs: Floats
    """1 where the first side is to move, and otherwise -1."""
    games: npt.NDArray[np.int64]
    """Numbered from 0. A game's rows lie together, in the order of play."""

    def __len__(self) -> int:
        return len(self.results)

    @property
    def game_count(self) -> int:
        return len(np.unique(self.games))

    def values(self, weights: Floats) -> Floats:
        """The evaluation of every position, given weights by slot and phase in the game's unit."""
        values: Floats = np.einsum("ij,ij->i", self.amounts @ weights, self.shares)
        return values

    def split(self, held_out_share: float, seed: int) -> tuple["Samples", "Samples"]:
        """(training, held out). Positions of one game share a result, so a game is never on both sides."""
        games = np.random.default_rng(seed).permutation(np.unique(self.games))
        count = min(len(games) - 1, math.ceil(held_out_share * len(games)))
        held_out = np.isin(self.games, games[:count])
        return self._only(~held_out), self._only(held_out)

    def _only(self, rows: npt.NDArray[np.bool_]) -> "Samples":
        return Samples(*(getattr(self, column.name)[rows] for column in fields(self)))


def first_slots(evaluation: Evaluation) -> list[int]:
    """The column at which each of the evaluation's terms begins, and then the number of columns."""
    return list(accumulate((len(evaluation.weights[term.name][0]) for term in evaluation.terms), initial=0))


def game_ids(store: Store, game: Game, event_names: Iterable[str]) -> list[int]:
    """The games of these events, for `Store.record`. Raises InputError."""
    ids: list[int] = []
    for event in map(store.event, event_names):
        if get_game(event.settings.game) is not game:
            raise InputError(f"{event.name!r} is an event of {event.settings.game}, not of {game.name}")
        ids += (row.id for row in store.rows(event))
    return ids


def collect_samples(game: Game, evaluation: Evaluation, records: Iterable[GameRecord]) -> Samples:
    vocabulary, firsts = evaluation.vocabulary, first_slots(evaluation)
    columns, amounts, row_ends = array("i"), array("i"), array("q", [0])
    stages: list[int] = []
    labels: list[tuple[float, float, int, int]] = []
    for number, record in enumerate(_usable(game, records)):
        for position, ply in _quiet_positions(game, record):
            for term, first in zip(evaluation.terms, firsts, strict=False):
                for slot, amount, _ in (term.summarise or term.measure)(position):
                    columns.append(first + slot)
                    amounts.append(amount)
            row_ends.append(len(columns))
            stages.append(vocabulary.stage(position))
            score = ply.info.score.value if ply.info and ply.info.score else math.nan
            labels.append((_result_for(position, record), score, 1 if position.turn is Side.FIRST else -1, number))

    matrix = sparse.csr_array((np.array(amounts, np.float64), columns, row_ends), shape=(len(labels), firsts[-1]))
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    matrix.data /= np.repeat([term.amounts_per_unit for term in evaluation.terms], np.diff(firsts))[matrix.indices]
    shares = np.array([vocabulary.shares(stage) for stage in range(vocabulary.last_stage + 1)])
    results, scores, signs, games = np.array(labels).reshape(-1, 4).T
    return Samples(matrix, shares[stages] / vocabulary.stages_per_phase, results, scores, signs, games.astype(np.int64))


def _usable(game: Game, records: Iterable[GameRecord]) -> Iterator[GameRecord]:
    """A forfeit says nothing about the positions, nor does a game for points that has no margin."""
    seen: set[tuple[str, str]] = set()
    for record in records:
        outcome, identity = record.outcome, (record.start, " ".join(record.moves))
        lacks_margin = game.max_margin is not None and outcome.winner is not None and outcome.margin is None
        if not (record.incident or lacks_margin or identity in seen):
            seen.add(identity)
            yield record


def _quiet_positions(game: Game, record: GameRecord) -> Iterator[tuple[Position, MoveRecord]]:
    """Those that a static evaluation can be expected to judge: no check, no capture to come, no mate in sight."""
    position = game.start(record.start)
    for ply in record.plies:
        sees_mate = ply.info and ply.info.score and ply.info.score.plies is not None
        if ply.source == "player" and not (sees_mate or position.in_check() or ply.move in position.tactical_moves()):
            yield position, ply
        position = position.play(ply.move)


def _result_for(position: Position, record: GameRecord) -> float:
    outcome = record.outcome
    sign = 0 if outcome.winner is None else 1 if outcome.winner is position.turn else -1
    return (1 + sign) / 2 if position.game.max_margin is None else sign * (outcome.margin or 0)
