"""Reversi files: transcript and OBF opening suites, and GGF and transcript records."""

from types import MappingProxyType

from engines.files import GameFiles, ScoreSheet
from engines.game import PASS
from engines.reversi import ggf
from engines.reversi.rules import START


def write_transcript(sheet: ScoreSheet) -> str:
    """One line, without passes. A game from a set-up position has its diagram first."""
    moves = "".join(ply.move for ply in sheet.moves if ply.move != PASS)
    return f"{moves}\n" if sheet.start.key() == START.key() else f"{sheet.start}; {moves}\n"


class ReversiFiles(GameFiles):
    writers = MappingProxyType({".ggf": ggf.write_game, ".txt": write_transcript})
    opening_stem = "f5"
    bot_trials = MappingProxyType(
        {
            "after the opponent's pass": "d3c3b3b2f5a3a1c1",
            "when its move leaves the opponent none": "XO------" + "-" * 48 + "XO------ X",
            "on the last empty square": "XO" * 31 + "O- X",
        }
    )
