from dataclasses import replace

import pytest

from arena import IllegalMove, InvalidPosition, Outcome, Side, get_game
from engines.editing import editor_for
from engines.evaluation.weights import load_evaluation
from engines.position import Piece
from tests.engines.contract import GameContract
from tests.engines.morris.slow_rules import slow_moves
from tests.positions import random_line
from tests.support import slow

MORRIS = get_game("morris")


class TestContract(GameContract):
    game = MORRIS


def stones(position, side):
    return {point for point, piece in position.pieces().items() if piece.side is side}


def captures(text, step):
    return sorted(move[-2:] for move in MORRIS.start(text).legal_moves() if move.startswith(f"{step}x"))


@pytest.mark.parametrize(("depth", "leaves"), [(1, 24), (2, 552), (3, 12_144), (4, 255_024), slow(5, 5_140_800)])
def test_perft_from_the_start(depth, leaves):
    assert MORRIS.perft(MORRIS.start(), depth) == leaves


@pytest.mark.parametrize("seed", range(4))
def test_moves_agree_with_the_slow_rules(seed):
    for position in random_line(MORRIS, seed, 200)[:-1]:
        own, other = position.turn, position.turn.other
        after = {move: position.play(move) for move in position.legal_moves()}
        expected = slow_moves(stones(position, own), stones(position, other), position.in_hand(own))
        assert {move: (stones(each, own), stones(each, other)) for move, each in after.items()} == expected


def test_a_double_mill_takes_one_stone():
    position = MORRIS.start(".WW/BB./B../W...../B../.../W.. w 5 5").play("a7xb6")
    assert stones(position, Side.SECOND) == {"d6", "c5", "c3"}
    assert position.turn is Side.SECOND


def test_a_stone_in_a_mill_is_taken_only_when_all_are():
    assert captures("WW./BBB/.../....../.../.../B.. w 5 5", "g7") == ["a1"]
    assert captures("WW./BBB/.../....../.../.../... w 5 5", "g7") == ["b6", "d6", "f6"]


def test_three_stones_fly_and_four_do_not():
    assert "d2-g7xb6" in MORRIS.start("WW./B../..B/....B./.../.W./B.. w").legal_moves()
    assert "d2-g7xb6" not in MORRIS.start("WW./B../..B/....B./.../WW./B.. w").legal_moves()


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("WW./B../..B/....B./.../.W./... w; d2-g7xb6", Outcome(Side.FIRST, "capture")),
        ("BWB/.../.../W....W/.../.W./B.B w; d2-d1", Outcome(Side.FIRST, "blockade")),
        ("WW./B../..B/....B./.../.W./... w;" + " d2-d3 b6-b4 d3-d2 b4-b6" * 2, Outcome(None, "repetition")),
        ("WW./B../..B/....B./.../.W./... w; d2-d3 b6-b4 d3-d2 b4-b6", None),
    ],
)
def test_endings(text, outcome):
    assert MORRIS.start(text).outcome() == outcome


def test_moves_are_read_as_people_write_them():
    assert MORRIS.start("1. A7 b6 2. d7, d6 3. g7×B6").last_move == "g7xb6"
    assert MORRIS.start("ww-b----b----b-----w-b-- w; d2g7b6").last_move == "d2-g7xb6"
    with pytest.raises(IllegalMove, match="closes a mill"):
        MORRIS.start("a7 b6 d7 d6").parse_move("g7")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("W../.../.../....../.../.../... w 9 9", "White has 10 stones"),
        ("WWW/BB./.../....../.../.../... w", "Black has 2 stones"),
        ("WWW/BBB/.../.../.../.../... w", "rows"),
        ("a7 a7", "move 2"),
    ],
)
def test_impossible_positions_are_refused(text, cause):
    with pytest.raises(InvalidPosition, match=cause):
        MORRIS.start(text)


def test_a_running_mill_is_seen():
    parts = load_evaluation(MORRIS, "classic").explain(MORRIS.start("WWW/W.W/.../....../BB./.B./B.. w"))
    assert [(part.square, part.amount) for part in parts if part.weight == "running_mill"] == [("d6", 1)]


def test_the_editor_keeps_the_hands_possible():
    editor = editor_for(MORRIS)
    draft = editor.draft_of(MORRIS.start()).with_piece("d2", Piece(Side.FIRST, "stone"))
    draft = editor.tidied(replace(draft, turn=Side.SECOND))
    assert (editor.sketch(draft).key(), editor.flaws(draft)) == (MORRIS.start("d2").key(), [])
    placed = editor.tidied(replace(draft, switches=frozenset()))
    assert [flaw.text[:11] for flaw in editor.flaws(placed)] == ["White has 1", "Black has 0"]
