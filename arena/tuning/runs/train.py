"""A training as a run: cycles of self-play, a fit, and an SPRT of the new tables against the best before them."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from arena.statistics.head_to_head import head_to_head
from arena.tournament.openings import opening_source
from arena.tournament.pool import Assignment
from arena.tuning.runs.games import Pair, game_settings, play_pairs, pool_of, spec_of
from arena.tuning.runs.run import Run, Session, StoredVersion
from arena.tuning.version import Version
from arena.wording import plural
from arena.workers.task import Task, TaskContext
from engines.catalog import get_game
from engines.errors import InputError
from engines.evaluation.training import FIRST_TEACHER, CycleReport, Trainer, TrainingPlan, write_file
from engines.game import Game
from players.specs.evaluators import evaluation_in
from players.specs.parsing import parse_spec
from players.specs.spec import PlayerSpec

_BOUNDS = "0,10"
_GAMES_PER_PROVING_PAIR, _PROVING_PAIRS = 50, (20, 4000)


def trainer_of(game: Game, folder: Path) -> Trainer:
    if (trainer := game.trainer(folder)) is None:
        raise InputError(f"{game.title} has no tables to train; `arena tune fit` fits its weights")
    return trainer


class SelfPlay(Task[bytes], frozen=True):
    """Plays the games of one file."""

    game: str
    teacher: PlayerSpec
    plan: TrainingPlan
    cycle: int
    first: int
    count: int

    def run(self, context: TaskContext) -> bytes:
        game = get_game(self.game)
        trainer, games = trainer_of(game, Path()), range(self.first, self.first + self.count)
        with context.preparing() as progress:
            trainer.load_kernels(progress)
        return trainer.play(evaluation_in(self.teacher, game), self.plan, self.cycle, games, context.check)


class TrainRun(Run, kw_only=True, tag="train"):
    """A training. Its games, tables and reports lie in a folder of their own. `start` is the first teacher."""

    title = "Training"

    path: str
    settings: TrainingPlan
    reports: tuple[CycleReport, ...] = ()
    losses: tuple[tuple[float, float], ...] = ()
    """Of the last fit, at its start and after each pass: on the training games and on the held-out ones."""
    unproved: CycleReport | None = None
    """Of the cycle whose SPRT is under way."""
    pairs: tuple[int, ...] = (0,) * 5
    """Of that SPRT, by the half points of the new tables."""

    @classmethod
    def plan(cls, game: Game, folder: Path, settings: TrainingPlan, first_teacher: str = FIRST_TEACHER) -> "TrainRun":
        """Raises InputError."""
        trainer = trainer_of(game, folder)
        trainer.check(settings)
        trainer.check_folder()
        teacher, (least, most) = Version.load(game, first_teacher), _PROVING_PAIRS
        pairs = max(least, min(most, settings.games // _GAMES_PER_PROVING_PAIR))
        games = game_settings(teacher, {"sprt": _BOUNDS, "pairs": pairs, "seed": settings.seed})
        start, reports = StoredVersion.of(teacher), tuple(trainer.reports())
        return cls(start=start, games=games, path=str(folder.absolute()), settings=settings, reports=reports)

    @property
    def trainer(self) -> Trainer:
        return trainer_of(self.game, Path(self.path))

    @property
    def may_end_early(self) -> bool:
        return self.unproved is not None

    def work(self, session: Session) -> None:
        trainer = self.trainer
        try:
            trainer.folder.mkdir(parents=True, exist_ok=True)
            lock = FileLock(trainer.folder / "lock").acquire(timeout=0)
        except Timeout:
            raise InputError(f"another training is running in {self.path}: choose another folder") from None
        except OSError as error:
            raise InputError(f"cannot train in {self.path}: {error.strerror or error}") from None
        with lock:
            trainer.check_folder()
            trainer.publish()
            self.reports = tuple(trainer.reports())
            for cycle in range(len(self.reports) + 1, self.settings.cycles + 1):
                teacher = self._version(best) if (best := trainer.best_cycle()) else self.start.version()
                if not (self.unproved and self.unproved.cycle == cycle and trainer.tables_path(cycle).exists()):
                    self._play(session, teacher, cycle)
                    self._fit(session, teacher, cycle)
                trainer.add_report(report := self._prove(session, teacher))
                self.reports, self.unproved = (*self.reports, report), None
                session.context.report(self)
                if not report.gained:
                    break

    def findings(self) -> str:
        if not self.reports:
            return ""
        last, gained = self.reports[-1], [report.cycle for report in self.reports if report.gained]
        rival = next((f"cycle {cycle}" for cycle in reversed(gained) if cycle < last.cycle), self.start.name)
        text = f"Cycle {last.cycle} scored {last.match_score:.1%} against {rival} in {plural(last.match_games, 'game')}"
        if not last.gained:
            return f"{text}, which is no gain: it needs more games or a deeper search."
        return f"{text}, and is stronger." if last.verdict == "accepted" else f"{text}, which may be chance."

    def result(self) -> Version | None:
        return self._version(self.trainer.best_cycle() or len(self.reports)) if self.reports else None

    def _version(self, cycle: int) -> Version:
        """It names the cycle's own tables, which later cycles leave alone."""
        text = self.trainer.weights_text(str(self.trainer.tables_path(cycle)))
        return Version.parse(self.game, f"{Path(self.path).name[:60]} cycle {cycle}", text)

    def _player(self, version: Version) -> PlayerSpec:
        return parse_spec(spec_of(version, self.games, "trained"), self.game)

    def _play(self, session: Session, teacher: Version, cycle: int) -> None:
        trainer, total, player = self.trainer, self.settings.games, self._player(teacher)
        tasks = [
            SelfPlay(self.game.name, player, self.settings, cycle, first, min(trainer.games_per_file, total - first))
            for first in range(0, total, trainer.games_per_file)
            if not trainer.games_path(cycle, first).is_file()
        ]
        stage, done = f"Cycle {cycle}: playing", total - sum(task.count for task in tasks)
        with pool_of(self, session) as pool:
            session.advance(self, stage, done, total)
            for played, games in pool.play(([Assignment(task, ())] for task in tasks), "Resume to try again"):
                assert isinstance(played.task, SelfPlay)
                write_file(trainer.games_path(cycle, played.task.first), games)
                session.advance(self, stage, done := done + played.task.count, total)
        session.context.check()

    def _fit(self, session: Session, teacher: Version, cycle: int) -> None:
        run, trainer, self.losses = self, self.trainer, ()

        class Listener:
            def advance(self, doing: str, done: int, total: int) -> None:
                session.advance(run, f"Cycle {cycle}: {doing}", done, total)
                session.context.check()

            def passed(self, training: float, held_out: float) -> None:
                run.losses = *run.losses, (training, held_out)

        with session.context.preparing():
            trainer.load_kernels(lambda share: session.preparing(self, share))
        fitted = trainer.fit(teacher.evaluation, self.settings, cycle, Listener())
        write_file(trainer.tables_path(cycle), fitted.tables)
        self.unproved, self.pairs = CycleReport(cycle, self.settings, fitted.positions, fitted.errors, 0, 0), (0,) * 5

    def _prove(self, session: Session, teacher: Version) -> CycleReport:
        report, test, most = self.unproved, self.games.test, self.games.pair_count
        assert report and test  # noqa: PT018
        new = self._version(report.cycle)
        # A network has search defaults of its own, whose gain must not pass for what it has learned.
        players = self._player(new), self._player(teacher.searching_like(new))
        opening, leads = opening_source(self.game, "fresh", self.settings.seed * 100 + report.cycle), dict[int, int]()

        def pairs(_: PlayerSpec) -> Iterator[Pair]:
            for number in range(sum(self.pairs), most):
                session.advance(self, f"Cycle {report.cycle}: proving", 2 * sum(self.pairs), 2 * most)
                yield Pair(number, opening(number), players)

        verdict = test.decide(test.llr(self.pairs))
        with closing(play_pairs(self, session, players[0], pairs)) as played:
            while not verdict and sum(self.pairs) < most:
                while sum(self.pairs) not in leads:  # in their order, so that the number of jobs changes nothing
                    leads.update([next(played)])
                lead = leads.pop(sum(self.pairs))
                self.pairs = tuple(count + (points == lead + 2) for points, count in enumerate(self.pairs))
                verdict = test.decide(test.llr(self.pairs))
        score = head_to_head(self.pairs).score or 0.0
        return replace(report, match_games=2 * sum(self.pairs), match_score=score, verdict=verdict or "inconclusive")
