"""A built-in search with a user's terms. It plays in a child process, so a hang or a crash forfeits only one game."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from engines.evaluation.own_terms.errors import line_in_stack
from engines.game import Game
from engines.position import Move, Position
from engines.search.backend import Progress
from players.external.child import Wait
from players.external.failures import check_room
from players.external.host_process import HostCrash, HostProcess
from players.player import Context, Fault, Forfeit, Player, Resign
from players.specs.engine_cache import EngineCache
from players.specs.evaluators import evaluation_in, own_code_in
from players.specs.rules import HouseRules
from players.specs.spec import PlayerSpec

_STOP_SECONDS = 2.0


class OwnTermsPlayer(Player):
    """A search in a host, which stays in the cache from game to game, with its kernels and terms compiled."""

    def __init__(self, spec: PlayerSpec, rules: HouseRules, engine_cache: EngineCache) -> None:
        self._spec, self._rules, self._engine_cache = spec, rules, engine_cache
        self._table_megabytes = int(spec.options.get("hash", 0))
        # Not by the weights, so that a tuner's next trial finds the same process.
        self._key = repr((own_code_in(spec), self._table_megabytes, rules))
        idle = engine_cache.take(self._key)
        self._host = idle if isinstance(idle, HostProcess) else None
        self._is_prepared = False

    def prepare(self, game: Game, progress: Progress | None = None) -> None:
        code = evaluation_in(self._spec, game).vocabulary.code
        assert code
        self._file = code.file
        if self._host is None:
            self._host = HostProcess("players.external.own_terms.host", self._rules, 2 * self._table_megabytes)
        with self._guarded() as host:
            ready = host.new_game(game, self._spec, Wait.for_start(self._rules, "get ready"), progress)
            self.backend, self._is_prepared = ready.backend, True

    def choose(self, position: Position, context: Context) -> Move:
        if not self._is_prepared:
            self.prepare(position.game)
        with self._guarded() as host:
            host.ask_for_move(position, context)
            try:
                reply = host.await_move(context, Wait.for_move(context, self._rules))
            except Forfeit as forfeit:
                if not (forfeit.fault is Fault.TIMEOUT and context.stop.is_set()):
                    raise
                host.request("Stop")
                wait = Wait(time.perf_counter() + _STOP_SECONDS, "did not stop when it was told to")
                reply = host.await_move(context, wait)
            host.collect()
            context.output = host.take_output()
        if reply.move is None:
            raise Resign
        return reply.move

    def close(self) -> None:
        if self._host:
            self._engine_cache.keep(self._key, self._host)
        self._host, self._is_prepared = None, False

    @contextmanager
    def _guarded(self) -> Iterator[HostProcess]:
        """Any error ends the host. A fault is told with the line of the user's file."""
        host = self._host
        assert host
        try:
            yield host
        except BaseException as error:
            self._host, self._is_prepared = None, False
            printed = host.close_after(error)
            if not isinstance(error, Forfeit):
                raise
            check_room(error)
            line = line_in_stack(self._file, printed)
            place = "" if isinstance(error, HostCrash) else f", in {self._file}{f', line {line}' if line else ''}"
            raise Forfeit(error.fault, f"{error}{place}", printed + error.output, error.noticed) from None
