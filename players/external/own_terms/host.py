"""The process in which a search with a user's terms plays, one game after another."""

import faulthandler
import gc
import queue
import threading
import traceback
from collections.abc import Iterator
from functools import cache
from typing import Any

import msgspec

from engines.errors import InputError
from engines.evaluation.own_terms.watchdog import WATCHDOG
from engines.game import Game
from engines.process.channel import Request
from engines.process.inside import leave
from engines.search.backend import Progress, StopFlag
from players.external.host import PlayerHost
from players.player import Info, Player
from players.specs.catalog import get_kind
from players.specs.engine_cache import EngineCache
from players.specs.evaluators import evaluation_in
from players.specs.rules import HouseRules
from players.specs.spec import PlayerSpec

_freeze_once = cache(gc.freeze)


class SearchHost(PlayerHost):
    """Hosts a built-in search. A second thread takes in the requests, so that Stop is heard during a move."""

    dumps_all_threads = True

    def prepared_player(self, wanted: Any, game: Game, progress: Progress) -> Player:
        spec = msgspec.convert(wanted, PlayerSpec)
        evaluation_in(spec, game).run_code_here()  # before the time that is allowed for compiling begins
        player = get_kind(spec.kind).build(spec, game, HouseRules(), EngineCache())
        player.prepare(game, progress)
        _freeze_once()  # as after the built-in kernels, since a user's terms load more of Numba
        return player

    def plain(self, info: Info) -> object:
        return msgspec.to_builtins(info)

    def explain(self, error: BaseException) -> tuple[str, str]:
        if isinstance(error, InputError):
            return str(error), ""
        return f"{type(error).__name__}: {error}", "".join(traceback.format_exception(error))

    def requests(self) -> Iterator[Request]:
        waiting: queue.SimpleQueue[Request] = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=[waiting], daemon=True).start()
        return iter(waiting.get, None)

    def _listen(self, waiting: "queue.SimpleQueue[Request]") -> None:
        stop = StopFlag()
        try:
            for request in self.channel.requests():
                if request["type"] == "Stop":
                    stop.set()
                else:
                    stop = StopFlag()
                    waiting.put({**request, "stop": stop})
        finally:
            leave()


if __name__ == "__main__":
    host = SearchHost()
    faulthandler.enable(all_threads=False)
    WATCHDOG.start(lambda error: host.channel.send("Crash", message=str(error), traceback=""))
    host.run()
