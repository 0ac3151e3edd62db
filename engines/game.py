"""The interface that every game offers to players, the referee and the window."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple, Self

from assets import ASSETS
from engines.errors import IllegalMove, InputError, InvalidPosition

if TYPE_CHECKING:
    from pathlib import Path

    from engines.evaluation import Evaluation, Vocabulary
    from engines.files import GameFiles
    from engines.judging import ReviewScale
    from engines.measuring import BulkMeasurer
    from engines.parameters import SearchParameter
    from engines.retrograde.endgame import Endgame
    from engines.search import Backend, Progress, RootGuide, SearchOptions
    from engines.training import Trainer

Move = str
PASS: Move = "pass"
NO_EVALUATION = "none"
"""The evaluation that has no terms, for a game that brings no other. Only finished games count."""


class Side(StrEnum):
    """FIRST begins the game from its usual start: Black in Reversi, White in chess."""

    FIRST = "first"
    SECOND = "second"

    @property
    def other(self) -> Side:
        return Side.SECOND if self is Side.FIRST else Side.FIRST


class Piece(NamedTuple):
    side: Side
    kind: str


@dataclass(frozen=True, slots=True)
class Outcome:
    winner: Side | None
    reason: str
    margin: int | None = None
    """The winner's lead, in games that are scored by points."""


class Position(ABC):
    """An immutable moment of a game. `str(position)` is text that `Game.start` reads."""

    __slots__ = ("_last_move", "_previous")

    def __init__(self, previous: Self | None, last_move: Move | None) -> None:
        self._previous = previous
        self._last_move = last_move

    @property
    @abstractmethod
    def game(self) -> Game: ...

    @property
    @abstractmethod
    def turn(self) -> Side: ...

    @property
    def previous(self) -> Self | None:
        return self._previous

    @property
    def last_move(self) -> Move | None:
        return self._last_move

    @abstractmethod
    def legal_moves(self) -> Sequence[Move]:
        """In a stable order, and empty only when the game is over."""

    @abstractmethod
    def play(self, move: Move) -> Self:
        """The position after `move`. Raises IllegalMove."""

    @abstractmethod
    def outcome(self) -> Outcome | None:
        """How the rules have ended the game, or None while it goes on."""

    @abstractmethod
    def key(self) -> Hashable:
        """Equal for positions that count as the same, however they were reached."""

    def pieces(self) -> Mapping[str, Piece]:
        """By square name. A game without a board has none."""
        return {}

    @abstractmethod
    def __str__(self) -> str: ...

    def __repr__(self) -> str:
        return f"<{self.game.name} {self}>"

    def history(self) -> list[Self]:
        """Every position of the game so far, ending with this one."""
        line = [self]
        while (earlier := line[-1].previous) is not None:
            line.append(earlier)
        return line[::-1]

    def recipe(self) -> tuple[str, tuple[Move, ...]]:
        """Start text and moves: the form in which a position, with its history, is sent and stored."""
        start, *later = self.history()
        return str(start), tuple(position.last_move for position in later if position.last_move)

    # What people read and type.

    def diagram(self) -> str:
        """Lines of text that show the position, for a game that has no painter."""
        return str(self)

    def notation(self, move: Move) -> str:
        """A legal move as people write it in this game."""
        return move

    def parse_move(self, text: str) -> Move:
        """The legal move that a person means by `text`. Raises IllegalMove."""
        for move in self.legal_moves():
            if move.lower() == text.strip().lower():
                return move
        raise self.illegal(text)

    def line_notation(self, moves: Iterable[Move]) -> list[str]:
        """The notation of a variation, as far as it is legal."""
        position, words = self, []
        for move in moves:
            if move not in position.legal_moves():
                break
            words.append(position.notation(move))
            position = position.play(move)
        return words

    def move_number(self) -> int:
        """The next move's number, where a move of each side shares one, as in PGN."""
        line = self.history()
        return (len(line) - 1 + (line[0].turn is Side.SECOND)) // 2 + 1

    def spoken_number(self) -> int:
        """The number by which the game's own players know the next move."""
        return self.move_number()

    def illegal(self, move: object) -> IllegalMove:
        legal = self.legal_moves()
        why = f"the legal moves are {' '.join(legal)}" if legal else "the game is over"
        return IllegalMove(f"{move!r} is not a legal move: {why}")

    # What a game may tell the referee and the searches. The defaults suit any game.

    def must_pass(self) -> bool:
        """Whether the only legal move is to pass, which the referee then plays."""
        return tuple(self.legal_moves()) == (PASS,)

    def can_win(self, side: Side) -> bool:
        """Whether `side` wins, rather than draws, when its opponent runs out of time."""
        return True

    def ordered_moves(self) -> Sequence[Move]:
        """The legal moves, the most promising first."""
        return self.legal_moves()

    def tactical_moves(self) -> Sequence[Move]:
        """The moves that a quiescence search follows past its horizon, the most promising first."""
        return ()

    def in_check(self) -> bool:
        """Whether the mover faces a threat that makes a static evaluation meaningless."""
        return False

    def history_matters(self) -> bool:
        """Whether the way here can change what follows, so that equal keys may differ in value.

        It may only bring a draw nearer, as repetition does. Whatever else the past decides belongs in `key`.
        """
        return False

    def max_moves_left(self) -> int | None:
        """A bound on the moves still to come, passes left out. A search this deep is exact."""
        return None


