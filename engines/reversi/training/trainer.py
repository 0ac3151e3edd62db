"""The training cycle: play, label, fit, calibrate, and play a match against the tables so far.

Every file in the folder is written whole or not at all, and every batch of games has its own seed. So an interrupted
run resumes at the file that is missing, and ends with the same tables as one that was left alone.
"""

import io
import math
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

import msgspec
import numpy as np
from filelock import FileLock, Timeout

from engines.errors import InputError
from engines.evaluation.linear import Evaluation
from engines.evaluation.training import CycleReport, Trainer, TrainingPlan, TrainingProgress
from engines.evaluation.weights import load_evaluation, parse_evaluation
from engines.game import Game
from engines.position import Position, Side
from engines.reversi.kernel.context import Array
from engines.reversi.kernel.selfplay import BATCH_GAMES, GAME_MOVES, GameBatch
from engines.reversi.pattern_terms import weights_text
from engines.reversi.tables import PatternTables
from engines.reversi.training.calibration import calibrate
from engines.reversi.training.games import label, match_score, play_batch, records_of
from engines.reversi.training.regression import HELD_OUT_GAMES, STAGES_PER_REPORTED_PHASE, Fitter
from engines.reversi.wthor import read_wthor
from engines.textfiles import atomic_writer, check_version, read_bytes

FORMAT_VERSION = 1
_BATCHES_PER_FILE = 20
_FIRST_TEACHER = "classic"
_TABLES = "patterns.bin"
_PLAYING, _MATCH = range(2)


