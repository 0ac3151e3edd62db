"""A built-in search with a user's terms. It plays in a child process, so a hang or a crash forfeits only one game."""

import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from engines.evaluation.own_terms.errors import line_in_stack
from engines.game import Game
from engines.position import Move, Position
from engines.process.tree import scratch_folder
from engines.search.backend import Progress
from players.external.bots.bot import Answer, Compiling, Crash, Proposal, Ready, Reply, Report
from players.external.bots.sandbox import sandboxed
from players.external.child import Child, Wait
from players.external.trail import Trail
from players.player import Context, Fault, Forfeit, Player, Resign
from players.search.limits import ClockReading, Limits
from players.specs.engine_cache import EngineCache
from players.specs.evaluators import evaluation_in, own_code_in
from players.specs.rules import HouseRules
from players.specs.spec import PlayerSpec

_COMPILE_SECONDS = 180.0
_STOP_SECONDS = 2.0
_STACK_SECONDS = 0.1
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1"}


class NewGame(msgspec.Struct, tag=True):
    game: str
    spec: PlayerSpec


class Choose(msgspec.Struct, tag=True):
    start: str | None
    moves: list[Move]
    seed: int
    limits: Limits
    clocks: tuple[ClockReading | None, ClockReading | None]
    expected_moves: int
    analysing: bool
    started: float


class Stop(msgspec.Struct, tag=True):
    pass


Request = NewGame | Choose | Stop
_REPLIES: msgspec.json.Decoder[Reply] = msgspec.json.Decoder(Reply)


class _Process:
    """It stays from game to game, with the kernels loaded and the terms compiled."""

    def __init__(self, rules: HouseRules, table_megabytes: int) -> None:
        self._folder = scratch_folder()
        command, environment = (
            [sys.executable, "-P", "-m", "players.external.own_terms.host"],
            {**_ENVIRONMENT, **os.environ},
        )
        if rules.sandbox:
            command, environment = sandboxed(command, self._folder, _ENVIRONMENT)
        self.child = Child(command, self._folder, rules.memory + 2 * table_megabytes, environment)

    def send(self, request: Request) -> None:
        self.child.send(msgspec.json.encode(request).decode())

    def receive(self, wait: Wait) -> Reply:
        line = self.child.read_line(wait)
        try:
            reply = _REPLIES.decode(line)
        except msgspec.DecodeError:
            raise Forfeit(Fault.CRASH, f"sent something malformed: {line[:200]!r}") from None
        if isinstance(reply, Crash):
            raise _Explained(Fault.CRASH, reply.message, reply.traceback)
        return reply

    def close(self) -> None:
        self.child.close()
        shutil.rmtree(self._folder, ignore_errors=True)


class _Explained(Forfeit):
    """Its message has the file and line already."""


class HostedPlayer(Player):
    def __init__(self, spec: PlayerSpec, rules: HouseRules, engine_cache: EngineCache) -> None:
        self._spec, self._rules, self._engine_cache = spec, rules, engine_cache
        self._table_megabytes = int(spec.options.get("hash", 0))
        # Not by the weights, so that a tuner's next trial finds the same process.
        self._key = repr((own_code_in(spec), self._table_megabytes, rules))
        idle = engine_cache.take(self._key)
        self._process = idle if isinstance(idle, _Process) else None
        self._is_prepared = False

    def prepare(self, game: Game, progress: Progress | None = None) -> None:
        code = evaluation_in(self._spec, game).vocabulary.code
        assert code
        self._file, self._trail = code.file, Trail()
        if self._process is None:
            self._process = _Process(self._rules, self._table_megabytes)
        with self._guarded() as process:
            wait = usual = Wait.for_start(self._rules, "get ready")
            process.send(NewGame(game.name, self._spec))
            while not isinstance(reply := process.receive(wait), Ready):
                if isinstance(reply, Compiling):
                    wait = usual._replace(until=usual.until + _COMPILE_SECONDS)
                    if progress:
                        progress(reply.share)
            self.backend, self._is_prepared = reply.backend, True

    def choose(self, position: Position, context: Context) -> Move:
        if not self._is_prepared:
            self.prepare(position.game)
        first, later = self._trail.news(position)
        start = str(first) if first else None
        moves = [after.last_move for after in later if after.last_move]
        terms = context.limits, (context.clock, context.opponent_clock), context.expected_moves, context.analysing
        with self._guarded() as process:
            process.send(Choose(start, moves, context.rng.getrandbits(62), *terms, context.started))
            answer = self._await_answer(process, context)
            process.child.collect()
            context.output = process.child.take_output()
        if answer.move is None:
            raise Resign
        return answer.move

    def close(self) -> None:
        if self._process:
            self._engine_cache.keep(self._key, self._process)
        self._process, self._is_prepared = None, False

    def _await_answer(self, process: _Process, context: Context) -> Answer:
        wait = Wait.for_move(context, self._rules)
        while True:
            try:
                reply = process.receive(wait)
            except Forfeit as forfeit:
                if not (forfeit.fault is Fault.TIMEOUT and wait.stop and wait.stop.is_set()):
                    raise
                process.send(Stop())
                wait = Wait(time.perf_counter() + _STOP_SECONDS, "did not stop when it was told to")
                continue
            if isinstance(reply, Answer):
                return reply
            if isinstance(reply, Proposal):
                context.propose(reply.move)
            elif isinstance(reply, Report):
                context.report(reply.info)

    @contextmanager
    def _guarded(self) -> Iterator[_Process]:
        process = self._process
        assert process
        try:
            yield process
        except BaseException as error:
            self._process, self._is_prepared = None, False
            if isinstance(error, Forfeit) and error.fault is Fault.TIMEOUT:
                process.child.family.signal_group("SIGURG")  # the child prints where it is
                process.child.collect(_STACK_SECONDS, at_most=1)
                process.child.collect(0.005)
            process.close()
            if not isinstance(error, Forfeit):
                raise
            printed = process.child.take_output()
            line = line_in_stack(self._file, printed)
            place = "" if isinstance(error, _Explained) else f", in {self._file}{f', line {line}' if line else ''}"
            raise Forfeit(error.fault, f"{error}{place}", printed + error.output, error.noticed) from None
