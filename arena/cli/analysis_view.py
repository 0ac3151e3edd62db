"""An analysis as text, and as the object that `--json` prints."""

from collections.abc import Sequence
from typing import Any

from arena.analysis.position import Analysis
from arena.wording import count_text, search_counters, seconds_text
from engines.position import Position
from engines.score import Score
from players.player import Info

_ROW = "{:>5} {:>10} {:>8} {:>9} {:>8}  {}"


class DepthPrinter:
    """Prints a row as each depth finishes."""

    def __init__(self, position: Position) -> None:
        self._position = position
        self._has_heading = False

    def show(self, search: Sequence[Info]) -> None:
        if not self._has_heading:
            self._has_heading = True
            print(_ROW.format("Depth", "Score", "Nodes", "Nodes/s", "Time", "Principal variation"))
        info = search[-1]
        work = count_text(info.nodes), count_text(info.speed), seconds_text(info.seconds)
        print(_ROW.format(info.depth, str(info.score or ""), *work, self._line(info.pv)))
        for line in info.alternatives:
            print(_ROW.format("", str(line.score), "", "", "", self._line(line.pv)))
        print(end="", flush=True)

    def conclude(self, analysis: Analysis) -> None:
        if counters := search_counters(analysis.info):
            print("\n" + " · ".join(f"{name} {value}" for name, value in counters.items()))
        score = analysis.info.score
        print(f"Best move: {self._position.notation(analysis.move)}{f' ({score})' if score else ''}")

    def _line(self, moves: Sequence[str]) -> str:
        return " ".join(self._position.line_notation(moves))


def analysis_document(analysis: Analysis) -> dict[str, Any]:
    info = analysis.info
    return {
        "move": analysis.move,
        **score_keys(info.score),
        "depth": info.depth,
        "nodes": info.nodes,
        "seconds": analysis.seconds,
        "pv": info.pv or (analysis.move,),
        "backend": analysis.backend,
        "counters": dict(info.extra),
        "alternatives": [{"move": line.pv[0], **score_keys(line.score), "pv": line.pv} for line in info.alternatives],
        "iterations": [
            {"depth": each.depth, **score_keys(each.score), "nodes": each.nodes, "seconds": each.seconds}
            | {"pv": each.pv, "counters": dict(each.extra)}
            for each in analysis.search
        ],
    }


def score_keys(score: Score | None) -> dict[str, Any]:
    if score is None:
        return {"score": None, "proven": False, "plies": None}
    return {"score": score.value, "proven": score.proven, "plies": score.plies}
