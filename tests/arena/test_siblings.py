"""Our packages have common names, which users' own files may have too."""

import subprocess
import sys

import pytest

from tests.support import FIRST_MOVE, write


@pytest.fixture
def python(tmp_path):
    """Run in a folder, which comes first in its path, that holds three such files."""
    for name in ("players.py", "engines/__init__.py", "assets/__init__.py"):
        write(tmp_path / name, "VALUE = 7")
    return lambda *words: subprocess.run([sys.executable, *words], cwd=tmp_path, capture_output=True, text=True)


def test_a_working_folder_and_a_bot_may_use_our_packages_names(python, tmp_path):
    write(
        tmp_path / "bot.py",
        f"import assets, engines, players\nassert assets.VALUE == engines.VALUE == players.VALUE\n{FIRST_MOVE}",
    )
    done = python("-m", "arena", "analyse", "--game", "reversi", "--player", ".", "--move-time", "5")
    assert "Best move: d3" in done.stdout, done.stderr


def test_a_script_that_has_imported_its_own_is_told_to_rename_it(python):
    assert "players.py'>: rename that" in python("-c", "import players, arena").stderr
