"""The OBF and WTHOR readers."""

import struct
from collections import Counter

import pytest

from engines.errors import InputError
from engines.position import Side
from engines.reversi.obf import read_obf
from engines.reversi.rules import START
from engines.reversi.wthor import read_wthor

OBF = f"% two problems\n{START}; F5:+0; D3:-2;\n\n{START.play('f5')};\n"


@pytest.mark.parametrize(
    "content",
    [
        OBF.encode(),
        OBF.replace("\n", "\r\n").encode("utf-8-sig"),
        OBF.replace("\n", "\r").encode("utf-16"),
        OBF.lower().replace(";\n", "\n").rstrip().encode(),
        OBF.replace(" ", "\t").replace(":", " : ").replace("-2", "−2.00").encode(),
    ],
)
def test_obf_as_people_save_it(tmp_path, content):
    (tmp_path / "a.obf").write_bytes(content)
    found = [(str(position), line, scores) for position, line, scores in read_obf(tmp_path / "a.obf")]
    assert found == [(str(START), 2, {"f5": 0, "d3": -2}), (str(START.play("f5")), 4, {})]


def test_a_mark_at_the_end_of_the_moves_is_no_move(tmp_path):
    (tmp_path / "a.obf").write_text(f"{START}; F5:+0; --:-127;")
    assert read_obf(tmp_path / "a.obf")[0].scores == {"f5": 0}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("% nothing\n", "holds no position"),
        (f"{START};\n{str(START)[1:]};", "line 2: the side to move is missing"),
        (f"{START}; A1:+2;", "line 1: 'a1' is not a legal move"),
        (f"{START}; F5:+70;", "line 1: cannot read 'F5:"),
        (f"{START}; F5;", "line 1: cannot read 'F5'"),
    ],
)
def test_bad_obf_names_the_line(tmp_path, text, message):
    (tmp_path / "a.obf").write_text(text)
    with pytest.raises(InputError, match=message):
        read_obf(tmp_path / "a.obf")


def archive(moves, count=1, board=8):
    header = struct.pack("<4BIHH4B", 20, 24, 1, 1, count, 0, 2023, board, 0, 24, 0)
    return header + struct.pack("<3H2B", 0, 1, 7, 64, 40) + bytes(moves).ljust(60, b"\0")


def test_wthor_with_names(tmp_path):
    (tmp_path / "a.wtb").write_bytes(archive([56, 64, 33]))
    (tmp_path / "WTHOR.JOU").write_bytes(bytes(36) + "Hélène\0junk".encode("latin-1").ljust(20, b"\0"))
    (game,) = read_wthor(tmp_path / "a.wtb")
    assert (game.year, game.tournament, game.black, game.white) == (2023, "tournament 0", "Hélène", "player 7")
    assert game.final.recipe()[1] == ("f5", "d6", "c3")
    assert (game.margin, game.solved_empties, game.perfect_margin) == (64, 24, 16)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "too short"),
        (archive([56], count=2), "cut short"),
        (archive([56], board=10), "10×10"),
        (archive([56, 11]), "game 1: 'a1' is not a legal move for White at move 2"),
        (archive([56, 99]), "game 1: the byte 99"),
    ],
)
def test_bad_wthor_is_refused(tmp_path, content, message):
    (tmp_path / "a.wtb").write_bytes(content)
    with pytest.raises(InputError, match=message):
        list(read_wthor(tmp_path / "a.wtb"))


@pytest.mark.reference
def test_a_real_wthor_year(reference):
    games = list(read_wthor(reference / "othello" / "wthor" / "WTH_2021.wtb"))
    assert Counter(game.final.outcome().winner for game in games) == {Side.FIRST: 154, None: 6, Side.SECOND: 160}
    assert all(game.final.outcome().margin == abs(game.margin) for game in games)
    assert sum(game.final.recipe()[1].count("pass") for game in games) == 421
    assert (games[0].black, games[0].white, games[0].margin) == ("William Joanna", "Hughes Scott", -8)
