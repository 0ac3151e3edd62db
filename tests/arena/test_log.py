"""The log, and what a command says of an unexpected error."""

import importlib
import logging
import queue
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from arena.log import SharedFile
from arena.workers.worker import Worker
from tests.support import arena_process, write

BROKEN_LIST = """
import os, sys, threading
from arena.cli.main import main
from arena.storage.store import Store

def in_a_thread():
    thread = threading.Thread(target=lambda: 1 / 0)
    thread.start()
    thread.join()

def events(store):
    {fault}
    return []

Store.events = events
sys.exit(main())
"""


def list_with(fault):
    command = [sys.executable, "-c", BROKEN_LIST.format(fault=fault), "list"]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("fault", ["1 / 0", "in_a_thread(); in_a_thread()"])
def test_an_unexpected_error_is_one_line_with_its_traceback_in_the_log(arena_home, fault):
    done, log = list_with(fault), arena_home / "arena.log"
    said = f"arena: unexpected error: ZeroDivisionError: division by zero. Details are in {log}\n"
    assert (done.returncode, done.stderr.partition("No events yet")[0]) == (1, said)
    assert re.search(r"Arena \d.*\['list'\]\n.*\nTraceback", log.read_text())


def test_a_hard_crash_leaves_its_stack_in_the_log(arena_home):
    assert list_with("os.abort()").returncode
    assert re.search(r"(?i:fatal)(?s:.*) in events\n", (arena_home / "arena.log").read_text())


CRASHING = """import ctypes
from arena.workers.task import Task
class Crash(Task):
    def run(self, context):
        ctypes.string_at(1)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="ctypes turns the fault into an exception")
def test_a_workers_crash_is_logged_with_its_stack(tmp_path, monkeypatch, caplog):
    write(tmp_path / "crashing.py", CRASHING)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)
    caplog.set_level(logging.INFO)
    reports = queue.SimpleQueue()
    worker = Worker(reports.put)
    worker.start(importlib.import_module("crashing").Crash())
    assert "Segmentation fault" in str(reports.get().value)
    worker.join()
    assert 'crashing.py", line 5' in caplog.text


def test_without_a_log_commands_work_and_details_go_to_the_terminal(arena_home):
    arena_home.write_text("a file, where the folder should be")
    assert arena_process("--version").stdout.startswith("arena 1.")
    done = list_with("1 / 0")
    assert (done.returncode, "Traceback" in done.stderr, "Details are in" in done.stderr) == (1, True, False)


def test_writers_that_share_the_file_lose_no_line_when_it_is_rotated(tmp_path):
    path, lines = tmp_path / "shared.log", [f"line {number:04}" for number in range(600)]

    def write(own):
        handler = SharedFile(path, max_bytes=4000)
        for line in own:
            handler.handle(logging.makeLogRecord({"msg": line}))

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(write, (lines[start::3] for start in range(3))))
    older, newer = (tmp_path / "shared.log.1").read_text(), path.read_text()
    assert (len(older), sorted((older + newer).splitlines())) == (4000, lines)
