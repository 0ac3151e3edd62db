import io

import chess.pgn
import pytest

from tests.arena.review.games import LOST_QUEEN, SCHOLARS_MATE
from tests.support import arena, arena_json, players, write


def test_a_game_of_a_file_is_reviewed_and_written_with_its_notes(tmp_path):
    path = write(tmp_path / "two.pgn", f'[White "A"]\n\n{LOST_QUEEN} *\n\n[Black "[b]Bo"]\n\n{SCHOLARS_MATE} 1-0\n')
    text = arena("review", path, "--number", 2, "--effort", "quick", "--out", tmp_path / "out.pgn").stdout
    assert "3… Nf6??" in text
    assert "[b]Bo" in text
    written = chess.pgn.read_game(io.StringIO((tmp_path / "out.pgn").read_text(encoding="utf-8")))
    blunder = list(written.mainline())[5]
    assert (written.errors, blunder.nags, len(blunder.parent.variations)) == ([], {chess.pgn.NAG_BLUNDER}, 2)


def test_a_bots_summary_adds_up_its_own_moves_by_phase():
    arena(
        "run",
        "--game",
        "reversi",
        *players("random", "greedy"),
        "--pairs",
        1,
        "--depth",
        1,
        "--seed",
        1,
        "--name",
        "Cup",
        "--jobs",
        1,
    )
    engine = "--engine", "alphabeta depth=2"
    summary = arena_json("review", "--event", "Cup", "--player", "Random", "--games", 1, *engine)
    review = arena_json("review", "--event", "Cup", "--number", 2, "--effort", "quick", *engine)
    side = "first" if review["first"]["name"] == "Random" else "second"
    losses, empties = {"opening": 0, "middle game": 0, "endgame": 0}, 60
    for move in review["moves"]:
        if move["side"] == side and move["ply"] > 8:  # the built-in openings have eight plies
            losses["opening" if empties > 40 else "middle game" if empties > 20 else "endgame"] += move["loss"]
        empties -= move["move"] != "pass"
    assert {phase: tally["loss"] for phase, tally in summary["phases"].items()} == pytest.approx(losses)
    assert summary["weakest_phase"] == max(losses, key=losses.get)
    assert "did you mean 'Random'" in arena("review", "--event", "Cup", "--player", "Randon", status=2).stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "say what to review"),
        (["--moves", "e4 e5 Ke3"], "Ke3"),
        (["--moves", "e4 e5", "--out", "notes.doc"], ".pgn"),
    ],
)
def test_bad_input_is_named(words, cause):
    assert cause in arena("review", *words, status=2).stderr
