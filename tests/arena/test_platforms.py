"""What differs between systems. Each test holds on all of them, and `.ci/wine` runs them for Windows."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from arena import Limits
from arena.bots.intake import players_in
from engines.errors import InputError
from engines.process.start import start_child
from players.external.sandbox import check_sandbox
from tests.support import FIRST_MOVE, arena, arena_process, bot_doing, players, referee, write


def test_a_childs_pid_is_that_of_its_interpreter_which_has_our_packages():
    code = "import os, sys, msgspec; print(os.getpid(), sys.prefix)"
    with start_child([sys.executable, "-c", code]) as child:
        assert child.stdout.read().decode().strip() == f"{child.pid} {sys.prefix}"


@pytest.mark.parametrize("entry", ["ada/bot.py", "a:b?.py", "nul.py"])
def test_a_bot_plays_whatever_its_files_are_called(tmp_path, entry):
    folder = entry.rpartition("/")[0] and "ada/"
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr(entry, "from aux import first\nimport con.prn\ndef choose(p, c): return first(p)\n")
        archive.writestr(f"{folder}aux.py", "def first(position): return position.legal_moves()[0]\n")
        archive.writestr(f"{folder}con/__init__.py", "")
        for name in ("con/prn.py", "con/Icon\r", "con/notes 10:30.txt", "con/ends. /in a dot."):
            archive.writestr(folder + name, "")
    record = referee("reversi", tmp_path / "class.zip")
    assert record.incident is None
    assert record.outcome.margin is not None


def test_a_timeout_names_the_file_and_the_line(tmp_path):
    record = referee("reversi", bot_doing(tmp_path, "while True: pass"), limits=Limits(0.1))
    assert "at ada.py, line 3" in record.incident.message


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_stack_that_comes_slowly_is_read_to_its_end(tmp_path):
    slowly = "lambda *_: (os.write(2, b'S'), time.sleep(0.05), faulthandler.dump_traceback())"
    statement = f"import faulthandler, os, signal, time; signal.signal(signal.SIGURG, {slowly}); time.sleep(9)"
    record = referee("reversi", bot_doing(tmp_path, statement), limits=Limits(0.1))
    assert "at ada.py, line 3" in record.incident.message
    assert "host.py" not in record.incident.output


def test_redirected_output_keeps_every_name():
    arena("run", "--game", "reversi", *players("random", "greedy"), "--pairs", 1, "--jobs", 1, "--name", "Łukasz 棋")
    assert "Łukasz 棋" in arena_process("list", encoding="utf-8").stdout


def test_a_dropped_document_is_not_run_as_an_engine(tmp_path):
    paths = write(tmp_path / "notes.txt", "e4"), write(tmp_path / "ada.py", FIRST_MOVE)
    found, (problem,) = players_in(map(str, paths))
    assert [name for name, _ in found] == ["ada"]
    assert "notes.txt is no .py file" in problem


def test_git_checks_out_line_feeds_on_every_system():
    root = Path(__file__).parents[2]
    if sys.platform == "win32" or not (root / ".git").exists():
        pytest.skip("it needs git, and a clone")
    command = ["git", "-c", "core.autocrlf=true", "cat-file", "--filters", "HEAD:start.py"]
    assert b"\r" not in subprocess.run(command, cwd=root, capture_output=True, check=True).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="the sandbox is for Linux")
def test_forbidden_user_namespaces_come_with_a_remedy(tmp_path, monkeypatch):
    write(tmp_path / "bwrap", "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    with pytest.raises(InputError, match=r"uid map.*apparmor_restrict_unprivileged_userns=0"):
        check_sandbox()
