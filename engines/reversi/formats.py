"""Reversi positions as text: a diagram of 64 squares and the side to move, or a transcript."""

import re

from engines.errors import InvalidPosition
from engines.position import PASS, Position, play_written_moves
from engines.reversi.rules import BLACK, START, WHITE, ReversiPosition

_COLOURS = {"X": BLACK, "*": BLACK, "B": BLACK, "O": WHITE, "W": WHITE, "-": None, ".": None, "_": None}
_TRANSCRIPT_WORD = re.compile(r"(?P<square>[a-h][1-8])|(?P<pass>pass|pa|ps|--)|\d+[.):]*|[\s,;-]|(?P<junk>.)")


def parse_position(text: str) -> Position:
    text = text.lstrip("\ufeff")
    diagram = text.split(";")[0]  # an OBF line goes on with scores
    if re.search(r"[a-h][1-8]", diagram, re.IGNORECASE):
        return play_written_moves(START, transcript_moves(text))
    return parse_diagram(diagram)


def parse_diagram(text: str) -> ReversiPosition:
    cells = "".join(text.upper().replace("BLACK", "X").replace("WHITE", "O").replace("/", "").split())
    if strange := next((cell for cell in cells if cell not in _COLOURS), None):
        raise InvalidPosition(
            f"{strange!r} is no square: give 64 of X (black), O (white) and - (empty) and then the side to move, "
            "or moves such as f5d6c3"
        )
    if len(cells) == 64:
        raise InvalidPosition("the side to move is missing, or a square is: end the 64 squares with X or O")
    if len(cells) != 65:
        raise InvalidPosition(f"a Reversi position has 64 squares and the side to move, not {len(cells)} characters")
    turn = _COLOURS[cells[64]]
    if turn is None:
        raise InvalidPosition(f"the side to move must be X or O, not {cells[64]!r}")
    mover, opponent = (
        sum(1 << square for square, cell in enumerate(cells[:64]) if _COLOURS[cell] is side)
        for side in (turn, turn.other)
    )
    if not mover | opponent:
        raise InvalidPosition("the board has no discs")
    return ReversiPosition(mover, opponent, turn)


def transcript_moves(text: str) -> list[str]:
    """The moves of a transcript in either case, with or without separators, move numbers and passes."""
    moves = []
    for word in _TRANSCRIPT_WORD.finditer(text.lower()):
        if word["junk"]:
            raise InvalidPosition(f"cannot read a move at {text[word.start() : word.start() + 8]!r}")
        if word["square"] or word["pass"]:
            moves.append(word["square"] or PASS)
    return moves
