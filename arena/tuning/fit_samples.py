"""The positions of finished games, measured by an evaluation's terms, as arrays to fit weights to.

They come in batches of whole games. No step ever copies them all, and a batch is the unit in which a fit resumes.
"""

import hashlib
import math
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import accumulate
from pathlib import Path

import numpy as np
import numpy.typing as npt
from scipy import sparse

from arena.match.record import GameRecord, MoveRecord
from arena.tuning.sample_games import result_for
from engines.evaluation.linear import Evaluation
from engines.evaluation.measuring import BulkMeasurer
from engines.evaluation.terms import Term
from engines.game import Game
from engines.position import Position, Side
from engines.textfiles import atomic_writer

Floats = npt.NDArray[np.float64]


@dataclass(frozen=True)
class Samples:
    """Measured positions with their games' results. One row for each position. Everything is from the mover's view."""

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
    """A digest of the game's moves. A game's rows lie together, in the order of play."""

    def __len__(self) -> int:
        return len(self.results)

    @property
    def game_count(self) -> int:
        return len(np.unique(self.games))

    def values(self, weights: Floats) -> Floats:
        """The evaluation of every position, given weights by slot and phase in the game's unit."""
        values = np.zeros(len(self))
        for shares, phase_weights in zip(self.shares.T, weights.T, strict=True):
            values += shares * (self.amounts @ phase_weights)
        return values

    def only(self, games: Sequence[int]) -> "Samples":
        rows = np.isin(self.games, games)
        return Samples(*(getattr(self, column.name)[rows] for column in fields(self)))

    def save(self, path: Path) -> None:
        """Raises InputError."""
        matrix = self.amounts
        parts = {column.name: getattr(self, column.name) for column in fields(self)[1:]}
        with atomic_writer(path, to_store=True) as file:
            np.savez(
                file.buffer, data=matrix.data, columns=matrix.indices, ends=matrix.indptr, shape=matrix.shape, **parts
            )

    @classmethod
    def load(cls, path: Path) -> "Samples":
        with path.open("rb") as file, np.load(file) as parts:
            matrix = sparse.csr_array((parts["data"], parts["columns"], parts["ends"]), shape=tuple(parts["shape"]))
            return cls(matrix, *(parts[column.name] for column in fields(cls)[1:]))


def split_by_game(batches: Iterable[Samples], held_out_share: float, seed: int) -> tuple[list[Samples], list[Samples]]:
    """(training, held out). Positions of one game share a result, so a game counts once, and on one side."""
    rng, seen, held_count = np.random.default_rng(seed), set[int](), 0
    training, held_out = [], []
    for batch in batches:
        games = rng.permutation(np.array(sorted(set(batch.games.tolist()) - seen), np.int64)).tolist()
        seen.update(games)
        count = max(0, min(len(seen) - 1, math.ceil(held_out_share * len(seen))) - held_count)
        held_count += count
        training.append(batch.only(games[count:]))
        held_out.append(batch.only(games[:count]))
    return training, held_out


def first_slots(evaluation: Evaluation) -> list[int]:
    """The column at which each of the evaluation's terms begins, and then the number of columns."""
    return list(accumulate((len(evaluation.weights[term.name][0]) for term in evaluation.terms), initial=0))


def collect_samples(game: Game, evaluation: Evaluation, records: Iterable[GameRecord]) -> Samples:
    """One batch. Its positions are all in memory at once, so give it some hundred games at most."""
    vocabulary, measurer = evaluation.vocabulary, game.bulk_measurer() or BulkMeasurer()
    positions: list[Position] = []
    labels: list[tuple[float, float, int]] = []
    games: list[int] = []
    for digest, record in _usable(game, records):
        for position, ply in _quiet_positions(game, record, measurer):
            score = ply.info.score.value if ply.info and ply.info.score else math.nan
            positions.append(position)
            result = result_for(position.turn, record.outcome, game) or 0
            labels.append((result, score, 1 if position.turn is Side.FIRST else -1))
            games.append(digest)

    shares = np.array([vocabulary.shares(stage) for stage in range(vocabulary.last_stage + 1)])
    shares = shares[[vocabulary.stage(position) for position in positions]] / vocabulary.stages_per_phase
    results, scores, signs = np.array(labels).reshape(-1, 3).T
    amounts = _amounts(evaluation, positions, measurer)
    return Samples(amounts, shares, results, scores, signs, np.array(games, np.int64))


def _amounts(evaluation: Evaluation, positions: Sequence[Position], measurer: BulkMeasurer) -> sparse.csr_array:
    firsts = first_slots(evaluation)
    placed = list(zip(evaluation.terms, firsts, strict=False))
    matrix = _measured_singly([each for each in placed if each[0] not in measurer.terms], positions, firsts[-1])
    if in_bulk := [each for each in placed if each[0] in measurer.terms]:
        totals, dense = measurer.measure(positions), np.zeros(matrix.shape, np.int16)
        for term, first in in_bulk:
            dense[:, first : first + totals[term.name].shape[1]] = totals[term.name]
        matrix += sparse.csr_array(dense)
    matrix.eliminate_zeros()
    matrix.data /= np.repeat([term.amounts_per_unit for term in evaluation.terms], np.diff(firsts))[matrix.indices]
    return matrix


def _measured_singly(terms: Sequence[tuple[Term, int]], positions: Sequence[Position], width: int) -> sparse.csr_array:
    """`terms` come with their first columns."""
    columns, amounts, row_ends = array("i"), array("d"), array("i", [0])
    measures = [(term.summarise or term.measure, first) for term, first in terms]
    for position in positions:
        for measure, first in measures:
            for slot, amount, _ in measure(position):
                columns.append(first + slot)
                amounts.append(amount)
        row_ends.append(len(columns))
    matrix = sparse.csr_array((np.array(amounts), np.array(columns), np.array(row_ends)), (len(positions), width))
    matrix.sum_duplicates()
    return matrix


def _usable(game: Game, records: Iterable[GameRecord]) -> Iterator[tuple[int, GameRecord]]:
    """With their digests. A forfeit says nothing about the positions, nor does a game for points without a margin."""
    seen: set[int] = set()
    for record in records:
        text = " ".join((record.start, *record.moves))
        digest = int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())
        if not (record.incident or result_for(Side.FIRST, record.outcome, game) is None or digest in seen):
            seen.add(digest)
            yield digest, record


def _quiet_positions(game: Game, record: GameRecord, measurer: BulkMeasurer) -> Iterator[tuple[Position, MoveRecord]]:
    """Those that a static evaluation can be expected to judge: no check, no capture to come, no mate in sight."""
    position = game.start(record.start)
    for ply in record.plies:
        if position.outcome():  # an imported game may go on past a draw that nobody claimed
            return
        sees_mate = ply.info and ply.info.score and ply.info.score.plies is not None
        if ply.source == "player" and not sees_mate and measurer.is_quiet(position, ply.move):
            yield position, ply
        position = position.play(ply.move)
