"""Kills the coordinator, workers and players of one chess event at random, resumes it, and audits the database.

python benchmarks/stress_kills.py [--kills 100] [--seed 1] [--jobs 2]

Every place in the schedule must have one game, which python-chess can replay. It must equal the game of an undisturbed
run, or break off with a forfeit of a player that was killed just then. No process may be left. A fault gives exit
status 1. The outside engine is Stockfish, or `arena serve` where that is missing.
"""

import argparse
import itertools
import math
import os
import random
import shlex
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import chess
import psutil
from stress.descendants import Descendants

from arena.match.record import GameRecord
from arena.storage.store import Store
from players.specs.commands import find_program
from players.specs.words import join_spec

ARENA = [sys.executable, "-P", "-m", "arena"]
BOTS = ("ada", "bob")
NAMES = (*BOTS, "engine", "greedy", "random")
_BOT = "import time\ndef choose(position, context):\n    {}\n    return context.rng.choice(position.legal_moves())\n"
_HARD_KILL = getattr(signal, "SIGKILL", signal.SIGTERM)
_MAX_MOVES = 30
_STUCK_SECONDS = 120
_PREPARATION_SECONDS = 10
"""A game's clock starts when both players are ready, and one of them may have been killed before that."""

Place = tuple[int, str, str]
"""The pair's number, White and Black."""


class Kill(NamedTuple):
    victim: str
    """Coordinator, worker, or a player's name."""
    time: float


class Event:
    """One event in a database of its own, and the command that is playing it."""

    def __init__(self, folder: Path, name: str, flags: list[str], jobs: int) -> None:
        self.database, self.errors = folder / f"{name}.db", folder / f"{name}.txt"
        self._flags, self._common = flags, ["--db", str(self.database), "--jobs", str(jobs)]
        self._environment = os.environ | dict.fromkeys(("ARENA_HOME", "TMPDIR"), str(folder))
        self.starts = 0
        self.start()

    def start(self) -> None:
        words = ["resume", "stress"] if self.count("events") else ["run", "--name", "stress", *self._flags]
        self.starts += 1
        with self.errors.open("a") as errors:
            self.coordinator = psutil.Popen(
                [*ARENA, *words, *self._common], stdout=subprocess.DEVNULL, stderr=errors, env=self._environment
            )

    def count(self, rows: str) -> int:
        address = f"{self.database.as_uri()}?mode=ro"
        with suppress(sqlite3.OperationalError), closing(sqlite3.connect(address, uri=True)) as connection:
            return connection.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]
        return 0

    def wait_for(self, condition: Callable[[], object]) -> object:
        """Returns nothing if the event ends first."""
        deadline = time.monotonic() + _STUCK_SECONDS
        while not (result := condition()):
            if (status := self.coordinator.poll()) == 0:
                return None
            if status is not None and "to try again" in self.errors.read_text()[-300:]:
                self.start()  # one game's worker was killed too often
            elif status is not None or time.monotonic() > deadline:
                raise RuntimeError(f"the event is stuck, with status {status}:\n{self.errors.read_text()[-2000:]}")
            time.sleep(0.01)
        return result

    def finish(self) -> None:
        games = 0
        while self.wait_for(lambda games=games: self.count("games") > games):
            games = self.count("games")

    def victims(self, role: str) -> list[tuple[str, psutil.Process]]:
        """Descendants of the coordinator only."""
        if role == "coordinator":
            return [(role, self.coordinator)]
        with suppress(psutil.Error):
            workers = [each for each in self.coordinator.children() if "arena.workers" in " ".join(each.cmdline())]
            if role == "worker":
                return [(role, each) for each in workers]
            return [(name, each) for worker in workers for each in worker.children() if (name := _player_in(each))]
        return []

    def games(self) -> list[tuple[Place, GameRecord]]:
        with closing(sqlite3.connect(self.database)) as connection:
            names = dict(connection.execute("SELECT seat, name FROM entrants"))
            rows = connection.execute("SELECT id, pair, first_seat, second_seat FROM games").fetchall()
        with Store(self.database) as store:
            return [((pair, names[first], names[second]), store.games.record(id_)) for id_, pair, first, second in rows]


def _player_in(process: psutil.Process) -> str | None:
    command = " ".join(process.cmdline())
    if not command or "arena.workers" in command:  # it is dead, or not yet itself
        return None
    if "bots.host" not in command:
        return "engine"
    return next((name for name in BOTS if Path(process.cwd(), f"{name}.py").exists()), None)


def flags_for(folder: Path, pairs: int, seed: int) -> list[str]:
    for name, statement in zip(BOTS, ("print('thinking')", "time.sleep(0.002)"), strict=True):
        (folder / f"{name}.py").write_text(_BOT.format(statement))
    served = [*ARENA, "serve", "--game", "chess", "--protocol", "uci", "--player", "greedy"]
    engine = join_spec("uci", {"cmd": find_program("stockfish") or shlex.join(served), "name": "engine"})
    specs = [*(str(folder / f"{name}.py") for name in BOTS), engine, "greedy name=greedy", "random name=random"]
    settings = f"--game chess --depth 1 --max-moves {_MAX_MOVES} --pairs {pairs} --seed {seed}"
    return [*settings.split(), *(word for spec in specs for word in ("--player", spec))]


