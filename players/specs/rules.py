"""The conditions under which players are started and judged."""

from dataclasses import dataclass

from engines.errors import InputError


@dataclass(frozen=True, slots=True)
class HouseRules:
    """The allowances of time and memory that hold for every bot and engine of an event."""

    time_margin: float = 0.05
    """Seconds by which an answer may be late, for the delays of pipes and of a busy machine."""
    move_ceiling: float = 30.0
    """Seconds after which a bot or engine without a clock, under a depth or node limit, loses on time."""
    startup_time: float = 20.0
    """Seconds in which a bot must import, or an engine finish its handshake."""
    memory: int = 1024
    """Megabytes for a bot or engine, with its children."""
    allow_proposed: bool = False
    """Whether a bot that overruns plays its last proposed move, instead of forfeiting."""
    sandbox: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.time_margin <= 3600:
            raise InputError(f"time-margin must be from 0 to 3600 seconds, not {self.time_margin}")
        for name, value in (
            ("move-ceiling", self.move_ceiling),
            ("startup-time", self.startup_time),
            ("memory", self.memory),
        ):
            if not 0 < value <= 1_000_000:
                raise InputError(f"{name} must be above 0 and at most 1,000,000, not {value}")
