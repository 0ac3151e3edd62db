"""Pairs of games between players that change from one pair to the next. They are not stored."""

import queue
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from typing import NamedTuple

from arena.match.messages import GameEnded, PlayGame, Report, TriedOut, TryOut
from arena.match.record import GameRecord, MoveRecord
from arena.match.setup import GameSetup
from arena.match.worker import start_game_worker
from arena.settings.event import core_count
from arena.storage.rows import Opening, Pairing
from arena.tournament.pool import Pool, Station, Task
from arena.tournament.runner import MAX_FAILURES
from arena.tuning.runs.games import fault_in
from arena.tuning.runs.run import Run, Session
from arena.workers.wire import Preparing, WorkerLost
from engines.errors import Failure, InputError
from engines.position import Side
from players.specs.spec import PlayerSpec


class Pair(NamedTuple):
    number: int
    opening: Opening
    players: tuple[PlayerSpec, PlayerSpec]


class PairPlayer:
    """`on_result` hears a pair's number, and its first player's wins less its losses."""

    def __init__(self, run: Run, session: Session, on_result: Callable[[int, int], object]) -> None:
        self._run, self._session, self._on_result = run, session, on_result
        self._inbox: queue.SimpleQueue[tuple[Station, Report]] = queue.SimpleQueue()
        size = session.jobs or run.games.jobs or core_count()
        self._pool = Pool(start_game_worker, lambda *heard: self._inbox.put(heard), lambda number: None, size)
        self._first_legs: dict[int, int] = {}

    def play(self, usual: PlayerSpec, pairs: Iterator[Pair]) -> None:
        """`usual` is tried out first. A pair is drawn only when a worker is free for it. Raises Stopped."""
        game, settings = self._run.game, self._run.games
        with closing(self._pool):
            trial = TryOut(next(self._pool.tickets), game.name, str(game.start()), usual, settings.rules)
            self._work_through(iter([[Task(trial, (0,))]]))
            self._work_through(map(self._games_of, pairs))

    def _games_of(self, pair: Pair) -> list[Task]:
        settings, tasks = self._run.games, []
        for seats in ((0, 1), (1, 0)):
            setup = GameSetup(
                game=settings.game,
                first=pair.players[seats[0]],
                second=pair.players[seats[1]],
                limits=settings.limits,
                start=pair.opening.start,
                played=tuple(MoveRecord(move, "opening") for move in pair.opening.moves),
                seed=f"{settings.seed}/{pair.number}/{seats[0]}",
                rules=settings.rules,
                adjudication=settings.adjudication,
            )
            tasks.append(Task(PlayGame(next(self._pool.tickets), setup), seats, Pairing(0, 0, 1, pair.number)))
        return tasks

    def _work_through(self, source: Iterator[list[Task]]) -> None:
        while True:
            self._session.check()
            while self._pool.has_room() and (tasks := next(source, None)):
                self._pool.assign(tasks)
            if not self._pool.busy():
                return
            with suppress(queue.Empty):
                self._receive(*self._inbox.get(timeout=0.1))

    def _receive(self, station: Station, report: Report) -> None:
        task = self._pool.current(station)
        match report:
            case WorkerLost():
                self._play_again(self._pool.lose(station), report.cause)
            case Preparing():
                self._session.preparing(self._run, report.share)
            case TriedOut():
                self._pool.finish_current(station)
                if report.problem:
                    raise InputError(f"{self._run.start.name} cannot play: {report.problem.splitlines()[0]}")
            case GameEnded() if task:
                self._pool.finish_current(station)
                self._count(task, report.record)

    def _play_again(self, tasks: list[Task], cause: str) -> None:
        if tasks:
            tasks[0].failures += 1
            if tasks[0].failures == MAX_FAILURES:
                raise Failure(f"a worker died {MAX_FAILURES} times in one game ({cause}). Resume to try again")
            self._pool.assign(tasks)

    def _count(self, task: Task, record: GameRecord) -> None:
        assert task.pairing
        if fault := fault_in(record, self._run.games):
            raise fault
        number, winner = task.pairing.pair, record.outcome.winner
        lead = 0 if winner is None else 1 if task.seats[winner is Side.SECOND] == 0 else -1
        if number in self._first_legs:
            self._on_result(number, self._first_legs.pop(number) + lead)
        else:
            self._first_legs[number] = lead
