"""Killed processes and failing storage lose no game, double none, and leave no process."""

import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest

from arena import InputError
from arena.settings.event import Event
from arena.storage import database
from arena.storage.store import Store
from arena.tournament.entry import plan_event
from arena.tournament.export.formats import export_event
from arena.tournament.runner import Listener, Runner
from engines.errors import Failure
from tests.arena.cli.test_run import essence
from tests.support import (
    ARENA,
    arena,
    arena_process,
    assert_all_end,
    bot_doing,
    exported_games,
    players,
    slow,
    wait_until,
)

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
RUN = ["run", "--game", "reversi", "--depth", "1", "--seed", "3", "--jobs", "2", "--pairs", "4"]


@contextmanager
def running(*words):
    command = [*ARENA, *map(str, words)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def stored_games():
    with Store() as store:
        return sum(event.games for event in store.events() if event.name == "e")


def gated_bot(tmp_path):
    """From its third game on it hangs, with a child of its own, until the file `gate` exists."""
    log, gate = str(tmp_path / "log"), str(tmp_path / "gate")
    statement = (
        f"if position.move_number() == 6: open({log!r}, 'a').write('x')\n"
        f"    if os.path.getsize({log!r}) > 2 and not os.path.exists({gate!r}):\n"
        f"        subprocess.Popen(['sleep', '600']); open({log!r} + 'hung', 'w').close()\n"
        f"        while not os.path.exists({gate!r}): sum(range(10**5))"
    )
    return bot_doing(tmp_path, statement)


@cache
def uninterrupted_games():
    with TemporaryDirectory() as name:
        database = "--db", Path(name, "clean.db")
        arena(*RUN, *players(bot_doing(Path(name), "pass"), "random"), "--name", "clean", *database)
        return essence(exported_games("clean", Path(name), *database))


def assert_as_if_uninterrupted(tmp_path):
    assert essence(exported_games("e", tmp_path)) == uninterrupted_games()
    assert stored_games() == 8
    with Store() as store:
        export_event(store, store.event("e"), tmp_path / "e.ggf")
    assert (tmp_path / "e.ggf").read_text().count("GM[Othello]") == 8


@pytest.mark.parametrize("how", ["ctrl-c", slow("kill"), slow("kill with the workers")])
def test_an_interrupted_event_resumes(tmp_path, how):
    bot = gated_bot(tmp_path)
    with running(*RUN, *players(bot, "random"), "--name", "e") as process:
        wait_until(lambda: (tmp_path / "loghung").exists() and stored_games())
        assert "already running" in arena("resume", "e", status=1).stderr
        workers, family = (psutil.Process(process.pid).children(recursive) for recursive in (False, True))
        assert len(family) > len(workers) == 2
        for worker in workers if how == "kill with the workers" else ():
            worker.suspend()
        process.send_signal(signal.SIGINT if how == "ctrl-c" else signal.SIGKILL)
        errors = process.communicate()[1]
        for worker in workers if how == "kill with the workers" else ():
            worker.kill()
    assert_all_end(family)
    if how == "ctrl-c":
        assert (process.returncode, "arena resume e" in errors) == (1, True)
    (tmp_path / "gate").touch()
    arena("resume", "e")
    assert_as_if_uninterrupted(tmp_path)


def test_a_killed_worker_costs_no_player_a_game(tmp_path):
    bot = gated_bot(tmp_path)
    with running(*RUN, *players(bot, "random"), "--name", "e") as process:
        wait_until((tmp_path / "loghung").exists)
        family = psutil.Process(process.pid).children(recursive=True)
        for worker in psutil.Process(process.pid).children():
            worker.kill()
        (tmp_path / "gate").touch()
        assert "A worker died" in process.communicate()[1]
    assert process.returncode == 0
    assert_all_end(family)
    assert_as_if_uninterrupted(tmp_path)


@pytest.mark.slow
def test_a_game_that_always_kills_its_worker_is_left_and_the_rest_are_played(tmp_path):
    bot = bot_doing(tmp_path, "os.kill(os.getppid(), 9)")
    run = ["run", "--game", "reversi", "--depth", "1", *players(bot, "random", "greedy"), "--name", "e"]
    assert "died 5 times" in arena(*run, status=1).stderr
    assert [game["reason"] for game in exported_games("e", tmp_path)] == ["discs"] * 2


def test_a_full_disk_stops_the_event_and_keeps_its_games(tmp_path):
    import resource

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    run = ["run", "--game", "reversi", "--depth", "1", *players("random", "greedy"), "--pairs", "40", "--name", "e"]
    assert "disk is full" in arena_process(*run, status=1, preexec_fn=limit_files).stderr
    kept = exported_games("e", tmp_path)
    assert 0 < len(kept) < 80
    arena("resume", "e")
    games = exported_games("e", tmp_path)
    assert len(games) == 80
    assert all(game in games for game in kept)


def new_event(**settings):
    with Store(create=True) as store:
        plan_event(Event(name="e", game="reversi", players=("random", "greedy"), depth=1, **settings)).store(store)


def test_a_locked_database_stops_the_event_and_keeps_its_games(arena_home, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.1)
    new_event(pairs=3)
    with closing(sqlite3.connect(arena_home / "arena.db", isolation_level=None)) as other:

        class Locker(Listener):
            def game_stored(self, row, is_duplicate):
                other.execute("BEGIN IMMEDIATE")

        with pytest.raises(Failure, match="locked by another program"):
            Runner(None, "e", Locker()).run()
    assert stored_games() == 1
    assert Runner(None, "e").run().games == 6


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("PRAGMA user_version = 99", "newer Arena"),
        ("PRAGMA application_id = 1", "another program's"),
        (None, "damaged"),
    ],
)
def test_a_database_that_cannot_be_read_is_left_as_it_is(arena_home, statement, cause):
    new_event()
    path = arena_home / "arena.db"
    if statement:
        with closing(sqlite3.connect(path)) as connection:
            connection.execute(statement)
    else:
        path.write_bytes(path.read_bytes()[:200] + b"\xff" * 20_000)
    before = path.read_bytes()
    with pytest.raises(InputError, match=cause):
        new_event()
    assert cause in arena("list", status=2).stderr
    assert path.read_bytes() == before


def test_the_number_of_workers_changes_in_mid_run():
    new_event(pairs=40)
    counts = []

    class Steerer(Listener):
        def game_stored(self, row, is_duplicate):
            counts.append(len(psutil.Process().children()))
            if len(counts) == 2:
                runner.pool.set_size(3)

    runner = Runner(None, "e", Steerer(), jobs=1)
    assert runner.run().games == 80
    assert (counts[0], max(counts)) == (1, 3)
