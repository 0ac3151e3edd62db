"""What a player may spend on a move, and how people write it."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, replace

from engines.errors import InputError
from engines.search.backend import MAX_DEPTH

_SECONDS = r"(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?"
_TIME_CONTROL = re.compile(rf"(?:(\d+)/)?(?:(\d+):)?({_SECONDS})(?:\+({_SECONDS}))?")
MAX_SECONDS = 1_000_000
MAX_NODES = 10**18


class LimitReached(Exception):
    """Unwinds a search that has run out of time or nodes."""


@dataclass(frozen=True, slots=True)
class TimeControl:
    """The rule of a game clock."""

    base: float
    """Seconds for the game, or for each period."""
    increment: float = 0.0
    """Seconds added after each move."""
    moves: int | None = None
    """Moves in a period. When they have been played, `base` is added again."""

    def __post_init__(self) -> None:
        if not (0 < self.base <= MAX_SECONDS and 0 <= self.increment <= MAX_SECONDS) or self.moves == 0:
            raise InputError(f"the time control {self} needs a time and a number of moves above zero", key="tc")

    @classmethod
    def parse(cls, text: str) -> TimeControl:
        """`[MOVES/]SECONDS[+INCREMENT]`, where the seconds may be written `MINUTES:SECONDS`."""
        found = _TIME_CONTROL.fullmatch("".join(text.split()))
        if not found:
            raise InputError(f"cannot read the time control {text!r}: write seconds as 60, 10+0.1 or 40/60+1", key="tc")
        moves, minutes, seconds, increment = found.groups()
        return cls(60 * int(minutes or 0) + float(seconds), float(increment or 0), int(moves) if moves else None)

    def __str__(self) -> str:
        period = "" if self.moves is None else f"{self.moves}/"
        return f"{period}{self.base:.10g}+{self.increment:.10g}"


@dataclass(frozen=True, slots=True)
class Limits:
    """What a move may cost. Every limit that is set applies. With none, a search runs until it is stopped."""

    move_time: float | None = None
    """Seconds for each move."""
    tc: TimeControl | None = None
    depth: int | None = None
    """In plies."""
    nodes: int | None = None

    def __post_init__(self) -> None:
        if self.move_time is not None and not 0 < self.move_time <= MAX_SECONDS:
            raise InputError(
                f"move-time must be above 0 and at most {MAX_SECONDS:,} seconds, not {self.move_time}", key="move-time"
            )
        if self.depth is not None and not 1 <= self.depth <= MAX_DEPTH:
            raise InputError(f"depth must be from 1 to {MAX_DEPTH}, not {self.depth}", key="depth")
        if self.nodes is not None and not 1 <= self.nodes <= MAX_NODES:
            raise InputError(f"nodes must be from 1 to 10^18, not {self.nodes}", key="nodes")
        if self.move_time is not None and self.tc is not None:
            raise InputError("move-time and tc are two kinds of clock: give only one", key="move-time")

    @property
    def is_timed(self) -> bool:
        return self.move_time is not None or self.tc is not None

    def __bool__(self) -> bool:
        return self.is_timed or self.depth is not None or self.nodes is not None

    def overridden_by(self, own: Limits) -> Limits:
        """A player's own limits replace the event's, but the event's clock runs unless the player has one."""
        if not own:
            return self
        return own if own.is_timed else replace(own, move_time=self.move_time, tc=self.tc)

    def __str__(self) -> str:
        parts = (
            self.move_time and f"{self.move_time:g} s a move",
            self.tc and f"{self.tc} s",
            self.depth and f"depth {self.depth}",
            self.nodes and f"{self.nodes:,} nodes",
        )
        return ", ".join(part for part in parts if part) or "no limit"


@dataclass(frozen=True, slots=True)
class ClockReading:
    """One side's clock, at the start of a move."""

    remaining: float
    """Seconds."""
    moves_to_go: int | None = None
    """Moves left in this period, the next one included."""


def move_budget(limits: Limits, clock: ClockReading | None, expected_moves: int) -> float:
    """The seconds that one move should take at most, with about `expected_moves` still to play."""
    if limits.tc is None or clock is None:
        return math.inf if limits.move_time is None else limits.move_time
    moves = min(clock.moves_to_go or expected_moves, expected_moves)
    # A search often stops well short of its budget, so the budget is more than an even share.
    share = 1.3 * clock.remaining / (moves + 1) + limits.tc.increment
    return max(0.0, min(share, 0.6 * clock.remaining))
