"""Reversi engines that speak the NBoard protocol."""

import re
from dataclasses import replace

from engines.position import PASS, Move, Position
from engines.reversi import ggf
from engines.score import Score
from players.external.child import Wait
from players.external.protocols.engine import Engine, EnginePlayer, number
from players.external.protocols.program import PROGRAM_OPTIONS, complete_program
from players.player import Context, Info
from players.specs.spec import Kind

DEFAULT_DEPTH = 6
"""The protocol has no clock, so an engine searches this deep unless its limits give a depth."""


class NBoardEngine(Engine):
    _pings = 0
    _depth = 0

    def handshake(self) -> None:
        self.child.send("nboard 2")
        self._set_depth(DEFAULT_DEPTH)

    def new_game(self) -> None:
        self._synchronise(Wait.for_start(self.rules, "answer `ping`"))

    def think(self, position: Position, context: Context, wait: Wait) -> Move:
        self._set_depth(context.limits.depth or DEFAULT_DEPTH)
        start, later = self.board.catch_up(position)
        moves = [after.last_move or PASS for after in later]
        if start or PASS in moves:
            # Engines disagree on whether they have made a pass themselves. A bare position leaves no doubt.
            bare = position.game.start(str(position))
            self.child.send(
                f"set game {ggf.position_text(bare if position.last_move == PASS or not start else position)}"
            )
        elif moves:
            self.child.send(*(f"move {ggf.move_text(move)}" for move in moves))
        self._synchronise(wait)
        self.child.send("go")
        info = Info(self._depth)
        while not (line := self.child.read_line(wait)).startswith("==="):
            words = line.split()
            if words[:1] == ["nodestats"] and words[1:]:
                info = replace(info, nodes=int(number(words[1]) or 0))
            elif words[:1] in (["search"], ["book"]) and len(words) >= 5 and (value := number(words[2])) is not None:
                depth = int(words[4]) if re.fullmatch(r"\d{1,2}", words[4]) else position.max_moves_left() or 0
                info = Info(depth, info.nodes, Score(value, proven=words[4] == "100%"), _moves_in(words[1]))
                context.report(info)
        text, score, *_ = [
            *re.split(r"[/\s]+", line[3:].strip() if "//" not in line else line[3:].split("/")[0].strip()),
            "",
        ]
        move = PASS if text.upper() in ("PA", "PS") else text.lower()
        value = number(score)
        pv = info.pv if info.pv[:1] == (move,) else (move,)
        is_known = value is None or (info.score and info.score.value == value)
        context.report(replace(info, score=info.score if is_known else Score(value or 0.0), pv=pv))
        return move

    def _set_depth(self, depth: int) -> None:
        if depth != self._depth:
            self._depth = depth
            self.child.send(f"set depth {depth}")

    def _synchronise(self, wait: Wait) -> None:
        self._pings += 1
        self.child.send(f"ping {self._pings}")
        while (line := self.child.read_line(wait)) != f"pong {self._pings}":
            if line.startswith("set myname "):
                self.name = line.removeprefix("set myname ")


def _moves_in(text: str) -> tuple[Move, ...]:
    return tuple(PASS if word == "pa" else word for word in re.findall(r"[a-h][1-8]|pa", text.lower())[:64])


KIND = Kind(
    "nboard",
    "NBoard engine",
    "A Reversi engine such as Edax or NTest.",
    lambda spec, game, rules, engine_cache: EnginePlayer(NBoardEngine, spec, rules, engine_cache),
    PROGRAM_OPTIONS,
    complete_program,
    games=("reversi",),
    is_external=True,
)
