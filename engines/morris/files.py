"""Morris files: transcripts, and how a report draws the stones."""

from types import MappingProxyType

from engines.files import GameFiles, ScoreSheet
from engines.game import Piece
from engines.morris.rules import START, WHITE


def write_transcript(sheet: ScoreSheet) -> str:
    """One line, which `Game.start` reads."""
    diagram = "" if sheet.start.key() == START.key() else f"{sheet.start}; "
    return diagram + " ".join(ply.move for ply in sheet.moves) + "\n"


class MorrisFiles(GameFiles):
    writers = MappingProxyType({".txt": write_transcript})
    square_colours = ("#a87b53", "#a87b53")
    bot_trials = MappingProxyType(
        {
            "when it can close a mill": "a7 b6 d7 d6",
            "when its three stones fly": "WW./.B./..B/....B./.../.W./B.. w 0 0",
        }
    )

    def drawing_of(self, piece: Piece) -> str:
        colour = "#f6f3ea" if piece.side is WHITE else "#1b1c20"
        return f'<svg viewBox="0 0 100 100"><circle cx="50" cy="50" r="36" fill="{colour}"/></svg>'
