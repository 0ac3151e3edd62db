"""Files of terms for the tests."""

import textwrap
from pathlib import Path

from arena import get_game
from engines.evaluation.weights import load_evaluation

CHESS, REVERSI = get_game("chess"), get_game("reversi")
EXAMPLES = Path(__file__).parents[3] / "examples" / "terms"


def terms_file(folder, source):
    """`source` begins on line 2."""
    path = folder / "mine.py"
    head = "import ctypes, math, os; from arena import bits, compiled\n"
    path.write_text(head + textwrap.dedent(source).lstrip("\n"), encoding="utf-8")
    return path


def evaluation_of(folder, source, game=REVERSI):
    return load_evaluation(game, str(terms_file(folder, source)))
