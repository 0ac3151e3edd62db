"""A tree as a textbook exercise writes it, such as [[-2, 3], [-2, 1, -6]], made into a game that the searches play."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from string import ascii_uppercase

from arena.lab.trees.narration import Notation, with_minus
from arena.lab.trees.tree import Role
from engines.errors import InputError
from engines.game import Game
from engines.position import Move, Outcome, Position, Side
from engines.score import HUNDREDTHS, WON

MOST_LEAVES = 5000
MOST_LEVELS = 20
_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_SEPARATORS = frozenset(",;")
_TOKEN = re.compile(r"[\[\](){},;]|[^\[\](){},;\s]+")
_NUMBER = re.compile(r"[+-]?([0-9]{1,12}\.?[0-9]{0,12}|\.[0-9]{1,12})")
_MINUS_SIGNS = str.maketrans("−–—‐\ufeff\u200b", "----  ")
_EXAMPLE = "[[-2, 3], [-2, 1, -6]]"


@dataclass(eq=False)
class Branch:
    value: Decimal | None = None
    children: list[Branch] = field(default_factory=list)
    name: str = ""

    def levels(self) -> Iterator[list[Branch]]:
        level = [self]
        while level:
            yield level
            level = [child for branch in level for child in branch.children]


def parse_tree(text: str) -> Branch:
    """Any kind of bracket, with commas, semicolons or spaces. The outermost pair may be left out. Raises InputError."""
    top = Branch()
    open_branches, leaves = [(top, "", 0)], 0
    for token in _TOKEN.finditer(text.translate(_MINUS_SIGNS)):
        word, column, (branch, opener, _) = token[0], token.start() + 1, open_branches[-1]
        if word in _CLOSERS:
            branch.children.append(Branch())
            open_branches.append((branch.children[-1], word, column))
        elif word in _CLOSERS.values():
            if _CLOSERS.get(opener) != word:
                raise InputError(f"the {word} at character {column} closes {f'a {opener}' if opener else 'nothing'}")
            if not branch.children:
                raise InputError(f"the brackets that end at character {column} are empty: give the node a number")
            open_branches.pop()
        elif _NUMBER.fullmatch(word):
            branch.children.append(Branch(Decimal(word)))
            leaves += 1
        elif word not in _SEPARATORS:
            raise InputError(f"{word[:20]!r} at character {column} is not a number: write a tree as {_EXAMPLE}")
        if len(open_branches) > MOST_LEVELS + 1 or leaves > MOST_LEAVES:
            raise InputError(f"a typed tree may have up to {MOST_LEVELS} levels and {MOST_LEAVES:,} leaves")
    if len(open_branches) > 1:
        _, opener, column = open_branches[-1]
        raise InputError(f"the {opener} at character {column} is never closed")
    if not top.children:
        raise InputError(f"type a tree of numbers, such as {_EXAMPLE}")
    root = top.children[0] if len(top.children) == 1 and top.children[0].children else top
    inner = (branch for level in root.levels() for branch in level if branch.children)
    for branch, name in zip(inner, _names(), strict=False):
        branch.name = name
    return root


def _names() -> Iterator[str]:
    for length in itertools.count(1):
        yield from map("".join, itertools.product(ascii_uppercase, repeat=length))


class TypedGame(Game):
    """Each leaf ends the game. A margin is the rank of a leaf's size, so any decimals compare exactly."""

    name, title = "typed", "A typed tree"

    def __init__(self, root: Branch, *, root_maximises: bool) -> None:
        levels = list(root.levels())
        self.height = len(levels) - 1
        self.sizes = sorted({Decimal(0), *(abs(leaf.value) for level in levels for leaf in level if leaf.value)})
        self.ranks = {size: rank for rank, size in enumerate(self.sizes)}
        self.max_margin = len(self.sizes)
        self._start = TypedPosition(self, root, Side.FIRST if root_maximises else Side.SECOND)

    def start(self, text: str | None = None) -> TypedPosition:
        return self._start


class TypedPosition(Position):
    """FIRST maximises. A move is the number of a child."""

    __slots__ = ("_game", "_turn", "branch")

    def __init__(
        self, game: TypedGame, branch: Branch, turn: Side, previous: TypedPosition | None = None, move: Move = ""
    ) -> None:
        super().__init__(previous, move or None)
        self._game, self.branch, self._turn = game, branch, turn

    @property
    def game(self) -> TypedGame:
        return self._game

    @property
    def turn(self) -> Side:
        return self._turn

    def legal_moves(self) -> list[Move]:
        return [str(number) for number in range(len(self.branch.children))]

    def play(self, move: Move) -> TypedPosition:
        return TypedPosition(self._game, self.branch.children[int(move)], self._turn.other, self, move)

    def outcome(self) -> Outcome | None:
        value = self.branch.value
        if value is None:
            return None
        winner = Side.FIRST if value > 0 else Side.SECOND if value < 0 else None
        return Outcome(winner, "leaf", self._game.ranks[abs(value)])

    def key(self) -> Branch:
        return self.branch

    def __str__(self) -> str:
        return self.branch.name or _number(self.branch.value or Decimal(0))


class TypedNotation(Notation):
    is_given = True

    def __init__(self, game: TypedGame) -> None:
        super().__init__(game.start())
        self._sizes = game.sizes
        self.root_role = Role.MAX if self.root.turn is Side.FIRST else Role.MIN

    def label(self, position: Position, move: Move | None) -> str:
        after = position.play(move) if move else position
        return "" if after.outcome() else str(after)

    def value(self, value: int) -> str:
        size = self._sizes[max(0, abs(value) - WON) // HUNDREDTHS]
        return _number(-size if value < 0 else size)

    def leaf_note(self, position: Position, value: str) -> str:
        return f"The leaf is {value}."

    def given_value(self, position: Position) -> str:
        return str(position) if position.outcome() else ""


def _number(value: Decimal) -> str:
    return with_minus(f"{value.normalize():f}")
