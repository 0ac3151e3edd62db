import os
import re

import pytest

from tests.arena.lab.outside import PROJECT, declare
from tests.support import arena_process, exported_games, players, write


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    guide = (PROJECT / "docs" / "library.md").read_text(encoding="utf-8")
    write(tmp_path / "site" / "arena_last.py", re.search(r"```python\n# arena_last.py\n(.*?)```", guide, re.DOTALL)[1])
    points = {"last": "arena_last:Last", "gone": "no_such_module:Last", "greedy": "arena_last:Last", "os": "os:getcwd"}
    declare(tmp_path / "site", "arena_last", {"arena.players": points})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)


def test_another_packages_player_enters_an_event_whatever_its_neighbours_lack(tmp_path):
    flags = "--game", "reversi", "--openings", "none", "--pairs", 1, "--name", "cup", "--jobs", 1
    said = arena_process("run", *players("last name=Z", "random"), *flags).stderr
    assert "another player is called greedy" in said
    assert "must name a subclass of Player" in said
    assert [game["moves"][0] for game in exported_games("cup", tmp_path) if game["first"] == "Z"] == ["e6"]


def test_a_player_that_cannot_be_loaded_is_refused_with_the_cause():
    said = arena_process("analyse", "--game", "reversi", "--player", "gone", status=2).stderr
    assert "No module named 'no_such_module'" in said.splitlines()[-1]