def kill_at_random(event: Event, count: int, games: int, rng: random.Random, descendants: Descendants) -> list[Kill]:
    """The kills are spread over the first two thirds of the event. Some follow at once, and so hit start-ups."""
    roles = list(itertools.islice(itertools.cycle(("coordinator", "worker", "player")), count))
    rng.shuffle(roles)
    kills: list[Kill] = []
    while len(kills) < count:
        role, due = roles[len(kills)], 2 / 3 * games * len(kills) / count
        if rng.random() < 0.7:
            event.wait_for(lambda due=due: event.count("games") >= due)
        time.sleep(rng.uniform(0, 0.3) if event.count("games") < due + 2 else 0)
        if not (victims := event.wait_for(lambda role=role: event.victims(role))) or event.coordinator.poll() == 0:
            break
        name, process = rng.choice(victims)
        descendants.alive()
        with suppress(psutil.NoSuchProcess):
            now = time.time()
            process.send_signal(signal.SIGTERM if rng.random() < 0.3 and role != "player" else _HARD_KILL)
            kills.append(Kill(name, now))
        if role == "coordinator":
            event.coordinator.wait(_STUCK_SECONDS)
            event.start()
    return kills


def audit_schedule(games: list[tuple[Place, GameRecord]], pairs: int) -> Iterator[str]:
    wanted = Counter((pair, *names) for pair in range(pairs) for names in itertools.permutations(NAMES, 2))
    stored = Counter(place for place, _ in games)
    yield from (f"{place} is lost" for place in wanted - stored)
    yield from (f"{place} is doubled" for place in stored - wanted)


def audit_game(place: Place, record: GameRecord, undisturbed: GameRecord, kills: list[Kill]) -> Iterator[str]:
    """A kill accounts for one forfeit at most, and is then taken from `kills`."""
    board = chess.Board(record.start)
    try:
        for move in record.moves:
            board.push_uci(move)
    except ValueError as error:
        yield f"{place} cannot be replayed: {error}"
    if (record.first, record.second) != place[1:]:
        yield f"{place} holds a game of {record.first} and {record.second}"
    if record.incident is None:
        if (record.start, record.moves, record.outcome) != (undisturbed.start, undisturbed.moves, undisturbed.outcome):
            yield f"{place} differs from the undisturbed game"
        return
    loser, span = record.name_of(record.incident.side), (record.started, record.started + record.seconds)
    causes = [each for each in kills if each.victim == loser and span[0] - _PREPARATION_SECONDS <= each.time <= span[1]]
    if not causes or record.outcome.reason != "crash" or record.outcome.winner is not record.incident.side.other:
        yield f"{place} is forfeited by {loser}, who was not killed: {record.incident.message}"
    else:
        kills.remove(causes[0])
    if record.moves != undisturbed.moves[: len(record.moves)]:
        yield f"{place} differs from the undisturbed game before its forfeit"


def audit(event: Event, undisturbed: Event, pairs: int, kills: list[Kill]) -> Iterator[str]:
    games, originals, unspent = event.games(), dict(undisturbed.games()), list(kills)
    yield from audit_schedule(games, pairs)
    for place, record in sorted(games, key=lambda game: game[1].started + game[1].seconds):
        yield from audit_game(place, record, originals[place], unspent)
    for rows, wanted in {"listings": 1, "records": 1, "efforts": 2}.items():
        if event.count(rows) != wanted * len(games):
            yield f"there are {event.count(rows)} {rows} for {len(games)} games"
    if not (
        event.count("events WHERE finished") and event.count("pragma_integrity_check WHERE integrity_check = 'ok'")
    ):
        yield "the event is not marked as finished, or its database is damaged"
    if "Traceback" in (errors := event.errors.read_text()):
        yield errors[errors.index("Traceback") :][:2000]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    pairs, descendants = math.ceil(options.kills / 9), Descendants()
    planned = pairs * len(NAMES) * (len(NAMES) - 1)
    with tempfile.TemporaryDirectory(prefix="kills-") as name:
        folder = Path(name).resolve()
        flags = flags_for(folder, pairs, options.seed)
        try:
            event = Event(folder, "killed", flags, options.jobs)
            kills = kill_at_random(event, options.kills, planned, random.Random(options.seed), descendants)
            event.finish()
            undisturbed = Event(folder, "undisturbed", flags, options.jobs)
            undisturbed.finish()
        finally:
            left = descendants.end_leftovers()
        faults = [*audit(event, undisturbed, pairs, kills), *(f"a process is left: {command}" for command in left)]
        forfeits = sum(record.incident is not None for _, record in event.games())
        victims = ", ".join(f"{name} {count}" for name, count in Counter(kill.victim for kill in kills).most_common())
        print(f"{len(kills)} kills ({victims}), and {event.starts - 1} resumes")
        print(
            f"{event.count('games')} of {planned} games stored, {forfeits} of them forfeits; {len(left)} processes left"
        )
    if len(kills) < options.kills:
        faults.append("the event ended before the last kill")
    print(*faults, f"Faults: {len(faults)}", sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
