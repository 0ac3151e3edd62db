"""The coordinator: it hands an event's games to workers, and is the only one that stores their results."""

import queue
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from arena.match.messages import Command, GameEnded, PlayGame, Report, TriedOut
from arena.match.record import GameRecord
from arena.match.worker import start_game_worker
from arena.settings.event import check_jobs, core_count
from arena.storage.effort import EffortTotals
from arena.storage.rows import GameRow
from arena.storage.store import Store
from arena.tournament.jobs import JobMaker
from arena.tournament.pool import OpenStation, Pool, Station, Task
from arena.tournament.schedules.round_robin import SprtMatch
from arena.tournament.standings import Standings, standings_of
from arena.tournament.state import EventState
from arena.wording import plural
from arena.workers.wire import Preparing, WorkerLost
from engines.errors import Failure, InputError
from players.external.sandbox import check_sandbox

MAX_FAILURES = 5
"""How often a worker may die under one game before the game is left for a later resume."""
_MAX_ABANDONED = 10
"""So many mean that the machinery is broken for every game."""
_STANDINGS_INTERVAL = 0.25
_STANDINGS_SHARE = 0.03
"""Of the coordinator's time, at most. Rating a large field takes longer than a quick game."""


class NobodyCanPlay(InputError):
    """Too few of the entrants can start."""


class Listener:
    """Hears of a running event, on the coordinator's thread."""

    watches_games = False

    def preparing(self, player: str, share: float) -> None: ...

    def left_out(self, player: str, problem: str) -> None: ...

    def worker_lost(self, cause: str) -> None: ...

    def game_report(self, station: int, order: PlayGame, report: Report) -> None:
        """With `watches_games`. `station` is the same for games that follow one another on a worker."""

    def station_closed(self, station: int) -> None: ...

    def game_stored(self, row: GameRow, is_duplicate: bool) -> None: ...

    def standings_changed(self, standings: Standings) -> None:
        """A few times a second at most."""


