"""The rules. Follow the last card's suit or rank, or else pass, and the opponent leads freely.

Whoever empties their hand scores the points left in the other's. A card is worth its rank.
"""

from __future__ import annotations

from arena import Game, Move, Outcome, Position, Side, get_game

RANKS, SUITS = "1234567", "CDHS"
CARDS = tuple(rank + suit for suit in SUITS for rank in RANKS)
"""A card is its index here, and a hand has a bit for each card."""
DECK = (1 << len(CARDS)) - 1
FREE_LEAD = len(CARDS)
"""It stands for the last card when there is none to follow."""

_FOLLOWERS = [sum(1 << card for card, name in enumerate(CARDS) if set(name) & set(last)) for last in CARDS] + [DECK]
_PICTURES = str.maketrans(SUITS, "♣♦♥♠")
_LETTERS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0f")


def pack(first: int, second: int, last: int, turn: Side) -> int:
    """The whole state in 62 bits: two hands of 28, the last card in 5, and the turn."""
    return first | second << 28 | last << 56 | (turn is Side.SECOND) << 61


def names_in(hand: int) -> list[str]:
    return [name for card, name in enumerate(CARDS) if hand >> card & 1]


def points_in(hand: int) -> int:
    return sum(int(name[0]) for name in names_in(hand))


def plain_name(text: str) -> str:
    """A card as it is stored, from how it was typed: 5h and 5♥ give 5H."""
    return text.strip().translate(_LETTERS).upper()


class FollowPosition(Position):
    __slots__ = ("_state",)

    def __init__(self, state: int, previous: FollowPosition | None = None, last_move: Move | None = None) -> None:
        super().__init__(previous, last_move)
        self._state = state

    def hand(self, side: Side) -> int:
        return self._state >> (28 if side is Side.SECOND else 0) & DECK

    @property
    def last_card(self) -> int:
        return self._state >> 56 & 31

    # What every game must write.

    @property
    def game(self) -> Game:
        return get_game("follow")

    @property
    def turn(self) -> Side:
        return Side.SECOND if self._state >> 61 else Side.FIRST

    def key(self) -> int:
        return self._state

    def legal_moves(self) -> list[Move]:
        if self.outcome():
            return []
        return names_in(self.hand(self.turn) & _FOLLOWERS[self.last_card]) or ["pass"]

    def play(self, move: Move) -> FollowPosition:
        if move not in self.legal_moves():
            raise self.illegal(move)
        card = FREE_LEAD if move == "pass" else CARDS.index(move)
        first, second = (self.hand(side) & ~(1 << card) for side in Side)
        return FollowPosition(pack(first, second, card, self.turn.other), self, move)

    def outcome(self) -> Outcome | None:
        for side in Side:
            if not self.hand(side):
                return Outcome(side, "points", points_in(self.hand(side.other)))
        return None

    def __str__(self) -> str:
        first, second = (" ".join(names_in(self.hand(side))) or "-" for side in Side)
        last = "-" if self.last_card == FREE_LEAD else CARDS[self.last_card]
        return f"{first} / {second} / {last} / {self.game.side_names[self.turn].lower()}"

    # What makes it pleasant, and quick to solve. All of it could be left out.

    def notation(self, move: Move) -> str:
        return move if move == "pass" else move.translate(_PICTURES)

    def parse_move(self, text: str) -> Move:
        return super().parse_move(plain_name(text) if plain_name(text) in CARDS else text)

    def diagram(self) -> str:
        last = "none" if self.last_card == FREE_LEAD else self.notation(CARDS[self.last_card])
        return "\n\n".join([self._hand_text(Side.SECOND), f"Last card: {last}", self._hand_text(Side.FIRST)])

    def ordered_moves(self) -> list[Move]:
        return sorted(self.legal_moves(), reverse=True)

    def max_moves_left(self) -> int:
        return (self.hand(Side.FIRST) | self.hand(Side.SECOND)).bit_count()

    def _hand_text(self, side: Side) -> str:
        cards = [self.notation(name) for name in names_in(self.hand(side))]
        rows = [" ".join(cards[first : first + 8]) for first in range(0, len(cards), 8)] or ["no cards"]
        turn = ", to play" if side is self.turn and not self.outcome() else ""
        return "\n".join([f"{self.game.side_names[side]}{turn}", *rows])
