"""Runs a stored event in the terminal, with progress, until it ends or Ctrl-C stops it."""

import shlex
import signal
import time
from contextlib import ExitStack
from pathlib import Path

from rich.progress import Progress

from arena.cli.output import errors, note, progress_bar
from arena.cli.standings_view import show_standings
from arena.match.worker import start_game_worker
from arena.settings.event import MAX_JOBS
from arena.tournament.cluster import Cluster
from arena.tournament.runner import Listener, Runner
from arena.tournament.standings import Standings
from engines.errors import Failure

_SECONDS_BETWEEN_LOG_LINES = 30


class TerminalListener(Listener):
    def __init__(self, bar: Progress) -> None:
        self._bar = bar
        self._task = bar.add_task("Trying the players", total=None)
        self._logged = time.monotonic()
        self._playing = False

    def preparing(self, player: str, share: float) -> None:
        if not self._playing:
            self._bar.update(self._task, description=f"Preparing {player}", total=1.0, completed=share)

    def left_out(self, player: str, problem: str) -> None:
        note(f"{player} cannot start, and is left out: {problem.splitlines()[0]}")

    def worker_lost(self, cause: str) -> None:
        note(f"A worker died ({cause}). Its game is played again.")

    def standings_changed(self, standings: Standings) -> None:
        text = f"{standings.games:,} of {standings.planned_games:,} games"
        if standings.match and standings.match.llr is not None:
            text += f", LLR {standings.match.llr:.2f}"
        elif standings.games:
            text += f", {standings.players[0].name} leads"
        if not self._playing:
            self._bar.reset(self._task, total=standings.planned_games, completed=standings.games)
            self._playing = True
        self._bar.update(self._task, description=text, total=standings.planned_games, completed=standings.games)
        if not errors.is_terminal and time.monotonic() > self._logged + _SECONDS_BETWEEN_LOG_LINES:
            self._logged = time.monotonic()
            note(text)


def run_event(database: Path | None, name: str, jobs: int | None, cluster: Cluster | None, *, as_json: bool) -> None:
    jobs = jobs or (min(cluster.slots, MAX_JOBS) if cluster else None)
    with ExitStack() as stack:
        listener = TerminalListener(stack.enter_context(progress_bar()))
        runner = Runner(database, name, listener, jobs, cluster.open_station if cluster else start_game_worker)
        for number in (signal.SIGINT, signal.SIGTERM):
            stack.callback(signal.signal, number, signal.signal(number, lambda *_: runner.stop()))
        standings = runner.run()
    show_standings(standings, as_json=as_json)
    if not standings.event.finished:
        command = shlex.join(["arena", "resume", name, *(["--db", str(database)] if database else [])])
        raise Failure(f"stopped after {standings.games:,} of {standings.planned_games:,} games. To go on: {command}")
