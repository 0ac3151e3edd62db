"""A game on the Play page. The referee and the searches run in a worker process, and every move is saved."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from arena.gui.background import BackgroundCall
from arena.match import messages
from arena.match.live import LiveGame
from arena.match.record import MoveRecord
from arena.match.setup import GameSetup
from arena.match.worker import start_game_worker
from arena.play.autosave import Autosave, GameSnapshot, ReadyGame, SaveSlot
from arena.play.casual_game import CasualGame
from arena.workers.wire import Preparing, WorkerLost
from arena.workers.worker import Worker
from engines.catalog import get_game
from engines.game import Game
from engines.position import Move, Position, Side
from players.player import Info

_MAX_WORKER_LOSSES = 3


class PlayController(QObject):
    began = Signal(bool)
    """`live` is another object now. The flag says whether it is still the same game."""
    changed = Signal()
    saved = Signal()
    failed = Signal(str)

    pace = 0.3
    """Seconds before a program's turn. An instant reply would hide the move that it answers."""

    def __init__(self, game: Game, parent: QObject) -> None:
        super().__init__(parent)
        self.live = LiveGame(game.name, str(game.start()), game.side_names)
        self.casual: CasualGame | None = None
        self.slot = SaveSlot()
        self.is_refereed = False
        """False until a person has moved: as on any server, their clock does not run before that."""
        self._setup: GameSetup | None = None
        self._background = BackgroundCall(self, self.failed.emit)
        self.autosave = Autosave(lambda problem: self._background.post(partial(self._tell_of_save, problem)))
        self._worker: Worker | None = None
        self._tickets = itertools.count(1)
        self._question: tuple[int, Callable[[Info], object]] | None = None
        self._taken_back: list[tuple[MoveRecord, ...]] = []
        self._is_kept = False
        self._person_is_there = False
        self._losses = 0
        self._paused = False

    @property
    def can_redo(self) -> bool:
        return bool(self._taken_back)

    def seat(self, ready: ReadyGame, *, wait_for_request: bool) -> None:
        """The game that lay here stays in the library. Two computers may be told to wait."""
        self._cancel()
        if not self.live.record:
            self._save(is_on_the_board=False)
        self.casual, setup, self.slot = ready
        self._setup, self._taken_back = setup, []
        self._losses, self._is_kept, self._person_is_there = 0, False, False
        self.live = LiveGame.of_setup(setup, next(self._tickets))
        self._save()
        self.began.emit(False)
        position = get_game(setup.game).replay(setup.start, [ply.move for ply in setup.played])
        if position.turn in self.live.humans and not (position.must_pass() or position.outcome()):
            for side in set(Side) - self.live.humans:  # the opponent gets ready while the person thinks
                self._send(messages.TryOut(self.live.ticket, setup.game, setup.start, setup.spec_of(side), setup.rules))
        elif self.live.humans or not wait_for_request:
            self.go_on()

    def go_on(self) -> None:
        if not self.is_refereed:
            self._referee_from(self.live.plies)

    def play(self, side: Side, move: Move) -> None:
        self._taken_back.clear()
        self._question, self._person_is_there = None, True
        if self.is_refereed:
            self._send(messages.HumanMove(self.live.ticket, side, move))
        else:
            self._referee_from([*self.live.plies, MoveRecord(move)])

    def resign(self, side: Side) -> None:
        self._conclude(partial(messages.Resignation, side=side))

    def agree_draw(self) -> None:
        self._conclude(messages.DrawAgreed)

    def take_back(self, shown: Sequence[MoveRecord]) -> None:
        """Go back to before a person's last move among these plies, with the clocks as they were."""
        if self.casual and (ply := replace(self.casual, plies=tuple(shown)).last_own_ply) is not None:
            self._taken_back.append(tuple(shown))
            self._referee_from(shown[:ply])

    def redo(self) -> None:
        if self._taken_back:
            self._referee_from(self._taken_back.pop())

    def consult(self, position: Position, on_advice: Callable[[Info], object]) -> None:
        """Only the latest question is answered, and none after the position has changed."""
        self._question = next(self._tickets), on_advice
        self._send(messages.Consult(self._question[0], position.game.name, *position.recipe()))

    def snapshot(self) -> GameSnapshot | None:
        return GameSnapshot(self.casual, self._setup, self.live.record) if self.casual and self._setup else None

    def after_saving(self, action: Callable[[], object]) -> None:
        """By then a game that has begun has its id."""
        self.autosave.after_saving(lambda: self._background.post(action))

    def set_paused(self, paused: bool) -> None:
        self._paused = paused
        if self._worker:
            self._worker.send(messages.SetPaused(paused))

    def close(self) -> None:
        self.autosave.flush()
        worker, self._worker = self._worker, None
        if worker:
            worker.join()

    def _conclude(self, message: Callable[[int], messages.Command]) -> None:
        self._person_is_there = True
        self.go_on()
        self._send(message(self.live.ticket))

    def _referee_from(self, plies: Sequence[MoveRecord]) -> None:
        assert self._setup
        self._cancel()
        if self.live.record:  # a finished game keeps its place in the library
            self.slot, self._is_kept = SaveSlot(), False
        setup, preparing = self._setup.continued(plies), self.live.preparing
        self.live, self.is_refereed = LiveGame.of_setup(setup, next(self._tickets)), True
        self.live.preparing = preparing
        self._send(messages.PlayGame(self.live.ticket, setup, watched=True, pace=self.pace))
        self._save()
        self.began.emit(True)

    def _cancel(self) -> None:
        if self.is_refereed:
            self._send(messages.Cancel(self.live.ticket))
        self.is_refereed, self._question = False, None

    def _save(self, *, is_on_the_board: bool = True) -> None:
        if self.casual and self._setup:
            self.casual = replace(self.casual, plies=tuple(self.live.plies))
            if self.casual.is_begun or self._is_kept:
                self.autosave.save(self.slot, GameSnapshot(self.casual, self._setup, self.live.record, is_on_the_board))
            self._is_kept = self.casual.is_begun

    def _tell_of_save(self, problem: str | None) -> None:
        if problem:
            self.failed.emit(f"the game could not be saved, and the next move tries again: {problem}")
        else:
            self.saved.emit()

    def _send(self, command: messages.Command) -> None:
        if self._worker is None:
            self._worker = start_game_worker(
                lambda worker, report: self._background.post(partial(self._hear, worker, report))
            )
            self._worker.send(messages.SetPaused(self._paused))
        self._worker.send(command)

    def _hear(self, worker: Worker, report: messages.Report) -> None:
        if worker is not self._worker:
            return
        if isinstance(report, WorkerLost):
            self._recover(report.cause)
        elif isinstance(report, messages.Advice):
            self._pass_on(report)
        elif report.ticket == self.live.ticket or isinstance(report, Preparing):
            self.live.hear(report)
            if isinstance(report, messages.Moved | messages.GameEnded):
                self._save()
            elif isinstance(report, messages.TurnBegan):
                self._stop_an_absent_persons_clock(report.side)
            self.changed.emit()
            if isinstance(report, messages.TriedOut) and report.problem:
                self.failed.emit(f"the opponent cannot start: {report.problem.splitlines()[0]}")

    def _stop_an_absent_persons_clock(self, side: Side) -> None:
        if side in self.live.humans and side in self.live.starting_clocks and not self._person_is_there:
            self._send(messages.Cancel(self.live.ticket))
            self.is_refereed, self.live.turn = False, None

    def _pass_on(self, advice: messages.Advice) -> None:
        if self._question and self._question[0] == advice.ticket:
            on_advice, self._question = self._question[1], None
            if advice.problem:
                self.failed.emit(f"the engine has no opinion: {advice.problem}")
            else:
                on_advice(advice.info)

    def _recover(self, cause: str) -> None:
        self._worker, self.live.preparing = None, None
        self._losses += 1
        if self._question:
            self.failed.emit(f"the engine's process died ({cause}): ask again")
        if self._losses > _MAX_WORKER_LOSSES:
            self.failed.emit(f"the referee's process keeps dying ({cause}): start a new game")
        elif self.is_refereed and self.live.record is None:
            self._referee_from(self.live.plies)
