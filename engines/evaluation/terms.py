"""Terms, which measure a position, and the vocabulary of them that a game offers to its evaluations."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from engines.game_info import GameInfo
from engines.position import Position

NO_EVALUATION = "none"
"""The evaluation that has no terms, for a game that brings no other. Only finished games count."""

Feature = tuple[int, int, int | None]
"""(slot among the term's weights, amount from the mover's view, index of the square or None)."""


@dataclass(frozen=True)
class Term:
    """One thing that is measured in a position, such as mobility, with the names of the weights that price it."""

    name: str
    description: str
    weights: tuple[str, ...]
    measure: Callable[[Any], Iterable[Feature]]
    by_square: bool = False
    """Whether each weight is a table. Its slots are then `weight index * squares + square index`."""
    amounts_per_unit: int = 1
    """A term that measures fractions counts them in these parts. A weight is the price of a whole unit."""
    summarise: Callable[[Any], Iterable[Feature]] | None = None
    """A quicker `measure`, with the same total for each slot, whose squares mean nothing."""
    is_compiled: bool = False
    """Whether it is a user's, and a compiled backend can call it."""


@dataclass(frozen=True, eq=False)
class TrainedTables:
    """A binary file of trained values, which a weights file names."""

    name: str
    data: bytes = field(repr=False)
    content: Any = field(repr=False)
    """As the game has parsed it."""
    terms: tuple[Term, ...]
    """Those that read it."""


@dataclass(frozen=True)
class Bitboards:
    """What a user's term may take in place of the position, on an 8×8 board. The game's kernel passes the same."""

    names: tuple[str, ...]
    read: Callable[[Any], tuple[int, ...]]
    text: Callable[[Sequence[int]], str]
    """A position that has these bitboards."""
    is_flipped: Callable[[Any], bool] | None = None
    """Where the sides play in opposite directions: whether `read` has turned the board, so that the mover's is up."""


class KernelLink(Protocol):
    """What one thread of a kernel needs to call a user's terms. Keep it alive while the kernel runs."""

    function_address: int
    block_address: int
    """Its first word is not 0 once a term has failed. The kernel must then stop."""

    def check(self) -> None:
        """Raises TermError if a term has failed, since the search's result then means nothing."""


class UserCode(Protocol):
    """A user's file of terms, as an evaluation sees it. `own_terms.code.OwnCode` describes each member."""

    name: str
    source: str
    path: Path | None
    file: str
    terms: tuple[Term, ...]

    def try_here(self, names: Iterable[str]) -> None: ...

    def measure_ahead(self, positions: Iterable[Position] = ()) -> None: ...

    def link(self, names: Sequence[str], weights: Sequence[int], divisor: int, kernel_divisor: int) -> KernelLink: ...


@dataclass(frozen=True)
class Vocabulary:
    """The terms, phases and squares from which a game's evaluations are made."""

    terms: tuple[Term, ...]
    phases: tuple[str, ...]
    stage: Callable[[Any], int]
    """How far a position is through the game, from 0 to `last_stage`."""
    stages_per_phase: int
    """Each phase's weights hold fully at one stage. They are this far apart, and blend linearly in between."""
    squares: tuple[str, ...]
    table_rows: tuple[tuple[int, ...], ...]
    """Square indices as a weights file lays a table out."""
    tables: TrainedTables | None = None
    """What some of the terms read. A game's own vocabulary has none: see `Game.vocabulary_with`."""
    bitboards: Bitboards | None = None
    code: UserCode | None = None
    """A user's file, from which some of the terms come."""

    @property
    def last_stage(self) -> int:
        return self.stages_per_phase * (len(self.phases) - 1)

    def shares(self, stage: int) -> list[int]:
        """Each phase's share at `stage`, out of `stages_per_phase`."""
        span = self.stages_per_phase
        return [max(0, span - abs(stage - phase * span)) for phase in range(len(self.phases))]


class EvaluatedGame(GameInfo, Protocol):
    """What evaluations need of a game. `Game` describes each member."""

    @property
    def vocabulary(self) -> Vocabulary: ...

    @property
    def weights_folder(self) -> Path: ...

    @property
    def original_evaluation(self) -> str: ...

    def vocabulary_with(self, name: str, data: bytes) -> Vocabulary | None: ...
