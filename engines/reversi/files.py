"""Reversi files: GGF, transcripts, OBF, WTHOR, SGF, Othello Quest's JSON, and PGN for side lines and comments."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType

from engines.records.annotated import AnnotatedGame
from engines.records.files import GameFiles, ProblemPosition, pgn_format
from engines.records.formats import Format
from engines.records.pgn_dialect import Dialect
from engines.reversi import ggf, obf, quest, sgf, transcripts, wthor

_OPENING = r"(?i)^[ \t]*(?:1\W{0,3})?(?:f5|e6|(?:d3|c4)[a-h][1-8])"
_OTHERS_PGN = r'^\[Result "(?:[0-9]{2}-[0-9]{1,2}|[0-9]-[0-9]{2})"\]|\A(?![\s\S]*\[FEN)[\s\S]*\]\s{0,4}\n1\. ?(?:f5|e6)'
"""Tournament sites write no variant, but discs for a result."""
_TAGS_THEN_OPENING = r"(?i)[]}]\s*(?:1\W{0,3})?(?:f5|e6|(?:d3|c4)[\s\d.]+(?:c3|c5|e3))\b"


class ReversiFiles(GameFiles):
    def label_of(self, entry: AnnotatedGame) -> float | None:
        return max(map(float, re.findall(r":([^;]+);", entry.tags.get("Scores", ""))), default=None)

    def problem_reader(self) -> Callable[[Path], list[ProblemPosition]]:
        return obf.read_obf

    @property
    def formats(self) -> tuple[Format, ...]:
        pgn = replace(pgn_format(Dialect(self.game, "xot")), hint=_TAGS_THEN_OPENING)
        lines = transcripts.read_lines
        return (
            Format("GGF", (".ggf",), ggf.read_games, ggf.write_game, ggf.SIGNATURE, rank=1),
            Format("Transcript", (".txt",), lines, transcripts.write_transcript, hint=_OPENING),
            # With an ending of its own, so that chess programs do not take the file for theirs.
            replace(pgn, title="Reversi PGN", endings=(".rpgn",), signature=f"{pgn.signature}|{_OTHERS_PGN}"),
            Format("OBF", (".obf",), lines, transcripts.write_obf, transcripts.DIAGRAM, is_position=True),
            Format("WTHOR", (".wtb",), wthor.read_entries, companions=wthor.COMPANIONS),
            Format("SGF", (".sgf",), sgf.read_games, signature=sgf.SIGNATURE, rank=2),
            Format("Othello Quest's JSON", (".json",), quest.read_games, signature=quest.SIGNATURE, rank=1),
        )

    opening_stem = "f5"
    bot_trials = MappingProxyType(
        {
            "after the opponent's pass": "d3c3b3b2f5a3a1c1",
            "when its move leaves the opponent none": "XO------" + "-" * 48 + "XO------ X",
            "on the last empty square": "XO" * 31 + "O- X",
        }
    )
