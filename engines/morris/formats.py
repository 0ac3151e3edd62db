"""Reads a Morris position: a diagram such as `W../.../.../....../.../.../..B w 8 8`, or a list of moves."""

import re

from engines.errors import InvalidPosition
from engines.game import Position, play_written_moves
from engines.morris.board import FEWEST, POINTS, ROWS, STONES
from engines.morris.rules import BLACK, START, WHITE, MorrisPosition

_DIAGRAM = re.compile(r"(?P<cells>[wb./-]+)\s+(?P<turn>[wb])(?:\s+(?P<white>[0-9]{1,2})\s+(?P<black>[0-9]{1,2}))?")
_MOVE_NUMBER = re.compile(r"\b[0-9]+\.+")
_READING_ORDER = [point for row in ROWS for point in row]


def parse_position(text: str) -> Position:
    """A diagram, moves, or a diagram and then moves after a semicolon."""
    first, _, rest = text.strip().lower().partition(";")
    is_diagram = "/" in first or not re.search(r"[a-g][1-7]", first)
    start, moves = (_parse_diagram(first.strip()), rest) if is_diagram else (START, f"{first} {rest}")
    return play_written_moves(start, _MOVE_NUMBER.sub(" ", moves).replace(",", " ").split())


def _parse_diagram(text: str) -> MorrisPosition:
    match = _DIAGRAM.fullmatch(text)
    if not match:
        raise InvalidPosition(
            "a Morris position is seven rows of W, B and dots, the side to move, and White's and Black's stones in "
            f"hand, as in {str(START)!r}; or a list of moves"
        )
    rows = match["cells"].split("/")
    if list(map(len, rows)) not in ([len(POINTS)], list(map(len, ROWS))):
        raise InvalidPosition("the rows of a Morris board have 3, 3, 3, 6, 3, 3 and 3 points")
    cells = list(zip(_READING_ORDER, "".join(rows), strict=True))
    turn, stones, hands = WHITE if match["turn"] == "w" else BLACK, {}, {}
    for side, name in ((WHITE, "white"), (BLACK, "black")):
        stones[side] = sum(1 << point for point, cell in cells if cell == name[0])
        hands[side] = int(match[name] or 0)
        count = stones[side].bit_count() + hands[side]
        fewest = FEWEST - (side is turn)  # only the side to move can just have lost a stone
        if not fewest <= count <= STONES:
            raise InvalidPosition(
                f"{name.capitalize()} has {count} stones on the board and in hand, and needs {FEWEST} to {STONES}"
            )
    return MorrisPosition(stones[turn], stones[turn.other], (hands[turn], hands[turn.other]), turn)