class ReversiTrainer(Trainer):
    """Trains the tables of the `patterns` evaluation."""

    def __init__(self, game: Game, folder: Path) -> None:
        self._game = game
        self._folder = folder
        self.weights_path = folder / "patterns.toml"

    def reports(self) -> list[CycleReport]:
        reports: list[CycleReport] = []
        while (path := self._cycle_folder(len(reports) + 1) / "report.json").is_file():
            try:
                document = msgspec.json.decode(read_bytes(path), type=dict)
                check_version(document, FORMAT_VERSION, str(path))
                reports.append(msgspec.convert(document, CycleReport))
            except msgspec.DecodeError as error:
                raise InputError(f"{path} is damaged ({error}): delete it to run that cycle again") from None
        return reports

    def train(self, plan: TrainingPlan, progress: TrainingProgress) -> Iterator[CycleReport]:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self._folder / "lock").acquire(timeout=0)
        except Timeout:
            raise InputError(f"another training is running in {self._folder}: choose another folder") from None
        except OSError as error:
            raise InputError(f"cannot train in {self._folder}: {error.strerror or error}") from None
        with lock:
            if not self._cycle_folder(1).is_dir() and any(
                map(Path.exists, (self.weights_path, self._folder / _TABLES))
            ):
                raise InputError(f"{self._folder} holds weights that training would replace: choose another folder")
            self._publish()
            for cycle in range(len(self.reports()) + 1, plan.cycles + 1):
                report = self._run_cycle(cycle, plan, progress)
                document = {"version": FORMAT_VERSION, **msgspec.to_builtins(report)}
                _write(self._cycle_folder(cycle) / "report.json", msgspec.json.format(msgspec.json.encode(document)))
                self._publish()
                yield report
                if not report.gained:
                    return

    def read_solved(self, path: Path) -> list[tuple[Position, float]]:
        return [
            (position, game.perfect_margin if position.turn is Side.FIRST else -game.perfect_margin)
            for game in read_wthor(path)
            for position in game.final.history()
            if position.max_moves_left() == game.solved_empties and position.legal_moves() and not position.must_pass()
        ]

    def error_on(self, solved: Sequence[tuple[Position, float]]) -> float:
        evaluation = load_evaluation(self._game, str(self.weights_path))
        return math.sqrt(sum((evaluation(position) - result) ** 2 for position, result in solved) / len(solved))

    def _run_cycle(self, cycle: int, plan: TrainingPlan, progress: TrainingProgress) -> CycleReport:
        def counter(doing: str, total: int) -> Callable[[], None]:
            done = count(1)
            progress(f"Cycle {cycle}: {doing}", 0, total)
            return lambda: progress(f"Cycle {cycle}: {doing}", next(done), total)

        best = self._best_tables()
        teacher = self._evaluation(best) if best else load_evaluation(self._game, _FIRST_TEACHER)
        wanted = math.ceil(plan.games / BATCH_GAMES)
        self._play(cycle, plan, teacher, wanted, counter("playing", wanted))

        cycles = range(cycle, max(0, cycle - plan.window), -1)
        batches = [batch for each in cycles for path in self._game_files(each) for batch in records_of(_labelled(path))]
        fitter = Fitter(teacher.vocabulary.tables.content.weights if teacher.vocabulary.tables else None)
        fitter.fit(batches, plan.passes, counter("fitting", plan.passes + 2))
        weights = fitter.rounded_weights()

        uncalibrated = self._evaluation(PatternTables(weights, None).to_bytes())
        positions = min(1500, max(60, plan.games // 250))
        probcut = calibrate(uncalibrated, batches, positions, counter("fitting ProbCut", positions))
        _write(self._cycle_folder(cycle) / _TABLES, PatternTables(weights, probcut).to_bytes())

        counter("playing a match", 1)
        rounds = min(8, math.ceil(wanted / 50))
        score = match_score(uncalibrated, teacher, np.random.default_rng([plan.seed, cycle, _MATCH]), rounds)
        phases = [
            f"{first + 1}-{first + STAGES_PER_REPORTED_PHASE}"
            for first in range(0, GAME_MOVES, STAGES_PER_REPORTED_PHASE)
        ]
        errors = dict(zip(phases, fitter.errors_by_phase(batches[:wanted]), strict=True))
        fitted = sum(int(batch.lengths[HELD_OUT_GAMES:].sum()) for batch in batches)
        return CycleReport(cycle, plan, fitted, errors, 2 * rounds * BATCH_GAMES, score)

    def _play(
        self, cycle: int, plan: TrainingPlan, teacher: Evaluation, wanted: int, on_batch: Callable[[], None]
    ) -> None:
        for first in range(0, wanted, _BATCHES_PER_FILE):
            path = self._cycle_folder(cycle) / f"games-{first * BATCH_GAMES:09}.npz"
            is_played, batches = path.is_file(), []
            for number in range(first, min(wanted, first + _BATCHES_PER_FILE)):
                if not is_played:
                    rng = np.random.default_rng([plan.seed, cycle, _PLAYING, number])
                    batches.append(play_batch(teacher, rng, plan.depth, plan.solved_empties))
                on_batch()
            if batches:
                content = io.BytesIO()
                np.savez(
                    content, version=FORMAT_VERSION, solved_empties=plan.solved_empties, batches=np.concatenate(batches)
                )
                _write(path, content.getvalue())

    def _publish(self) -> None:
        """Put the strongest tables in the folder itself. The weights file is the user's to edit, once it is there."""
        if best := self._best_tables():
            _write(self._folder / _TABLES, best)
            if not self.weights_path.exists():
                _write(self.weights_path, weights_text(_TABLES).encode())

    def _best_tables(self) -> bytes | None:
        kept = [report.cycle for report in self.reports() if report.gained or report.cycle == 1]
        return read_bytes(self._cycle_folder(kept[-1]) / _TABLES) if kept else None

    def _evaluation(self, tables: bytes) -> Evaluation:
        return parse_evaluation(self._game, weights_text(_TABLES), self.weights_path.name, tables)

    def _cycle_folder(self, cycle: int) -> Path:
        return self._folder / f"cycle-{cycle:02}"

    def _game_files(self, cycle: int) -> list[Path]:
        return sorted(self._cycle_folder(cycle).glob("games-*.npz"))


def _labelled(path: Path) -> Array:
    try:
        with np.load(path) as stored:
            check_version({"version": int(stored["version"])}, FORMAT_VERSION, str(path))
            batches, solved_empties = stored["batches"], int(stored["solved_empties"])
        if batches.dtype != GameBatch.dtype or batches["lengths"].max() > GAME_MOVES:
            raise ValueError("these are not its games")
    except InputError:
        raise
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
        raise InputError(f"{path} is damaged: delete it, and training goes on without it") from None
    labelled: Array = batches.view(GameBatch.dtype)
    label(labelled, solved_empties)
    return labelled


def _write(path: Path, content: bytes) -> None:
    with suppress(OSError):  # the writing then fails, and names the cause
        path.parent.mkdir(exist_ok=True)
    with atomic_writer(path) as file:
        file.buffer.write(content)
