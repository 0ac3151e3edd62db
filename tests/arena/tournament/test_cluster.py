"""A real Dask scheduler and two workers, all on loopback."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest

from tests.arena.cli.test_interruptions import RUN, assert_as_if_uninterrupted, gated_bot, running
from tests.support import arena_process, assert_all_end, bot_doing, players, wait_until

pytest.importorskip("distributed", reason="the extra `cluster` is not installed")


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as stack:

        def start(*words):
            command = [sys.executable, "-m", "dask", *words, "--host", "127.0.0.1", "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", tmp_path / "scheduler.json"]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=tmp_path))
            stack.callback(process.kill)
            return psutil.Process(process.pid)

        scheduler = start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path) for _ in range(2)]
        file = tmp_path / "scheduler.json"
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        yield json.loads(file.read_text())["address"], workers, scheduler


def test_a_cluster_plays_the_same_games(tmp_path, cluster):
    arena_process(*RUN, *players(bot_doing(tmp_path, "pass"), "random"), "--name", "e", "--cluster", cluster[0])
    assert_as_if_uninterrupted(tmp_path)


@pytest.mark.slow
def test_an_event_survives_a_killed_worker_of_the_cluster(tmp_path, cluster):
    address, workers, _ = cluster
    bot = gated_bot(tmp_path)
    with running(*RUN, *players(bot, "random"), "--name", "e", "--cluster", address) as process:
        wait_until((tmp_path / "loghung").exists)
        bot.unlink()  # its source travels with each game
        victim = next(each for each in workers if "sleep" in [child.name() for child in each.children(recursive=True)])
        family = victim.children(recursive=True)
        victim.kill()
        (tmp_path / "gate").touch()
        errors = process.communicate()[1]
        assert process.returncode == 0, errors
    assert_all_end(family)
    assert_as_if_uninterrupted(tmp_path)


@pytest.mark.slow
def test_a_lost_scheduler_stops_the_event(tmp_path, cluster):
    address, _, scheduler = cluster
    with running(*RUN, *players(gated_bot(tmp_path), "random"), "--name", "e", "--cluster", address) as process:
        wait_until((tmp_path / "loghung").exists)
        scheduler.kill()
        said = process.communicate()[1].splitlines()
    assert (process.returncode, ["no longer answers" in line for line in said[1:]]) == (1, [True])
    (tmp_path / "gate").touch()
    arena_process("resume", "e")
    assert_as_if_uninterrupted(tmp_path)


def test_an_address_that_cannot_be_used_gets_one_line():
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"tls://127.0.0.1:{server.getsockname()[1]}"
        errors = arena_process(*RUN, *players("random", "greedy"), "--cluster", address, status=2).stderr
    assert "TLS configuration" in errors
    assert len(errors.splitlines()) == 1