class Runner:
    """Plays what an event lacks. `run` blocks, and the other methods may be called from any thread."""

    def __init__(
        self,
        database: Path | str | None,
        name: str,
        listener: Listener | None = None,
        jobs: int | None = None,
        open_station: OpenStation = start_game_worker,
    ) -> None:
        check_jobs(jobs)
        self._database = database
        self._name = name
        self._listener = listener or Listener()
        self._inbox: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._pool = Pool(open_station, self._post_report, self._listener.station_closed, jobs or 0)
        self._stopping = False
        self._waiting: deque[list[Task]] = deque()
        """Work that was made, and could not be handed out or has come back."""
        self._abandoned: list[str] = []
        self._standings_due: float | None = None
        self._standings_pause = _STANDINGS_INTERVAL

    def stop(self) -> None:
        """Abandon the games in progress. A resume plays them again."""
        self._stopping = True
        self._inbox.put(lambda: None)

    def set_paused(self, paused: bool) -> None:
        self._inbox.put(partial(self._pool.set_paused, paused))

    def set_jobs(self, jobs: int) -> None:
        """A worker that is too many finishes its pair of games first."""
        check_jobs(jobs)
        self._inbox.put(partial(self._resize, jobs))

    def forward(self, command: Command) -> None:
        """Pass a person's move or resignation to its game."""
        self._inbox.put(partial(self._pool.forward, command))

    def run(self) -> Standings:
        """Returns when the event is finished or stopped. Raises InputError or Failure."""
        with Store(self._database) as self._store, self._store.lock(self._store.event(self._name)):
            self._load()
            if self._state.event.settings.sandbox and not self._state.event.finished:
                check_sandbox()
            self._pool.size = self._pool.size or self._state.event.settings.jobs or core_count()
            with closing(self._pool):
                self._try_out_entrants()
                self._play_stages()
            return self._conclude()

    def _load(self) -> None:
        self._state = EventState(self._store, self._store.event(self._name))
        self._efforts = self._store.games.efforts(self._state.event)
        self._jobs = JobMaker(self._store, self._state, self._pool.tickets, watched=self._listener.watches_games)

    def _try_out_entrants(self) -> None:
        untried = [entrant for entrant in self._state.entrants.values() if not entrant.tried]
        if untried:
            self._work_through(map(self._jobs.try_out, untried))
            self._load()
        planned = self._state.schedule.planned_games()
        self._store.set_progress(self._state.event, planned, finished=self._state.event.finished)
        if planned == 0 and not self._stopping:
            out = [entrant for entrant in self._state.entrants.values() if entrant.problem]
            causes = "; ".join(f"{each.name}: {(each.problem or '').splitlines()[0]}" for each in out[:3])
            raise NobodyCanPlay(f"no game can be played, since too few players can start ({causes})")

    def _play_stages(self) -> None:
        self._publish_standings()
        for stage in self._state.schedule.stages():
            if self._stopping or self._abandoned or self._state.schedule.is_decided():
                return
            self._work_through(filter(None, map(self._jobs.games, stage)))

    def _conclude(self) -> Standings:
        schedule, event = self._state.schedule, self._state.event
        if schedule.is_decided() and isinstance(schedule, SprtMatch):
            self._store.games.supersede_pairs_from(event, schedule.counted_pairs)
        if schedule.is_decided() or not (self._stopping or self._abandoned):
            games = 2 * schedule.counted_pairs if isinstance(schedule, SprtMatch) else self._state.results.games
            self._store.set_progress(event, games, finished=True)
        elif self._abandoned:
            raise Failure(
                f"{plural(len(self._abandoned), 'job')} could not be done, because the worker died {MAX_FAILURES} "
                f"times ({self._abandoned[-1]}). The other games are stored: resume {event.name!r} to try again"
            )
        del self._state, self._jobs, schedule  # so that a large event is not in memory twice
        self._name = next(each.name for each in self._store.events() if each.id == event.id)
        self._load()
        return standings_of(self._state, self._efforts)

    def _work_through(self, source: Iterator[list[Task]]) -> None:
        self._source = source
        while not self._stopping and not self._state.schedule.is_decided():
            self._hand_out()
            if not self._pool.busy():
                return
            if self._standings_due is not None and self._standings_due <= time.monotonic():
                self._publish_standings()
            # A bounded wait also lets Ctrl-C through on Windows.
            wait = 0.5 if self._standings_due is None else max(0.0, self._standings_due - time.monotonic())
            try:
                action = self._inbox.get(timeout=wait)
            except queue.Empty:
                continue
            action()

    def _hand_out(self) -> None:
        while self._pool.has_room() and (tasks := self._next_tasks()):
            self._pool.assign(tasks)

    def _next_tasks(self) -> list[Task] | None:
        def can_begin(tasks: list[Task]) -> bool:
            return not (tasks[0].has_human and self._pool.has_human())  # there is one seat at the board

        if tasks := next(filter(can_begin, self._waiting), None):
            self._waiting.remove(tasks)
            return tasks
        for tasks in self._source:
            if can_begin(tasks):
                return tasks
            self._waiting.append(tasks)
            if len(self._waiting) > 1000:
                break
        return None

    def _resize(self, jobs: int) -> None:
        self._pool.size = jobs
        self._pool.trim()

    def _post_report(self, station: Station, report: Report) -> None:
        self._inbox.put(partial(self._receive, station, report))

    def _receive(self, station: Station, report: Report) -> None:
        task = self._pool.current(station)
        if task and isinstance(task.order, PlayGame) and self._listener.watches_games:
            self._listener.game_report(self._pool.number_of(station), task.order, report)
        match report:
            case WorkerLost():
                self._take_back(self._pool.lose(station), report.cause)
            case Preparing():
                self._listener.preparing(report.player, report.share)
            case TriedOut() if task:
                self._pool.finish_current(station)
                self._note_try_out(task, report.problem)
            case GameEnded() if task:
                self._pool.finish_current(station)
                self._hand_out()  # before storing, so that the worker does not wait for the disk
                self._keep(task, report.record)

    def _take_back(self, tasks: list[Task], cause: str) -> None:
        if not tasks:
            return
        self._listener.worker_lost(cause)
        tasks[0].failures += 1
        if tasks[0].failures < MAX_FAILURES:
            self._waiting.appendleft(tasks)
        elif tasks[0].pairing is None and any(entrant.tried for entrant in self._store.entrants(self._state.event)):
            self._note_try_out(tasks[0], f"starting it ends the worker process ({cause})")  # others have started
        else:
            self._abandoned.append(cause)
            self._stopping |= len(self._abandoned) >= _MAX_ABANDONED

    def _note_try_out(self, task: Task, problem: str | None) -> None:
        entrant = self._state.entrants[task.seats[0]]
        self._store.set_tried(entrant, problem)
        if problem:
            self._listener.left_out(entrant.name, problem)

    def _keep(self, task: Task, record: GameRecord) -> None:
        row, efforts = self._jobs.summarise(task, record)
        row = self._store.games.add_game(self._state.event, row, record, efforts)
        self._state.results.add(row)
        for entrant, effort in efforts.items():
            self._efforts[entrant] = self._efforts.get(entrant, EffortTotals()).plus(effort)
        self._listener.game_stored(row, row.id in self._state.results.duplicates)
        if self._standings_due is None:
            self._standings_due = time.monotonic() + self._standings_pause

    def _publish_standings(self) -> None:
        began = time.thread_time()
        self._listener.standings_changed(standings_of(self._state, self._efforts))
        self._standings_pause = min(5.0, max(_STANDINGS_INTERVAL, (time.thread_time() - began) / _STANDINGS_SHARE))
        self._standings_due = None
