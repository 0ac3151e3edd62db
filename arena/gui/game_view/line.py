"""The positions and notation of a game on screen, kept in step with what is known of it."""

import time
from collections.abc import Sequence

from arena.match.live import LiveGame
from arena.match.record import MoveRecord
from engines.catalog import get_game
from engines.position import Move, Position, Side
from engines.records.annotated import AnnotatedGame
from engines.score import Score


class GameLine:
    def __init__(self, live: LiveGame) -> None:
        self.live = live
        self.game = get_game(live.game)
        self.positions: list[Position] = [self.game.start(live.start)]
        self.plies: list[MoveRecord] = []
        self._confirmed = 0
        self.catch_up()

    @property
    def position(self) -> Position:
        return self.positions[-1]

    @property
    def awaits_human(self) -> bool:
        position = self.position
        if self.live.record or position.turn not in self.live.humans:
            return False
        return not (position.outcome() or position.must_pass())

    def catch_up(self) -> None:
        for ply in self.live.plies[self._confirmed :]:
            if self._confirmed < len(self.plies):
                self.plies[self._confirmed] = ply
            else:
                self._append(ply)
            self._confirmed += 1
        if self.live.record and len(self.plies) > len(self.live.plies):  # the flag fell before the move arrived
            del self.plies[self._confirmed :], self.positions[self._confirmed + 1 :]

    def anticipate(self, move: Move) -> None:
        """Show a person's move at once, before the referee has confirmed it."""
        self._append(MoveRecord(move))

    def mover(self, ply: int) -> Side:
        return self.positions[ply].turn

    def score_after(self, plies: int) -> Score | None:
        """The latest score that either player gave, as the first side sees it."""
        search = self.live.search
        if plies == len(self.plies) and search and search[-1].score:
            return search[-1].score if self.position.turn is Side.FIRST else -search[-1].score
        for ply in range(plies - 1, max(-1, plies - 4), -1):
            if (info := self.plies[ply].info) and info.score:
                return info.score if self.mover(ply) is Side.FIRST else -info.score
        return None

    def clock(self, side: Side, plies: int) -> float | None:
        """The side's seconds after so many plies, running if those are all."""
        readings = (self.plies[ply].clock for ply in range(plies - 1, -1, -1) if self.mover(ply) is side)
        seconds = next((each for each in readings if each is not None), self.live.starting_clocks.get(side))
        if seconds is None or plies < len(self.plies):
            return seconds
        if (turn := self.live.turn) and turn[0] is side:
            return seconds - (time.monotonic() - turn[1])
        return seconds - last[1] if (last := self.live.last_turn) and last[0] is side else seconds

    def _append(self, ply: MoveRecord) -> None:
        self.positions.append(self.position.play(ply.move))
        self.plies.append(ply)


def annotated(live: LiveGame) -> AnnotatedGame:
    game = AnnotatedGame.of_moves(get_game(live.game).start(live.start), [ply.move for ply in live.plies])
    game.names, game.outcome = dict(live.names), live.record.outcome if live.record else None
    return game


def after_moves(position: Position, moves: Sequence[Move]) -> Position:
    for move in moves:
        position = position.play(move)
    return position
