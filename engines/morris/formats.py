"""Reads a Morris position: a diagram such as `W../.../.../....../.../.../..B w 8 8`, or a list of moves."""

import re

from engines.errors import InvalidPosition
from engines.morris.board import FEWEST, POINTS, ROWS, STONES
from engines.morris.rules import BLACK, START, WHITE, MorrisPosition
from engines.position import Position, Side, play_written_moves

_DIAGRAM = re.compile(r"(?P<cells>[wb./-]+)\s+(?P<turn>[wb])(?:\s+(?P<white>[0-9]{1,2})\s+(?P<black>[0-9]{1,2}))?")
_MOVE_NUMBER = re.compile(r"\b[0-9]+\.+")
_READING_ORDER = [point for row in ROWS for point in row]


def parse_position(text: str) -> Position:
    """A diagram, moves, or a diagram and then moves after a semicolon."""
    first, _, rest = text.strip().lower().partition(";")
    is_diagram = "/" in first or not re.search(r"[a-g][1-7]", first)
    start, moves = (read_diagram(first), rest) if is_diagram else (START, f"{first} {rest}")
    if miscounted := miscounts(start):
        raise InvalidPosition("; ".join(miscounted))
    return play_written_moves(start, _MOVE_NUMBER.sub(" ", moves).replace(",", " ").split())


def read_diagram(text: str) -> MorrisPosition:
    """Whatever the numbers of stones."""
    match = _DIAGRAM.fullmatch(text.strip().lower())
    if not match:
        raise InvalidPosition(
            "a Morris position is seven rows of W, B and dots, the side to move, and White's and Black's stones in "
            f"hand, as in {str(START)!r}; or a list of moves"
        )
    rows = match["cells"].split("/")
    if list(map(len, rows)) not in ([len(POINTS)], list(map(len, ROWS))):
        raise InvalidPosition("the rows of a Morris board have 3, 3, 3, 6, 3, 3 and 3 points")
    cells = list(zip(_READING_ORDER, "".join(rows), strict=True))
    white, black = (sum(1 << point for point, cell in cells if cell == colour) for colour in "wb")
    hands = int(match["white"] or 0), int(match["black"] or 0)
    return position_of(white, black, hands, WHITE if match["turn"] == "w" else BLACK)


def position_of(white: int, black: int, hands: tuple[int, int], turn: Side) -> MorrisPosition:
    """`hands` has White's first."""
    if turn is WHITE:
        return MorrisPosition(white, black, hands, turn)
    return MorrisPosition(black, white, hands[::-1], turn)


def miscounts(position: MorrisPosition) -> list[str]:
    """Only the side to move can just have lost its third stone."""
    counts = {side: position.stones(side).bit_count() + position.in_hand(side) for side in Side}
    return [
        f"{position.game.side_names[side]} has {count} stones on the board and in hand, and needs {FEWEST} to {STONES}"
        for side, count in counts.items()
        if not FEWEST - (side is position.turn) <= count <= STONES
    ]
