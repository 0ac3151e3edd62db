"""The rules of Nine Men's Morris. A move is `d2`, `d2-d3`, or either with the stone that it takes: `d2-d3xa7`."""

from __future__ import annotations

import re

from engines.catalog import get_game
from engines.errors import IllegalMove
from engines.game import Game
from engines.morris.board import ADJACENT, ALL, FEWEST, POINTS, ROWS, STONES, closing_points, neighbours, points_of
from engines.position import Move, Outcome, Piece, Position, Side

WHITE, BLACK = Side.FIRST, Side.SECOND
_SLIDES = tuple(tuple(f"{origin}-{target}" for target in POINTS) for origin in POINTS)
_POINT = re.compile(r"[a-g][1-7]")
_WRITTEN_MOVE = re.compile(r"[a-g][1-7](\s*[-–x×:]?\s*[a-g][1-7]){0,2}")
_SOONEST_THIRD_OCCURRENCE = 8

_Effect = tuple[int, int]
"""The mover's stones after a move, and the bit of the stone that it takes."""


def parts_of(move: Move) -> tuple[str | None, str, str | None]:
    """Where the stone comes from, where it goes, and what it takes."""
    step, _, taken = move.partition("x")
    origin, _, target = step.rpartition("-")
    return origin or None, target, taken or None


def takeable(stones: int) -> int:
    """A stone in a mill can be taken only when all are in mills."""
    return stones & ~closing_points(stones) or stones


