"""A game on the Play page. The referee and the searches run in a worker process."""

import itertools
import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from arena.gui.background import Errand
from arena.match import messages
from arena.match.live import LiveGame
from arena.match.record import MoveRecord
from arena.match.setup import GameSetup
from arena.match.worker import Worker
from engines.catalog import get_game
from engines.game import Game, Move, Side
from players.limits import Limits
from players.spec import PlayerSpec
from players.spec_text import parse_spec

_MAX_WORKER_LOSSES = 3


class PlayTable(QObject):
    began = Signal(bool)
    """`live` is another object now. The flag says whether it is still the same game."""
    changed = Signal()
    failed = Signal(str)

    def __init__(self, game: Game, parent: QObject) -> None:
        super().__init__(parent)
        self.live = LiveGame(game.name, str(game.start()), game.side_names)
        self.setup: GameSetup | None = None
        self.is_refereed = False
        """False until the first move: as on any server, a person's clock does not run before it."""
        self._errand = Errand(self, self.failed.emit)
        self._worker: Worker | None = None
        self._tickets = itertools.count(1)
        self._losses = 0
        self._paused = False

    def new_game(self, game: Game, players: Mapping[Side, str], limits: Limits, *, wait_for_request: bool) -> None:
        """The players are read afresh, so an edited bot is picked up. Two computers may be told to wait."""

        def read_players() -> GameSetup:
            first, second = (_named(parse_spec(players[side], game)) for side in Side)
            return GameSetup(game.name, first, second, limits, str(game.start()), seed=str(random.getrandbits(32)))

        self._errand.start(read_players, partial(self._seat, wait_for_request=wait_for_request))

    def play(self, side: Side, move: Move) -> None:
        if self.is_refereed:
            self._send(messages.HumanMove(self.live.ticket, side, move))
        else:
            self._referee_from([MoveRecord(move)])

    def resign(self, side: Side) -> None:
        self._send(messages.Resignation(self.live.ticket, side))

    def take_back(self, plies: Sequence[MoveRecord]) -> None:
        """Go on from these plies, with the clocks as they were."""
        self._referee_from(plies)

    def set_paused(self, paused: bool) -> None:
        self._paused = paused
        if self._worker:
            self._worker.send(messages.SetPaused(paused))

    def close(self) -> None:
        self._errand.cancel()
        worker, self._worker = self._worker, None
        if worker:
            worker.join()

    def _seat(self, setup: GameSetup, *, wait_for_request: bool) -> None:
        self._cancel()
        self.setup, self._losses = setup, 0
        self.live = LiveGame.of_setup(setup, next(self._tickets))
        self.began.emit(False)
        if get_game(setup.game).start(setup.start).turn not in self.live.humans and (
            self.live.humans or not wait_for_request
        ):
            self._referee_from([])
        elif self.live.humans:  # the opponent gets ready while the person thinks
            for side in set(Side) - self.live.humans:
                self._send(messages.TryOut(self.live.ticket, setup.game, setup.start, setup.spec_of(side), setup.rules))

    def _referee_from(self, plies: Sequence[MoveRecord]) -> None:
        assert self.setup
        self._cancel()
        setup, preparing = replace(self.setup, played=tuple(plies)), self.live.preparing
        self.live, self.is_refereed = LiveGame.of_setup(setup, next(self._tickets)), True
        self.live.preparing = preparing
        self._send(messages.PlayGame(self.live.ticket, setup, watched=True))
        self.began.emit(True)

    def _cancel(self) -> None:
        if self.is_refereed:
            self._send(messages.Cancel(self.live.ticket))
        self.is_refereed = False

    def _send(self, command: messages.Command) -> None:
        if self._worker is None:
            self._worker = Worker(lambda worker, report: self._errand.post(partial(self._hear, worker, report)))
            self._worker.send(messages.SetPaused(self._paused))
        self._worker.send(command)

    def _hear(self, worker: Worker, report: messages.Report) -> None:
        if worker is not self._worker:
            return
        if isinstance(report, messages.WorkerLost):
            self._recover(report.cause)
        elif report.ticket == self.live.ticket or isinstance(report, messages.Preparing):
            self.live.hear(report)
            self.changed.emit()
            if isinstance(report, messages.TriedOut) and report.problem:
                self.failed.emit(f"the opponent cannot start: {report.problem.splitlines()[0]}")

    def _recover(self, cause: str) -> None:
        self._worker, self.live.preparing = None, None
        self._losses += 1
        if self._losses > _MAX_WORKER_LOSSES:
            self.failed.emit(f"the referee's process keeps dying ({cause}): start a new game")
        elif self.is_refereed and self.live.record is None:
            self._referee_from(self.live.plies)


def _named(spec: PlayerSpec) -> PlayerSpec:
    return replace(spec, name="You") if spec.text == "human" else spec
