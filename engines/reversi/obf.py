"""OBF, the usual format of Reversi problems: on each line a diagram, the side to move, and moves with their scores."""

import re
from pathlib import Path

from engines.errors import InputError
from engines.position import PASS, Move
from engines.records.files import ProblemPosition
from engines.records.formats import Source
from engines.records.problems import Problem, best_of
from engines.reversi.formats import MARK, SQUARE, check_variant, parse_diagram
from engines.reversi.rules import ReversiPosition, Rules
from engines.textfiles import decode_text, read_text

_COMMENT = re.compile(r"[%#].*")
_SCORED_MOVE = re.compile(rf"({SQUARE}|pass|pa|ps)\s*:\s*([+-]?\d{{1,3}}(?:\.\d+)?)")
_NO_MOVE = "--:"
"""Some published files end each list of moves with `--:-127`."""


def read_obf(path: Path, rules: Rules = ReversiPosition) -> list[ProblemPosition]:
    sources = Source.of_file(path).members() if path.is_file() else [Source(str(path), text=read_text(path))]
    return [problem for source in sources for problem in _problems(source, rules)]


def read_problem(line: str, rules: Rules) -> Problem | None:
    """Any move with the best score solves it."""
    if not (found := _read_line(line, rules)):
        return None
    position, scores = found
    if not scores:
        raise InputError("the position has no answer: give moves with their scores, as in G8:+18")
    return Problem(str(position), best=best_of(scores), scores=scores)


def _problems(source: Source, rules: Rules) -> list[ProblemPosition]:
    problems = []
    for number, line in enumerate(decode_text(source.read_bytes(), source.name).split("\n"), 1):
        try:
            if found := _read_line(line, rules):
                problems.append(ProblemPosition(found[0], number, found[1]))
        except InputError as error:
            raise InputError(f"{source.name}, line {number}: {error}") from None
    if not problems:
        needed = f"{rules.geometry.area} squares and the side to move"
        raise InputError(f"{source.name} holds no position: each line needs {needed}")
    return problems


def _read_line(line: str, rules: Rules) -> tuple[ReversiPosition, dict[Move, float]] | None:
    diagram, *entries = _COMMENT.sub("", line).replace("\ufeff", "").replace("\x1a", "").split(";")
    if mark := re.search(MARK, line.strip()):
        check_variant(mark[1], rules)
    if not (diagram.strip() or any(map(str.strip, entries))):
        return None
    position = parse_diagram(diagram, rules)
    scored = (entry for entry in map(str.strip, entries) if entry and not entry.startswith(_NO_MOVE))
    return position, dict(scored_move(position, entry) for entry in scored)


def scored_move(position: ReversiPosition, entry: str) -> tuple[Move, float]:
    found = _SCORED_MOVE.fullmatch(entry.lower().replace("−", "-"))
    if not found or abs(float(found[2])) > position.geometry.area:
        raise InputError(f"cannot read {entry[:20]!r}: write a move and its score in discs, as in G8:+18")
    return position.parse_move(PASS if found[1].startswith("p") else found[1]), float(found[2])