class MorrisPosition(Position):
    """A Morris position. `mover` and `opponent` are bitboards, laid out as `engines.morris.board` says."""

    __slots__ = ("_hands", "_key", "_mover", "_moves", "_opponent", "_outcome", "_quiet_plies", "_turn")

    def __init__(
        self,
        mover: int,
        opponent: int,
        hands: tuple[int, int],
        turn: Side,
        previous: MorrisPosition | None = None,
        last_move: Move | None = None,
        quiet_plies: int = 0,
    ) -> None:
        super().__init__(previous, last_move)
        self._mover = mover
        self._opponent = opponent
        self._hands = hands
        self._turn = turn
        self._quiet_plies = quiet_plies
        self._key = mover | opponent << 24 | hands[0] << 48 | hands[1] << 52 | (turn is BLACK) << 56
        self._moves: dict[Move, _Effect] | None = None
        self._outcome = self._judge()

    @property
    def game(self) -> Game:
        return get_game("morris")

    @property
    def turn(self) -> Side:
        return self._turn

    @property
    def mover(self) -> int:
        return self._mover

    @property
    def opponent(self) -> int:
        return self._opponent

    @property
    def hands(self) -> tuple[int, int]:
        """The stones that the mover and the opponent have yet to place."""
        return self._hands

    def stones(self, side: Side) -> int:
        return self._mover if side is self._turn else self._opponent

    def in_hand(self, side: Side) -> int:
        return self._hands[side is not self._turn]

    def legal_moves(self) -> tuple[Move, ...]:
        return tuple(self._legal())

    def play(self, move: Move) -> MorrisPosition:
        effect = self._legal().get(move) if isinstance(move, str) else None
        if effect is None:
            raise self.illegal(move)
        (stones, taken), (own_hand, other_hand) = effect, self._hands
        quiet_plies = 0 if taken or own_hand else self._quiet_plies + 1
        hands = other_hand, own_hand and own_hand - 1
        return MorrisPosition(self._opponent ^ taken, stones, hands, self._turn.other, self, move, quiet_plies)

    def outcome(self) -> Outcome | None:
        return self._outcome

    def key(self) -> int:
        return self._key

    def pieces(self) -> dict[str, Piece]:
        return {POINTS[point]: Piece(side, "stone") for side in Side for point in points_of(self.stones(side))}

    def __str__(self) -> str:
        white, black = self.stones(WHITE), self.stones(BLACK)
        rows = ("".join("W" if white >> at & 1 else "B" if black >> at & 1 else "." for at in row) for row in ROWS)
        return f"{'/'.join(rows)} {'w' if self._turn is WHITE else 'b'} {self.in_hand(WHITE)} {self.in_hand(BLACK)}"

    def parse_move(self, text: str) -> Move:
        """Forgiving of case, and of what stands between the points."""
        written = text.strip().lower().rstrip("!?")
        if _WRITTEN_MOVE.fullmatch(written):
            points = _POINT.findall(written)
            step_length = 1 if self._hands[0] else 2
            move = "x".join(["-".join(points[:step_length]), *points[step_length:]])
            if move in self._legal():
                return move
            if captures := [each for each in self._legal() if each.startswith(f"{move}x")]:
                raise IllegalMove(f"{text!r} closes a mill: add the stone that it takes, as in {captures[0]}")
        raise self.illegal(text)

    def must_pass(self) -> bool:
        return False

    def ordered_moves(self) -> list[Move]:
        """Captures, then moves that block a line, then those that leave two in a line."""
        if self._outcome:
            return []
        mover, threatened = self._mover, closing_points(self._opponent)
        empty, moves = ALL ^ (mover | self._opponent), self._legal()

        def rank(move: Move) -> tuple[int, int]:
            stones, taken = moves[move]
            if taken:
                return 0, self._threats_without(taken, stones)
            return 1 if stones & ~mover & threatened else 2, -(closing_points(stones) & empty & ~stones).bit_count()

        return sorted(moves, key=rank)

    def tactical_moves(self) -> list[Move]:
        """Each way to close a mill, with the one capture that leaves the fewest threats."""
        if not closing_points(self._mover) & ~(self._mover | self._opponent):
            return []
        best: dict[int, tuple[int, Move]] = {}
        for move, (stones, taken) in self._legal().items():
            if taken:
                choice = self._threats_without(taken, stones), move
                best[stones] = min(choice, best.get(stones, choice))
        return [move for _, move in sorted(best.values())]

    def history_matters(self) -> bool:
        return self._quiet_plies > 0

    def _threats_without(self, taken: int, own_stones: int) -> int:
        left = self._opponent ^ taken
        return (closing_points(left) & ~(left | own_stones)).bit_count()

    def _legal(self) -> dict[Move, _Effect]:
        if self._moves is None:
            self._moves = {} if self._outcome else self._generate()
        return self._moves

    def _generate(self) -> dict[Move, _Effect]:
        mover, empty = self._mover, ALL ^ (self._mover | self._opponent)
        lifts: list[tuple[int, int, tuple[str, ...]]]
        if self._hands[0]:
            lifts = [(mover, empty, POINTS)]
        else:
            flies = mover.bit_count() == FEWEST
            lifts = [
                (mover ^ 1 << at, empty if flies else empty & ADJACENT[at], _SLIDES[at]) for at in points_of(mover)
            ]
        moves: dict[Move, _Effect] = {}
        for staying, targets, names in lifts:
            closing = closing_points(staying) if targets and self._opponent else 0
            for target in points_of(targets):
                stones = staying | 1 << target
                if closing >> target & 1:
                    for taken in points_of(takeable(self._opponent)):
                        moves[f"{names[target]}x{POINTS[taken]}"] = stones, 1 << taken
                else:
                    moves[names[target]] = stones, 0
        return moves

    def _judge(self) -> Outcome | None:
        mover, in_hand = self._mover, self._hands[0]
        count = mover.bit_count() + in_hand
        if count < FEWEST:
            return Outcome(self._turn.other, "capture")
        if not in_hand and count > FEWEST and not neighbours(mover) & ~(mover | self._opponent):
            return Outcome(self._turn.other, "blockade")
        if self._quiet_plies >= _SOONEST_THIRD_OCCURRENCE and self._occurrences() >= 3:
            return Outcome(None, "repetition")
        return None

    def _occurrences(self) -> int:
        count, earlier = 1, self._previous
        for _ in range(self._quiet_plies):
            assert earlier
            count += earlier._key == self._key
            earlier = earlier._previous
        return count


START = MorrisPosition(0, 0, (STONES, STONES), WHITE)
