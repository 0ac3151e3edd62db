"""An event's settings. The flags of `arena run`, an event file, the window's form and the database all hold these."""

import os
from dataclasses import fields
from typing import Literal, TypeVar

import msgspec
import psutil

from arena.match.adjudication import Adjudication
from arena.match.referee import DEFAULT_LIMITS
from arena.statistics.sprt import Model, Sprt
from engines.errors import InputError
from players.search.limits import Limits, TimeControl
from players.specs.rules import HouseRules

Format = Literal["round-robin", "gauntlet", "swiss", "knockout"]

MAX_JOBS = 256
DEFAULT_SPRT_PAIRS = 10_000
_RULES, _ADJUDICATION = HouseRules(), Adjudication()
_Group = TypeVar("_Group", HouseRules, Adjudication)


class Event(msgspec.Struct, frozen=True, kw_only=True, rename="kebab"):
    name: str | None = None
    game: str
    players: tuple[str, ...] = ()
    references: tuple[str, ...] = ()
    """The players whom everyone meets in a gauntlet. Without any, that is the first player."""
    format: Format = "round-robin"
    pairs: int | None = None
    """Colour-swapped game pairs for each pairing. In an SPRT, the cap."""
    rounds: int | None = None
    """Of a Swiss event."""
    openings: str = "builtin"
    seed: int | None = None
    jobs: int | None = None

    move_time: float | None = None
    tc: str | None = None
    depth: int | None = None
    nodes: int | None = None

    sprt: tuple[float, float] | None = None
    alpha: float = 0.05
    beta: float = 0.05
    sprt_model: Model = "normalized"
    anchor: str | None = None
    """A player whose rating is fixed at `anchor_elo`. Without one, the ratings average zero."""
    anchor_elo: float = 0.0

    time_margin: float = _RULES.time_margin
    move_ceiling: float = _RULES.move_ceiling
    startup_time: float = _RULES.startup_time
    memory: int = _RULES.memory
    allow_proposed: bool = _RULES.allow_proposed
    sandbox: bool = _RULES.sandbox

    resign_score: float | None = None
    resign_moves: int = _ADJUDICATION.resign_moves
    draw_score: float | None = None
    draw_moves: int = _ADJUDICATION.draw_moves
    draw_after: int = _ADJUDICATION.draw_after
    max_moves: int | None = None
    syzygy: str | None = None

    @property
    def limits(self) -> Limits:
        tc = None if self.tc is None else TimeControl.parse(self.tc)
        return Limits(self.move_time, tc, self.depth, self.nodes) or DEFAULT_LIMITS

    @property
    def rules(self) -> HouseRules:
        return self._group(HouseRules)

    @property
    def adjudication(self) -> Adjudication:
        return self._group(Adjudication)

    @property
    def test(self) -> Sprt | None:
        return Sprt(*self.sprt, self.alpha, self.beta, self.sprt_model) if self.sprt else None

    @property
    def pair_count(self) -> int:
        return self.pairs or (DEFAULT_SPRT_PAIRS if self.sprt else 1)

    def check(self) -> None:
        """Raises InputError for settings that cannot be, whoever plays."""
        _ = self.limits, self.rules, self.adjudication, self.test
        for name, value in (("pairs", self.pairs), ("rounds", self.rounds)):
            if value is not None and not 1 <= value <= 10**9:
                raise InputError(f"{name} must be from 1 to 1,000,000,000, not {value}")
        check_jobs(self.jobs)
        if self.seed is not None and not abs(self.seed) < 2**63:
            raise InputError(f"seed must fit in 64 bits, and {self.seed} does not")
        if not abs(self.anchor_elo) < 1e6:
            raise InputError(f"anchor-elo must be a rating, not {self.anchor_elo}")
        if self.rounds is not None and self.format != "swiss":
            raise InputError("rounds belongs to the swiss format: use pairs to play more games")
        if self.references and self.format != "gauntlet":
            raise InputError("reference players belong to the gauntlet format")
        if self.sprt and self.format not in ("round-robin", "gauntlet"):
            raise InputError(f"an SPRT is a match of two players, and cannot have the {self.format} format")

    def _group(self, group: type[_Group]) -> _Group:
        return group(**{field.name: getattr(self, field.name) for field in fields(group)})


def check_jobs(jobs: int | None) -> None:
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"jobs must be from 1 to {MAX_JOBS}, not {jobs}")


def core_count() -> int:
    """The games that this machine can play at once without the players sharing a core."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(usable, psutil.cpu_count(logical=False) or usable)
