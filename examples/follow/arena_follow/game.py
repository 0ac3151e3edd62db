"""The game: its names, how a position is read, what an evaluation may count, and the deals that events use."""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from types import MappingProxyType

from arena import Game, GameFiles, InvalidPosition, Position, Side, Term, Vocabulary, play_written_moves
from arena_follow.rules import CARDS, DECK, FREE_LEAD, FollowPosition, names_in, pack, plain_name, points_in

HAND_SIZE = 8
DEALS = 500
_FORM = "South's cards / North's cards / the last card or - / south or north, such as 1C 5H / 2D 5S / - / south"


def deal(number: int) -> FollowPosition:
    # Of the generator's methods, only random() is promised to give the same in every version of Python.
    rng = random.Random(number)
    deck = sorted(range(len(CARDS)), key=lambda card: rng.random())
    first, second = (sum(1 << card for card in deck[at : at + HAND_SIZE]) for at in (0, HAND_SIZE))
    return FollowPosition(pack(first, second, FREE_LEAD, Side.FIRST))


def _hands(position: FollowPosition) -> Iterator[tuple[int, int, None]]:
    """(index of the weight, amount from the mover's view, square)."""
    own, other = position.hand(position.turn), position.hand(position.turn.other)
    yield 0, other.bit_count() - own.bit_count(), None
    yield 1, points_in(other) - points_in(own), None


VOCABULARY = Vocabulary(
    terms=(Term("hands", "How much more the opponent holds than the mover.", ("cards", "points"), _hands),),
    phases=("game",),
    stage=lambda position: 0,
    stages_per_phase=1,
    squares=(),
    table_rows=(),
)


class FollowFiles(GameFiles):
    named_suites = MappingProxyType({"builtin": lambda: [deal(number) for number in range(1, DEALS + 1)]})


class Follow(Game):
    name = "follow"
    title = "Follow"
    side_names = MappingProxyType({Side.FIRST: "South", Side.SECOND: "North"})
    unit = "points"
    max_margin = points_in(DECK)
    decisive_lead = 4.0
    typical_plies = 18
    default_evaluation = greedy_evaluation = "hands"
    vocabulary = VOCABULARY
    weights_folder = Path(__file__).parent / "weights"

    def start(self, text: str | None = None) -> Position:
        """Four parts between slashes; or moves, from deal 1 or after the words "deal N"."""
        text = (text or "").strip().lower()
        if "/" in text:
            return self._read(text)
        numbered = re.match(r"deal\s+([0-9]{1,9})\b", text)
        start, moves = (deal(int(numbered[1])), text[numbered.end() :]) if numbered else (deal(1), text)
        return play_written_moves(start, moves.replace(",", " ").split())

    @property
    def files(self) -> GameFiles:
        return FollowFiles(self)

    def _read(self, text: str) -> Position:
        *groups, turn = (part.strip() for part in text.split("/"))
        sides = {name.lower(): side for side, name in self.side_names.items()}
        if len(groups) != 3 or turn not in sides:
            raise InvalidPosition(f"write a position as {_FORM}")
        first, second, last = map(_read_cards, groups)
        if twice := first & second | last & (first | second):
            raise InvalidPosition(f"{' '.join(names_in(twice))} cannot be in two places")
        if last.bit_count() > 1:
            raise InvalidPosition("only one card can be the last")
        if not first | second:
            raise InvalidPosition("both hands cannot be empty")
        return FollowPosition(pack(first, second, last.bit_length() - 1 if last else FREE_LEAD, sides[turn]))


def _read_cards(text: str) -> int:
    hand = 0
    for name in map(plain_name, re.findall(r"[^\s,-]+", text)):
        if name not in CARDS:
            raise InvalidPosition(f"{name[:20]!r} is no card: write a rank from 1 to 7 and C, D, H or S, such as 5H")
        if hand >> CARDS.index(name) & 1:
            raise InvalidPosition(f"{name} is there twice")
        hand |= 1 << CARDS.index(name)
    return hand


GAME = Follow()
