"""A user's Python bot as a Player. Each game has a new process and new files, so that none depends on another."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from engines.game import Game
from engines.position import Move, Position
from engines.process.tree import scratch_folder
from engines.search.backend import Progress
from players.external.bots.sandbox import sandboxed
from players.external.bots.submissions import ENTRY, REFUSAL, expand_path
from players.external.child import Child, Wait
from players.external.trail import Trail
from players.player import Context, Fault, Forfeit, Info, Player, Resign
from players.specs.rules import HouseRules
from players.specs.spec import Kind, Option, PlayerSpec

_CLOSE_SECONDS = 0.3
_COMPILE_SECONDS = 180.0
"""Added to the start-up time of a bot that uses our kernels, whose compilation is no fault of its own."""
_STACK_SECONDS = 0.05
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class Ready(msgspec.Struct, tag=True):
    memory: int
    backend: str | None


class Compiling(msgspec.Struct, tag=True):
    share: float


class Proposal(msgspec.Struct, tag=True):
    id: int
    move: Move


class Report(msgspec.Struct, tag=True):
    id: int
    info: Info


class Answer(msgspec.Struct, tag=True):
    id: int
    memory: int
    move: Move | None = None
    other: str | None = None
    """The `repr` of an answer that is no string."""
    resigns: bool = False


class Crash(msgspec.Struct, tag=True):
    message: str
    traceback: str


Reply = Ready | Compiling | Proposal | Report | Answer | Crash
_REPLIES: msgspec.json.Decoder[Reply] = msgspec.json.Decoder(Reply)


def write_files(spec: PlayerSpec, folder: Path) -> Path:
    """Lay a bot's files out in `folder`, and return the one to import."""
    for name, content in spec.files.items():
        path = (folder / name).resolve()
        if not path.is_relative_to(folder):
            raise Forfeit(Fault.CRASH, f"its file {name!r} lies outside its folder")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        except (FileExistsError, IsADirectoryError, NotADirectoryError):
            raise Forfeit(Fault.CRASH, f"{name!r} is both a file and a folder in it") from None
    return folder / spec.options[ENTRY]


