import io

import chess.pgn
import pytest

from tests.arena.review.games import LOST_QUEEN, SCHOLARS_MATE
from tests.support import arena, write


def test_a_game_of_a_file_is_reviewed_and_written_with_its_notes(tmp_path):
    path = write(tmp_path / "two.pgn", f'[White "A"]\n\n{LOST_QUEEN} *\n\n[Black "[b]Bo"]\n\n{SCHOLARS_MATE} 1-0\n')
    text = arena("review", path, "--number", 2, "--effort", "quick", "--out", tmp_path / "out.pgn").stdout
    assert "3... Nf6??" in text
    assert "[b]Bo" in text
    written = chess.pgn.read_game(io.StringIO((tmp_path / "out.pgn").read_text(encoding="utf-8")))
    blunder = list(written.mainline())[5]
    assert (written.errors, blunder.nags, len(blunder.parent.variations)) == ([], {chess.pgn.NAG_BLUNDER}, 2)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--moves", "e4 e5 Ke3"], "Ke3"),
        (["--moves", "e4 e5", "--out", "notes.doc"], ".pgn"),
    ],
)
def test_bad_input_is_named(words, cause):
    assert cause in arena("review", *words, status=2).stderr
