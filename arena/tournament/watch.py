"""What a running event has told so far, for a front that looks when it has time to."""

import time
from collections import deque

from arena.match.live import GameBegan, GameReport, LiveGame
from arena.storage.rows import GameRow
from arena.tournament.runner import Listener
from arena.tournament.standings import Standings


class Watch(Listener):
    """Written on the coordinator's thread, and safe to read from any other."""

    watches_games = True

    def __init__(self) -> None:
        self.boards: dict[int, LiveGame] = {}
        """The latest game of each worker. The dict is replaced, never changed."""
        self.stored: deque[tuple[GameRow, bool]] = deque()
        """Games, and whether each is a duplicate, until the reader takes them."""
        self.standings: Standings | None = None
        self.preparation: tuple[str, float] | None = None
        self._pace: deque[float] = deque([time.monotonic()], maxlen=200)

    def seconds_left(self) -> float | None:
        """At the pace of the latest games."""
        pace, standings = tuple(self._pace), self.standings
        if standings is None or len(pace) < 3:
            return None
        return (standings.planned_games - standings.games) * (pace[-1] - pace[0]) / (len(pace) - 1)

    def restart_pace(self) -> None:
        self._pace = deque([time.monotonic()], maxlen=200)

    def preparing(self, player: str, share: float) -> None:
        self.preparation = (player, share) if share < 1 else None

    def game_report(self, worker: int, report: GameReport) -> None:
        if isinstance(report, GameBegan):
            self.boards = {**self.boards, worker: report.game}
        elif worker in self.boards:
            self.boards[worker].hear(report)

    def worker_closed(self, worker: int) -> None:
        self.boards = {key: live for key, live in self.boards.items() if key != worker}

    def game_stored(self, row: GameRow, is_duplicate: bool) -> None:
        self.stored.append((row, is_duplicate))
        self._pace.append(time.monotonic())

    def standings_changed(self, standings: Standings) -> None:
        if self.standings is None:
            self.restart_pace()
        self.standings = standings