class Problem(NamedTuple):
    """A position from a file of problems."""

    position: Position
    line_number: int
    scores: Mapping[Move, float]
    """What the file says that some of the moves are worth to the mover, in the game's unit."""


class Game(ABC):
    name: str
    title: str
    aliases: tuple[str, ...] = ()
    side_names: Mapping[Side, str] = MappingProxyType({Side.FIRST: "First", Side.SECOND: "Second"})
    unit: str = "points"
    """What scores count, in the plural."""
    max_margin: int | None = None
    """The largest possible lead, in a game that is scored by points."""
    decisive_lead: float = 1.0
    """The score, in `unit`, at which about three games in four are won. It scales bars and graphs."""
    typical_plies: int = 40
    default_evaluation: str = NO_EVALUATION
    greedy_evaluation: str = NO_EVALUATION
    """The plainest measure of gain."""
    search_parameters: tuple[SearchParameter, ...] = ()
    """What can be tuned in its compiled backend."""

    @abstractmethod
    def start(self, text: str | None = None) -> Position:
        """The usual start, or the position that `text` gives as a diagram or as moves. Raises InvalidPosition."""

    @property
    def vocabulary(self) -> Vocabulary:
        """The terms and phases from which this game's evaluations are made."""
        from engines.evaluation import Vocabulary

        return Vocabulary((), ("game",), lambda position: 0, 1, (), ())

    @property
    def weights_folder(self) -> Path:
        """Each `.toml` file in it is a built-in evaluation."""
        return ASSETS / "weights" / self.name

    @property
    def files(self) -> GameFiles:
        from engines.files import GameFiles

        return GameFiles(self)

    @property
    def review_scale(self) -> ReviewScale:
        from engines.judging import ReviewScale

        return ReviewScale(self)

    def vocabulary_with(self, name: str, data: bytes) -> Vocabulary:
        """The vocabulary, and the further terms that read the trained tables in `data`. Raises InputError."""
        raise InputError(f"{self.title} has no use for the tables {name}")

    def points_text(self, winner: Side | None, margin: int) -> str:
        """The result of a game that is scored by points, as its players write it."""
        return "0" if winner is None else f"{margin if winner is Side.FIRST else -margin:+}"

    def replay(self, start: str | None, moves: Iterable[Move]) -> Position:
        """The inverse of `Position.recipe`."""
        position = self.start(start)
        for move in moves:
            position = position.play(move)
        return position

    def perft(self, position: Position, depth: int) -> int:
        """The leaves of the game tree at `depth`. A pass takes a ply, and a finished game is one leaf."""
        if depth == 0:
            return 1
        return sum(self.perft(position.play(move), depth - 1) for move in position.legal_moves()) or 1

    def load_kernels(self, progress: Progress | None = None) -> None:  # noqa: B027
        """Compile this game's kernels, or load them from the cache, so that nothing later waits for them."""

    def can_compile(self, evaluation: Evaluation) -> bool:
        """Whether `compiled_backend` can search with this evaluation. It loads no kernel."""
        return False

    def compiled_backend(self, evaluation: Evaluation, options: SearchOptions) -> Backend:
        raise NotImplementedError(f"{self.title} has no compiled backend")

    def bulk_measurer(self, progress: Progress | None = None) -> BulkMeasurer:
        """What measures positions for a fit. `progress` follows its compilation."""
        from engines.measuring import BulkMeasurer

        return BulkMeasurer()

    def open_guide(self, kind: str, path: str) -> RootGuide:
        """Open a "book" or a folder of "syzygy" tables. Raises InputError."""
        raise InputError(f"{self.title} has no use for {kind}={path}")

    def endgames(self) -> Sequence[Endgame]:
        """Those for which `arena tables` can build tables, each after the ones that it needs."""
        return ()

    def read_problems(self, path: Path) -> list[Problem]:
        """The positions of a file in this game's usual format for problems. Raises InputError."""
        raise InputError(f"{self.title} has no format for files of problems: give one position with --position")

    def trainer(self, folder: Path, progress: Progress | None = None) -> Trainer:
        """What trains this game's tables by self-play. `progress` follows the compilation. Raises InputError."""
        raise InputError(f"{self.title} has no tables to train; `arena tune fit` fits its weights")

    def __repr__(self) -> str:
        return f"<game {self.name}>"


def play_written_moves(position: Position, words: Iterable[str]) -> Position:
    """Play moves as people write them, with forced passes written or left out. Raises InvalidPosition."""
    for number, word in enumerate(words, 1):
        if word != PASS and position.must_pass():
            position = position.play(PASS)
        try:
            position = position.play(position.parse_move(word))
        except IllegalMove as error:
            raise InvalidPosition(f"move {number} of the list: {error}") from None
    return position
