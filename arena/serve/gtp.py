"""Our side of the Go Text Protocol, for Reversi. Passes may be told or left out."""

from collections.abc import Callable

from arena.serve.server import Server
from engines.errors import InputError
from engines.game import Game
from engines.position import PASS, Move, Position, Side
from players.search.limits import ClockReading, Limits, TimeControl
from players.specs.spec import PlayerSpec

_DEFAULT_LIMITS = Limits(move_time=1.0)
_COLOURS = {"b": Side.FIRST, "black": Side.FIRST, "w": Side.SECOND, "white": Side.SECOND}


class GtpServer(Server):
    games = ("reversi",)

    def __init__(self, game: Game, spec: PlayerSpec) -> None:
        super().__init__(game, spec)
        self._limits = _DEFAULT_LIMITS
        self._clocks: dict[Side, ClockReading] = {}
        self._commands: dict[str, Callable[..., str | None]] = {
            "protocol_version": lambda: "2",
            "name": lambda: f"Arena {self.spec.name}",
            "version": lambda: "1",
            "known_command": lambda name: str(name in self._commands).lower(),
            "list_commands": lambda: "\n".join(self._commands),
            "quit": lambda: None,
            "boardsize": lambda size: _only(size, "8", "unacceptable size"),
            "komi": lambda komi: None,
            "list_games": lambda: "Othello",
            "set_game": lambda name: _only(name.lower().replace("reversi", "othello"), "othello", "unsupported game"),
            "clear_board": self._clear_board,
            "grhino-setup_board": self._set_up,
            "play": self._play,
            "genmove": self._generate,
            "reg_genmove": self._think,
            "undo": self._undo,
            "time_settings": self._set_time,
            "time_left": self._set_time_left,
            "final_score": self._final_score,
            "showboard": lambda: "".join(f"\n{str(self.position)[row : row + 8]}" for row in range(0, 64, 8)),
        }

    def obey(self, line: str) -> bool:
        words = line.partition("#")[0].split()
        number = words.pop(0) if words and words[0].isdecimal() else ""
        if not words:
            return True
        try:
            if words[0] not in self._commands:
                raise InputError("unknown command")
            self.say(f"={number} {self._commands[words[0]](*words[1:]) or ''}".rstrip(" "), "")
        except InputError as error:
            self.say(f"?{number} {error}", "")
        except (TypeError, ValueError, KeyError):
            self.say(f"?{number} syntax error", "")
        return words[0] != "quit"

    def _clear_board(self) -> None:
        self.new_game()
        self.position, self._clocks = self.game.start(), {}
        self.player()

    def _set_up(self, cells: str, turn: str) -> None:
        self.position = self.game.start(f"{cells} {turn}")

    def _with_turn(self, colour: str) -> Position:
        side, position = _COLOURS[colour.lower()], self.position
        if side is not position.turn and position.must_pass():
            return position.play(PASS)
        if side is not position.turn and not position.outcome():
            raise InputError("illegal move: it is the other side's turn")
        return position

    def _play(self, colour: str, text: str) -> None:
        position = self._with_turn(colour)
        if text.lower() == PASS and position.outcome():
            return
        if text.lower() not in position.legal_moves():
            raise InputError("illegal move")
        self.position = position.play(text.lower())

    def _think(self, colour: str) -> Move:
        self.position = self._with_turn(colour)
        if self.position.outcome():
            return PASS
        side, answers = self.position.turn, list[Move | None]()
        clocks = self._clocks.get(side) if self._limits.tc else None, self._clocks.get(side.other)
        self.start_search(self._limits, lambda move, _: answers.append(move), clocks=clocks)
        self.await_search()
        return answers[0] or "resign"

    def _generate(self, colour: str) -> Move:
        move = self._think(colour)
        if move in self.position.legal_moves():
            self.position = self.position.play(move)
        return move

    def _undo(self) -> None:
        if self.position.previous is None:
            raise InputError("cannot undo")
        self.position = self.position.previous

    def _set_time(self, main: str, period: str, stones: str) -> None:
        if float(main) > 0:
            self._limits = Limits(tc=TimeControl(float(main)))
        elif float(period) > 0 and int(stones) > 0:
            self._limits = Limits(move_time=float(period) / int(stones))
        else:
            self._limits = _DEFAULT_LIMITS

    def _set_time_left(self, colour: str, seconds: str, stones: str) -> None:
        self._clocks[_COLOURS[colour.lower()]] = ClockReading(float(seconds), int(stones) or None)

    def _final_score(self) -> str:
        outcome = self.position.outcome()
        if outcome is None:
            raise InputError("cannot score")
        return "0" if outcome.winner is None else f"{'B' if outcome.winner is Side.FIRST else 'W'}+{outcome.margin}"


def _only(value: str, allowed: str, complaint: str) -> None:
    if value != allowed:
        raise InputError(complaint)
