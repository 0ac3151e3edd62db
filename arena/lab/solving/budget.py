"""What a proof may spend."""

import time
from dataclasses import dataclass

from engines.search.backend import StopFlag
from players.search.limits import Limits

DEFAULT_SECONDS = 60.0
SHORTEST_TURN = 0.002


@dataclass
class Budget:
    """What is left to spend. Everything that is solved under it shares it."""

    limits: Limits
    stop: StopFlag

    def __post_init__(self) -> None:
        self.began, self.nodes = time.perf_counter(), 0

    @property
    def seconds_spent(self) -> float:
        return time.perf_counter() - self.began

    @property
    def seconds_left(self) -> float:
        return (self.limits.move_time or DEFAULT_SECONDS) - self.seconds_spent

    @property
    def nodes_left(self) -> int | None:
        return None if self.limits.nodes is None else max(0, self.limits.nodes - self.nodes)

    @property
    def nodes_text(self) -> str:
        return f"the budget of {self.limits.nodes:,} nodes ran out"

    def why_spent(self) -> str:
        if self.stop.is_set():
            return "it was stopped"
        if self.nodes_left == 0:
            return self.nodes_text
        if self.seconds_left < SHORTEST_TURN:
            return f"the budget of {self.limits.move_time or DEFAULT_SECONDS:g} s ran out"
        return ""