class Bot(Player):
    def __init__(self, spec: PlayerSpec, rules: HouseRules) -> None:
        self._spec = spec
        self._rules = rules
        self._child: Child | None = None
        self._folder: Path | None = None
        self._requests = 0
        self._first_output = ""

    def prepare(self, game: Game, progress: Progress | None = None) -> None:
        if REFUSAL in self._spec.options:
            raise Forfeit(Fault.CRASH, self._spec.options[REFUSAL])
        self.close()
        self._folder, self._trail = scratch_folder(), Trail()
        entry = write_files(self._spec, self._folder)
        command = [sys.executable, "-P", "-m", "players.external.bots.host", str(entry), game.name]
        environment = {**_ENVIRONMENT, **os.environ}
        if self._rules.sandbox:
            command, environment = sandboxed(command, self._folder, _ENVIRONMENT)
        self._child = Child(command, self._folder, self._rules.memory, environment)
        with self._guarded() as child:
            wait = usual = Wait.for_start(self._rules, "finish importing")
            while not isinstance(reply := self._next_reply(child, wait), Ready):
                if isinstance(reply, Compiling):
                    wait = usual._replace(until=usual.until + _COMPILE_SECONDS)
                    if progress:
                        progress(reply.share)
            self.backend = reply.backend
            self._first_output = self._rest(child, reply.memory)

    def choose(self, position: Position, context: Context) -> Move:
        if self._child is None:
            self.prepare(position.game)
        with self._guarded() as child:
            child.family.resume()
            child.send(self._request(position, context))
            answer = self._await_answer(child, context)
            context.output, self._first_output = self._first_output + self._rest(child, answer.memory), ""
        if answer.resigns:
            raise Resign
        if answer.move is None:
            hint = (
                "is a `return` missing?"
                if answer.other == "None"
                else f"a move is a string such as {position.legal_moves()[0]!r}"
            )
            raise Forfeit(Fault.ILLEGAL_MOVE, f"choose returned {answer.other}: {hint}", context.output)
        return answer.move

    def close(self) -> None:
        if self._child:
            self._child.family.resume()
            with suppress(Forfeit):
                self._child.send('{"type": "Close"}')
            self._child.close(_CLOSE_SECONDS)
            self._child = None
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)
            self._folder = None

    def _request(self, position: Position, context: Context) -> str:
        start, later = self._trail.news(position)
        self._requests += 1
        request = {
            "type": "Choose",
            "id": self._requests,
            "start": str(start) if start else None,
            "moves": [after.last_move for after in later],
            "seed": context.rng.getrandbits(62),
            "limits": context.limits,
            "clock": context.clock,
            "opponent_clock": context.opponent_clock,
            "expected_moves": context.expected_moves,
            "analysing": context.analysing,
            "started": context.started,
            "ceiling": self._rules.move_ceiling,
        }
        return msgspec.json.encode(request).decode()

    def _await_answer(self, child: Child, context: Context) -> Answer:
        wait = Wait.for_move(context, self._rules)
        while True:
            reply = self._next_reply(child, wait)
            if isinstance(reply, Ready | Compiling) or reply.id != self._requests:
                continue  # from a thread that outlived an earlier move
            if isinstance(reply, Answer):
                return reply
            context.propose(reply.move) if isinstance(reply, Proposal) else context.report(reply.info)

    def _next_reply(self, child: Child, wait: Wait) -> Ready | Compiling | Proposal | Report | Answer:
        line = child.read_line(wait)
        try:
            reply = _REPLIES.decode(line)
        except (msgspec.DecodeError, TypeError, ValueError):
            raise Forfeit(Fault.ILLEGAL_MOVE, f"sent the referee something malformed: {line[:200]!r}") from None
        if isinstance(reply, Crash):
            raise Forfeit(Fault.CRASH, reply.message, reply.traceback)
        return reply

    def _rest(self, child: Child, peak_memory: int) -> str:
        """Freeze the bot until its next turn, and return what it has printed."""
        child.family.suspend()
        child.check_memory(peak_memory)
        child.collect()
        return self._without_folder(child.take_output())

    @contextmanager
    def _guarded(self) -> Iterator[Child]:
        child = self._child
        assert child
        try:
            yield child
        except Forfeit as forfeit:
            if forfeit.fault is Fault.TIMEOUT:
                child.family.signal_group("SIGURG")
                child.collect(_STACK_SECONDS, at_most=1)
                child.collect(0.005)
            self._child = None
            child.close()
            printed = child.take_output()
            message = f"{forfeit}{'' if forfeit.output else self._last_seen_at(printed)}"
            output = self._first_output + _without_host_frames(printed) + forfeit.output
            raise Forfeit(
                forfeit.fault, self._without_folder(message), self._without_folder(output), forfeit.noticed
            ) from None

    def _last_seen_at(self, printed: str) -> str:
        """From the stack that the host prints at a segmentation fault, or when it is asked."""
        found = re.search(rf'File "({re.escape(str(self._folder))}[^"]*)", line (\d+) in', printed)
        return f", at {found[1]}, line {found[2]}" if found else ""

    def _without_folder(self, text: str) -> str:
        return text.replace(f"{self._folder}{os.sep}", "")


def _without_host_frames(printed: str) -> str:
    return re.sub(r'(?m)^  File "(.*[/\\]bot_(host|loader)\.py|<frozen .*>)", line \d+ in .*\n', "", printed)


KIND = Kind(
    "bot",
    "Python bot",
    "A file that defines choose(position, context), or a folder with a bot.py.",
    lambda spec, game, rules, engine_cache: Bot(spec, rules),
    (
        Option("path", "A bot's file or folder, a folder of bots, or a ZIP.", "path"),
        Option("member", "One bot's path inside the ZIP.", "text"),
    ),
    expand=expand_path,
    is_external=True,
    time_use=0.5,
)
