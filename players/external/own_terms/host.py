"""The process in which a search with a user's terms plays, one game after another. `own_terms.py` speaks with it."""

import faulthandler
import gc
import os
import queue
import random
import signal
import sys
import threading
import traceback
from collections.abc import Sequence
from typing import Any

import msgspec

from engines.catalog import get_game
from engines.errors import InputError
from engines.evaluation.own_terms.watchdog import WATCHDOG
from engines.position import Move, Position
from engines.search.backend import StopFlag
from players.external.bots.host import Channel
from players.external.own_terms.player import Choose, NewGame, Request, Stop
from players.player import Context, Info, Player, Resign
from players.specs.catalog import get_kind
from players.specs.engine_cache import EngineCache
from players.specs.evaluators import evaluation_in
from players.specs.rules import HouseRules


class _RelayingContext(Context):
    channel: Channel

    def propose(self, move: Move) -> None:
        if move != self.proposed:
            self.channel.send("Proposal", id=0, move=move)
        super().propose(move)


class Server:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._work: queue.SimpleQueue[tuple[NewGame | Choose, StopFlag]] = queue.SimpleQueue()
        self._player: Player | None = None

    def run(self) -> None:
        threading.Thread(target=self._listen, daemon=True).start()
        while True:
            request, stop = self._work.get()
            if isinstance(request, NewGame):
                self._begin(request)
            else:
                self._channel.send("Answer", id=0, memory=0, move=self._choose(request, stop))

    def _listen(self) -> None:
        stop, decoder = StopFlag(), msgspec.json.Decoder[Request](Request)
        try:
            for request in map(decoder.decode, self._channel.requests):
                if isinstance(request, Stop):
                    stop.set()
                else:
                    stop = StopFlag()
                    self._work.put((request, stop))
        finally:
            os._exit(0)

    def _begin(self, request: NewGame) -> None:
        if self._player:
            self._player.close()
        game = get_game(request.game)
        self._position: Position = game.start()
        evaluation_in(request.spec, game).run_code_here()  # before the time that is allowed for compiling begins
        self._player = get_kind(request.spec.kind).build(request.spec, game, HouseRules(), EngineCache())
        self._player.prepare(game, lambda share: self._channel.send("Compiling", share=share))
        if not gc.get_freeze_count():
            gc.freeze()  # a full collection of Numba's objects would take longer than the margin of a move
        self._channel.send("Ready", memory=0, backend=self._player.backend)

    def _choose(self, request: Choose, stop: StopFlag) -> Move | None:
        assert self._player
        position = self._position if request.start is None else self._position.game.start(request.start)
        for move in request.moves:
            position = position.play(move)
        self._position = position
        context = _RelayingContext(
            request.limits,
            random.Random(request.seed),
            clock=request.clocks[0],
            opponent_clock=request.clocks[1],
            expected_moves=request.expected_moves,
            stop=stop,
            on_report=self._report,
            analysing=request.analysing,
            started=request.started,
        )
        context.channel = self._channel
        try:
            return self._player.choose(position, context)
        except Resign:
            return None

    def _report(self, reports: Sequence[Info]) -> None:
        info: Any = msgspec.to_builtins(reports[-1])
        self._channel.send("Report", id=0, info=info)


def main() -> None:
    channel = Channel()
    faulthandler.enable(all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGURG, all_threads=True)
    WATCHDOG.start(lambda error: channel.send("Crash", message=str(error), traceback=""))
    try:
        Server(channel).run()
    except InputError as error:
        channel.send("Crash", message=str(error), traceback="")
    except BaseException as error:
        channel.send("Crash", message=f"{type(error).__name__}: {error}", traceback=traceback.format_exc()[-4000:])
    os._exit(0)


if __name__ == "__main__":
    main()
