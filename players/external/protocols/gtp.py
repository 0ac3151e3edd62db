"""Reversi engines that speak the Go Text Protocol."""

import math
from contextlib import suppress

from engines.errors import InputError
from engines.position import PASS, Move, Position, Side
from players.external.child import Wait
from players.external.protocols.engine import Engine, EnginePlayer
from players.external.protocols.program import PROGRAM_OPTIONS, complete_program
from players.player import Context, Fault, Forfeit, Resign
from players.search.limits import TimeControl
from players.specs.spec import Kind

_COLOURS = {Side.FIRST: "black", Side.SECOND: "white"}
_SET_UP = "grhino-setup_board"
_MAX_OVERTIME_MOVES = 1000


class CommandRefused(Forfeit):
    """The engine answered a command with `?`."""


class GtpEngine(Engine):
    _last_id = 0

    def handshake(self) -> None:
        wait = Wait.for_start(self.rules, "answer the GTP command `name`")
        self.name = self._ask("name", wait)
        self._commands: list[str] = []
        with suppress(CommandRefused):
            self._commands = self._ask("list_commands", wait).split()
        if "set_game" in self._commands:
            self._ask("set_game Othello", wait)
        with suppress(CommandRefused):
            self._ask("boardsize 8", wait)

    def new_game(self) -> None:
        self._ask("clear_board", Wait.for_start(self.rules, "answer `clear_board`"))

    def check_start(self, start: Position) -> None:
        if start.key() != start.game.start().key() and _SET_UP not in self._commands:
            raise InputError("over GTP it cannot be told a set-up position: use openings that are moves, or NBoard")

    def think(self, position: Position, context: Context, wait: Wait) -> Move:
        was_playing = self.board.told is not None
        start, later = self.board.catch_up(position)
        if start:
            self.check_start(start)
            if was_playing:
                self._ask("clear_board", wait)
            if start.key() != start.game.start().key():
                # An engine infers passes after moves only, so one that is due at once is made here.
                self._ask(f"{_SET_UP} {start.play(PASS) if start.must_pass() else start}", wait)
            self._tell_time_control(context, wait)
        for after in later:
            if after.last_move != PASS:  # every dialect infers a pass, and some refuse to be told one
                self._ask(f"play {_COLOURS[after.turn.other]} {after.last_move}", wait)
        colour = _COLOURS[position.turn]
        if context.clock and "time_left" in self._commands:
            with suppress(CommandRefused):
                self._ask(f"time_left {colour} {self._time_left(context.clock.remaining, context)}", wait)
        move = self._ask(f"genmove {colour}", wait).lower()
        if move == "resign":
            raise Resign
        self.board.expect(position, move)
        return move

    def _tell_time_control(self, context: Context, wait: Wait) -> None:
        """GTP counts whole seconds, and has no word for depth or nodes."""
        limits = context.limits
        if limits.is_timed and "time_settings" in self._commands:
            seconds, moves = self._overtime(limits.tc) if limits.tc else (max(1, int(limits.move_time or 0)), 1)
            with suppress(CommandRefused):
                self._ask(f"time_settings {math.ceil(limits.tc.base) if limits.tc else 0} {seconds} {moves}", wait)

    def _overtime(self, control: TimeControl | None) -> tuple[int, int]:
        """The increment as GTP's byo-yomi: so many seconds for so many moves, and never more than it is."""
        # Given any byo-yomi, Edax takes the main time for that of each move.
        if not (control and control.increment) or self.name == "Edax":
            return 0, 0
        return max(1, int(control.increment)), min(math.ceil(1 / control.increment), _MAX_OVERTIME_MOVES)

    def _time_left(self, remaining: float, context: Context) -> str:
        """An engine may spend its main time and then its byo-yomi on one move, so both must be on the clock."""
        main = int(remaining - (overtime := self._overtime(context.limits.tc)[0]))
        if main >= 1 or not overtime:
            return f"{max(1, main)} 0"
        seconds = max(1, int(remaining))
        return f"{seconds} {math.ceil(seconds / max(context.budget, 1 / _MAX_OVERTIME_MOVES))}"

    def _ask(self, command: str, wait: Wait) -> str:
        """The reply with this command's id. Dialects differ in the space before the id."""
        self._last_id += 1
        self.child.send(f"{self._last_id} {command}")
        while True:
            line = self.child.read_line(wait)
            reply_id, _, text = line[1:].strip().partition(" ")
            if line[:1] not in ("=", "?") or (
                reply_id.isdecimal() and reply_id != str(self._last_id) and line[0] == "="
            ):
                continue
            lines = [text if reply_id.isdecimal() else line[1:]]
            while more := self.child.read_line(wait):
                lines = [*lines[:1000], more]
            reply = "\n".join(lines).strip()
            if line[0] == "?":
                raise CommandRefused(Fault.CRASH, f"refused `{command}`: {reply[:200]}")
            return reply


KIND = Kind(
    "gtp",
    "GTP engine",
    "A Reversi engine such as GRhino or Egaroucid.",
    lambda spec, game, rules, engine_cache: EnginePlayer(GtpEngine, spec, rules, engine_cache),
    PROGRAM_OPTIONS,
    complete_program,
    games=("reversi",),
    is_external=True,
)
