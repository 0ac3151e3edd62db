"""Only a player's own fault costs it a game. Anything else has the game played again, or stops the event."""

import subprocess
import sys
import time

import psutil
import pytest

from arena import Limits, Side, TimeControl
from arena.match.control import HumanMove
from arena.match.live import GameEnded, Moved, TurnBegan
from arena.match.setup import GameSetup
from arena.match.tasks import PlayGame
from arena.workers.task import Stop
from engines.catalog import get_game
from players.specs.parsing import parse_spec
from tests.arena.cli.test_interruptions import running
from tests.arena.workers.test_tasks import packets, worker  # noqa: F401
from tests.players.external.test_engines import real, scripted
from tests.support import (
    ARENA,
    FIRST_MOVE,
    arena,
    bot_doing,
    exported_games,
    players,
    program,
    slow,
    wait_until,
    write,
)

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and scripts")
RUN = ["run", "--game", "chess", "--openings", "none", "--max-moves", "1", "--jobs", "1", "--name", "e"]


def pause(pid, seconds):
    family = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
    for process in family:
        process.suspend()
    time.sleep(seconds)
    for process in family:
        process.resume()


def reasons(folder):
    return [game["reason"] for game in exported_games("e", folder)]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["bot", "engine", "built-in"])
def test_a_pause_of_the_machine_has_the_game_played_again(tmp_path, kind):
    thinker = {
        "bot": lambda: bot_doing(tmp_path, "time.sleep(context.time_left())", "bob"),
        "engine": lambda: real("stockfish"),
        "built-in": lambda: "minmax eval=material",
    }[kind]()
    opener = bot_doing(tmp_path, f"open({str(tmp_path / 'moved')!r}, 'w')")
    with running(*RUN, *players(opener, thinker), "--move-time", 1.2, "--time-margin", 0.7) as process:
        wait_until((tmp_path / "moved").exists)
        time.sleep(0.1)
        pause(process.pid, 2)
        assert "played again, since the machine was paused" in process.communicate()[1]
    assert (process.returncode, reasons(tmp_path)) == (0, ["move-limit"] * 2)


@pytest.mark.slow
def test_a_pause_does_not_leave_out_a_bot_that_is_starting(tmp_path):
    mark = str(tmp_path / "starting")
    waits = f"import os, time\nif not os.path.exists({mark!r}): open({mark!r}, 'w'); time.sleep(60)\n"
    bot = write(tmp_path / "ada.py", waits + FIRST_MOVE)
    with running(*RUN, *players(bot, "random"), "--depth", 1, "--startup-time", 3) as process:
        wait_until((tmp_path / "starting").exists)
        pause(process.pid, 0.7)
        process.communicate()
    assert reasons(tmp_path) == ["move-limit"] * 2


@pytest.mark.slow
def test_a_game_with_a_person_goes_on_after_a_pause(worker, packets):  # noqa: F811
    game = get_game("reversi")
    seats = parse_spec("human", game), parse_spec("random", game)
    ticket = worker.start(PlayGame(GameSetup("reversi", *seats, Limits(tc=TimeControl(2)), str(game.start())), True))

    def next_report():
        return next(each for _, each, _ in iter(packets.get, None) if isinstance(each, TurnBegan | Moved | GameEnded))

    assert next_report() == TurnBegan(Side.FIRST)
    time.sleep(0.2)
    pause(worker.pid, 2.2)
    assert next_report() == TurnBegan(Side.FIRST)
    worker.send(ticket, HumanMove(Side.FIRST, "d3"))
    assert next_report().ply.clock > 0
    worker.send(ticket, Stop())
    assert any(is_last for *_, is_last in iter(packets.get, None))


@pytest.mark.parametrize(
    "statement",
    [
        slow("os.kill(os.getpid(), signal.SIGSTOP)"),
        slow("[os.fork() or os.setsid() or sum(range(10**18)) for _ in range(40)]; time.sleep(60)"),
        slow("[(os.kill(os.getppid(), each), time.sleep(0.7)) for each in (signal.SIGSTOP, signal.SIGCONT)]"),
    ],
    ids=["stops itself", "takes every core", "stops its worker"],
)
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who has delayed a process")
def test_a_bot_that_causes_the_delay_loses_at_once(tmp_path, statement):
    bot = bot_doing(tmp_path, f"import signal; {statement}")
    assert "again" not in arena(*RUN, *players(bot, "random"), "--move-time", 0.2).stderr
    assert reasons(tmp_path) == ["timeout"] * 2


@pytest.mark.parametrize("change", [slow("deleted"), slow("rebuilt"), slow("wrapped one deleted")])
def test_an_engine_that_is_changed_in_mid_event_stops_it(tmp_path, change):
    inner, engine, done = (tmp_path / name for name in ("inner", "engine", "done"))
    scripts = {inner: scripted("uci", "calm").partition("=")[2].strip("'"), engine: inner}

    def install():
        for path, command in scripts.items():
            write(path, f"#!/bin/sh\nexec {command}\n").chmod(0o755)

    action = {
        "deleted": f"os.remove({str(engine)!r})",
        "rebuilt": f"open({str(engine)!r}, 'a').write('# new')",
        "wrapped one deleted": f"os.remove({str(inner)!r})",
    }[change]
    bot = bot_doing(tmp_path, f"os.path.exists({str(done)!r}) or (open({str(done)!r}, 'w'), {action})")
    install()
    field = players(bot, "random", f"uci cmd={engine}")
    said = arena(*RUN, *field, "--format", "gauntlet", "--depth", 1, status=1).stderr.splitlines()
    assert "engine" in said[-1]
    assert "resume 'e'" in said[-1]
    assert len(said) <= 3
    assert reasons(tmp_path) == ["move-limit"] * 2
    install()
    arena("resume", "e")
    assert reasons(tmp_path) == ["move-limit"] * 4


@pytest.mark.slow
@pytest.mark.parametrize(
    ("book", "statement", "status"),
    [
        (3, "pass", 1),
        (0, "open('table', 'wb').write(bytes(3 * 2**20))", 1),
        (0, "open('table', 'wb').write(bytes(100 * 2**20))", 0),
    ],
    ids=["no room for its files", "no room for what it writes", "it fills the disk itself"],
)
def test_a_full_temporary_disk_stops_the_event(tmp_path, book, statement, status):
    write(tmp_path / "ada" / "book.txt", "e" * book * 2**20)
    bot_doing(tmp_path / "ada", statement, "bot")
    (small := tmp_path / "small").mkdir()
    size = (2 if status else 80) * 2**20
    on_a_small_disk = [program("bwrap"), "--dev-bind", "/", "/", "--size", size, "--tmpfs", small]
    if subprocess.run([*map(str, on_a_small_disk), "true"], capture_output=True).returncode:
        pytest.skip("bubblewrap does not work here")
    words = [*on_a_small_disk, "--setenv", "TMPDIR", small, *ARENA, *RUN, *players(tmp_path / "ada", "random")]
    done = subprocess.run([*map(str, words), "--depth", "1"], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    if status:
        assert [str(small) in line and "TMPDIR" in line for line in done.stderr.splitlines()[1:]] == [True]
        arena("resume", "e")
    assert reasons(tmp_path) == ["move-limit" if status else "crash"] * 2


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_log_that_cannot_be_written_stops_the_event():
    said = arena(*RUN, *players(scripted("uci", "calm", log="/dev/full"), "random"), "--depth", 1, status=1).stderr
    assert "cannot write the log /dev/full" in said.splitlines()[-1]
