import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena import Game, InvalidPosition, Outcome, Side, get_game
from tests.engines.contract import GameContract
from tests.engines.reversi.slow_rules import successors
from tests.positions import live_positions

REVERSI = get_game("reversi")
diagrams = st.builds("{} {}".format, st.text("XO-", min_size=64, max_size=64), st.sampled_from("XO")).filter(
    lambda text: set(text[:64]) != {"-"}
)


class TestContract(GameContract):
    game = REVERSI


def test_othello_is_another_name():
    assert get_game("Othello") is REVERSI


@given(diagrams | live_positions(REVERSI).map(str))
def test_moves_agree_with_the_slow_rules(text):
    position = REVERSI.start(text)
    assert {move: str(position.play(move)) for move in position.legal_moves() if move != "pass"} == successors(text)


@given(diagrams | live_positions(REVERSI).map(str), st.integers(0, 3))
def test_compiled_perft_agrees_with_the_rules(text, depth):
    position = REVERSI.start(text)
    assert REVERSI.perft(position, depth) == Game.perft(REVERSI, position, depth)


def test_perft_counts_passes_and_finished_games():
    assert REVERSI.perft(REVERSI.start(), 10) == 24_571_284


@pytest.mark.reference
def test_perft_agrees_with_the_reference(reference):
    counts = json.loads((reference / "othello/perft.json").read_text())["pass_counts_as_a_ply"]
    assert [REVERSI.perft(REVERSI.start(), depth) for depth in range(1, 12)] == list(counts.values())[:11]


def test_a_side_without_a_move_passes_and_the_game_goes_on():
    position = REVERSI.start("OX" + "-" * 62 + " X")
    assert (position.outcome(), position.legal_moves()) == (None, ("pass",))
    assert position.play("pass").legal_moves() == ("c1",)


def test_empty_squares_go_to_the_winner():
    assert REVERSI.start("e6f4e3f6g5d6e7f5c5").outcome() == Outcome(Side.FIRST, "discs", 64)
    assert REVERSI.start("OO" + "-" * 61 + "X X").outcome() == Outcome(Side.SECOND, "discs", 62)
    assert REVERSI.start("O" + "-" * 62 + "X X").outcome() == Outcome(None, "discs", 0)


@pytest.mark.parametrize("text", ["F5D6C3", "f5 d6, c3", "1. f5 d6 2. c3", "1.F5-D6\r\n2.C3\n", "\ufefff5d6c3"])
def test_transcripts_are_read_as_people_type_them(text):
    assert REVERSI.start(text).recipe()[1] == ("f5", "d6", "c3")


@pytest.mark.parametrize("written", ["", "pass", "PA", "--"])
def test_a_pass_may_be_written_or_left_out(written):
    assert REVERSI.start(f"d3c3b3b2f5a3a1c1 {written} e3").recipe()[1][-2:] == ("pass", "e3")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("X" * 64, "side to move"),
        ("X" * 60 + " X", "64 squares"),
        ("f5f5", "move 2"),
        ("f5 pass", "move 2"),
        ("f5d9", "d9"),
        ("-" * 64 + " X", "no discs"),
    ],
)
def test_a_bad_position_is_refused_with_its_cause(text, cause):
    with pytest.raises(InvalidPosition, match=cause):
        REVERSI.start(text)
