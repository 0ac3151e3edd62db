import pytest

from arena.lab.tables.listing import find_endgames
from engines.errors import InputError
from tests.engines.retrograde.folders import endgame, flip_byte, install_tables
from tests.support import arena, arena_json


def test_build_brings_what_a_table_needs_and_mends_a_damaged_one():
    flip_byte(install_tables("KRK").path_of(endgame("KRK")), 100)
    listed = arena_json("tables", "list", "--game", "chess")["tables"]
    assert [table["state"] for table in listed] == ["not built", "damaged", "not built", "not built"]
    made = arena_json("tables", "build", "kpk")["tables"]
    assert [(table["name"], table["longest_win_moves"]) for table in made] == [("KQK", 10), ("KRK", 16), ("KPK", 28)]


def test_verify_names_the_damaged_table_and_goes_on():
    flip_byte(install_tables("KQK", "KRK").path_of(endgame("KQK")), 100)
    done = arena("tables", "verify", status=1)
    assert done.stdout.splitlines() == ["KQK: failed", "KRK: all 50,015 positions verified"]
    assert "chess-KQK.table fails its checksum: run `arena tables build KQK`" in done.stderr


def test_verify_needs_a_table():
    assert "arena tables build 4-4" in arena("tables", "verify", "4-4", status=2).stderr


def test_names_are_read_as_people_write_them():
    assert [each.name for each in find_endgames(["KQvK,kbnk", "4v3", "KQK"])] == ["KQK", "KBNK", "4-3"]
    for names, game, cause in ((["KBBK"], None, "Choose from: KQK"), (["KQK"], "morris", "3-3"), ([], "reversi", "no")):
        with pytest.raises(InputError, match=cause):
            find_endgames(names, game)
