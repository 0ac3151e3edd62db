"""The rules of Reversi."""

from __future__ import annotations

from engines.catalog import get_game
from engines.game import Game
from engines.position import PASS, Move, Outcome, Piece, Position, Side
from engines.reversi.bitboards import (
    C_SQUARES,
    CORNERS,
    SQUARE_INDEX,
    SQUARES,
    X_SQUARES,
    flipped_by,
    legal_squares,
    squares_of,
)

BLACK, WHITE = Side.FIRST, Side.SECOND
_LIKELY_ORDER = (CORNERS, ~(CORNERS | C_SQUARES | X_SQUARES), C_SQUARES, X_SQUARES)


class ReversiPosition(Position):
    """A Reversi position, as the bitboards of the mover and the opponent."""

    __slots__ = ("_legal", "_mover", "_opponent", "_turn")

    def __init__(
        self,
        mover: int,
        opponent: int,
        turn: Side,
        previous: ReversiPosition | None = None,
        last_move: Move | None = None,
    ) -> None:
        super().__init__(previous, last_move)
        self._mover = mover
        self._opponent = opponent
        self._turn = turn
        self._legal = legal_squares(mover, opponent)

    @property
    def game(self) -> Game:
        return get_game("reversi")

    @property
    def turn(self) -> Side:
        return self._turn

    @property
    def mover(self) -> int:
        """The bitboard of the side to move. Bit 0 is a1, bit 7 is h1 and bit 63 is h8."""
        return self._mover

    @property
    def opponent(self) -> int:
        return self._opponent

    @property
    def legal_squares(self) -> int:
        return self._legal

    def discs(self, side: Side) -> int:
        """The bitboard of one colour."""
        return self._mover if side is self._turn else self._opponent

    def legal_moves(self) -> tuple[Move, ...]:
        if self._legal:
            return tuple([SQUARES[square] for square in squares_of(self._legal)])
        return (PASS,) if self.must_pass() else ()

    def play(self, move: Move) -> ReversiPosition:
        square = SQUARE_INDEX.get(move) if isinstance(move, str) else None
        if square is not None and self._legal >> square & 1:
            flipped = flipped_by(self._mover, self._opponent, square)
            gained = self._mover | flipped | 1 << square
            return ReversiPosition(self._opponent ^ flipped, gained, self._turn.other, self, move)
        if move == PASS and self.must_pass():
            return ReversiPosition(self._opponent, self._mover, self._turn.other, self, move)
        raise self.illegal(move)

    def outcome(self) -> Outcome | None:
        if self._legal or self.must_pass():
            return None
        own, other = self._mover.bit_count(), self._opponent.bit_count()
        if own == other:
            return Outcome(None, "discs", 0)
        # The empty squares go to the winner.
        return Outcome(self._turn if own > other else self._turn.other, "discs", 64 - 2 * min(own, other))

    def key(self) -> tuple[int, int, bool]:
        return self._mover, self._opponent, self._turn is BLACK

    def pieces(self) -> dict[str, Piece]:
        return {SQUARES[square]: Piece(side, "disc") for side in Side for square in squares_of(self.discs(side))}

    def ordered_moves(self) -> tuple[Move, ...]:
        if not self._legal:
            return self.legal_moves()
        return tuple([SQUARES[square] for group in _LIKELY_ORDER for square in squares_of(self._legal & group)])

    def max_moves_left(self) -> int:
        return 64 - (self._mover | self._opponent).bit_count()

    def spoken_number(self) -> int:
        """From 1 to 60: each disc has a number, and a pass has none of its own."""
        return max(1, (self._mover | self._opponent).bit_count() - 3)

    def __str__(self) -> str:
        black, white = self.discs(BLACK), self.discs(WHITE)
        cells = "".join("X" if black >> square & 1 else "O" if white >> square & 1 else "-" for square in range(64))
        return f"{cells} {'X' if self._turn is BLACK else 'O'}"

    def must_pass(self) -> bool:
        return not self._legal and legal_squares(self._opponent, self._mover) != 0


START = ReversiPosition(0x0000000810000000, 0x0000001008000000, BLACK)
