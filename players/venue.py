"""The conditions under which players are started and judged."""

from contextlib import ExitStack
from dataclasses import dataclass

from engines.errors import InputError


@dataclass(frozen=True, slots=True)
class HouseRules:
    time_margin: float = 0.05
    """Seconds by which an answer may be late, for the delays of pipes and of a busy machine."""

    def __post_init__(self) -> None:
        if not 0 <= self.time_margin <= 3600:
            raise InputError(f"time-margin must be from 0 to 3600 seconds, not {self.time_margin}")


class Venue(ExitStack):
    """What outlasts a game in one worker, such as an engine's process. Closing it ends all of that."""
