"""GGF, the game format of the GGS server and of the NBoard protocol."""

import re
from collections.abc import Iterable

from engines.errors import InvalidPosition
from engines.files import ScoreSheet, SheetMove
from engines.game import PASS, Position, play_written_moves
from engines.reversi.formats import parse_diagram, transcript_moves
from engines.reversi.rules import BLACK, WHITE

_SIGN = {BLACK: 1, WHITE: -1, None: 0}


def write_game(sheet: ScoreSheet) -> str:
    outcome = sheet.outcome
    # A game that was not played out counts as won by the whole board.
    margin = _SIGN[outcome.winner] * (64 if outcome.margin is None else outcome.margin)
    suffix = "" if outcome.margin is not None else ":t" if outcome.reason == "timeout" else ":r" if margin else ":s"
    tags = {
        "PC": sheet.event,
        "DT": f"{sheet.started:%Y.%m.%d_%H:%M:%S.%Z}",
        "PB": sheet.names[BLACK],
        "PW": sheet.names[WHITE],
        "RE": f"{margin:+.3f}{suffix}",
    }
    header = "".join(f"{name}[{_plain(value)}]" for name, value in tags.items())
    return _game_text(header, sheet.start, map(_annotated, sheet.moves)) + "\n"


def position_text(position: Position) -> str:
    """The game so far, as an NBoard engine is told it."""
    start, *later = position.history()
    return _game_text("PC[Arena]", start, (move_text(each.last_move or PASS) for each in later))


def move_text(move: str) -> str:
    return "PA" if move == PASS else move.upper()


def _game_text(header: str, start: Position, moves: Iterable[str]) -> str:
    cells, turn = str(start).replace("X", "*").split()
    rows = " ".join(cells[row : row + 8] for row in range(0, 64, 8))
    colours = "BW" if start.turn is BLACK else "WB"
    played = "".join(f"{colours[ply % 2]}[{move}]" for ply, move in enumerate(moves))
    return f"(;GM[Othello]{header}TY[8]BO[8 {rows} {turn}]{played};)"


def _annotated(ply: SheetMove) -> str:
    if ply.from_opening or ply.move == PASS:
        return move_text(ply.move)
    return f"{move_text(ply.move)}/{'' if ply.score is None else f'{ply.score.value:.2f}'}/{ply.seconds:.3f}"


def _plain(text: str) -> str:
    """Readers of GGF know no escapes, so what would end a tag or a game is replaced."""
    return " ".join(text.split()).translate(str.maketrans("[];\\", "(),/"))


def read_position(text: str) -> Position:
    """Where a game's moves end."""
    board = re.search(r"\bBO\[\s*8\s([^\]]*)\]", text)
    if board is None:
        raise InvalidPosition("the game has no 8×8 board in a BO tag")
    position: Position = parse_diagram(board[1])
    for move in re.findall(r"(?<![A-Z])[BW]\[([^\]]*)\]", text[board.end() :]):
        position = play_move(position, move)
    return position


def play_move(position: Position, text: str) -> Position:
    """A move as GGF writes it, such as `F5/1.50/0.2`. Passes after the end of the game are ignored."""
    moves = transcript_moves(text.partition("/")[0])
    return position if moves == [PASS] and position.outcome() else play_written_moves(position, moves)
