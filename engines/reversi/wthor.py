"""WTHOR, the French federation's archive of tournament games: a `.wtb` file a year, and two files of names."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from engines.errors import InputError
from engines.game import Position, play_written_moves
from engines.reversi.rules import START
from engines.textfiles import read_bytes

_HEADER = struct.Struct("<4xIHHBBBx")
_GAME = struct.Struct("<3H2B60s")
_PLAYERS, _PLAYER_BYTES = "wthor.jou", 20
_TOURNAMENTS, _TOURNAMENT_BYTES = "wthor.trn", 26
_USUAL_SOLVED_EMPTIES = 22
"""Early files leave the depth at 0, which stands for this."""


@dataclass(frozen=True, slots=True)
class WthorGame:
    year: int
    tournament: str
    black: str
    white: str
    final: Position
    """With its history, passes included. Some games stop before the end."""
    margin: int
    """Black's lead as it was recorded."""
    solved_empties: int
    perfect_margin: int
    """Black's lead if both had played perfectly from `solved_empties` empty squares."""


def read_wthor(path: Path) -> Iterator[WthorGame]:
    """Names come from WTHOR.JOU and WTHOR.TRN in the same folder, and are numbers without them. Raises InputError."""
    data = read_bytes(path)
    if len(data) < _HEADER.size:
        raise InputError(f"{path} is too short to be a WTHOR file")
    count, _, year, board_size, kind, depth = _HEADER.unpack_from(data)
    if board_size == 10:
        raise InputError(f"{path} holds games on a 10×10 board, and only 8×8 is supported")
    if board_size not in (0, 8) or kind != 0 or len(data) != _HEADER.size + count * _GAME.size:
        raise InputError(f"{path} is not a WTHOR file of games (.wtb), or is cut short")
    players = _names(path.parent, _PLAYERS, _PLAYER_BYTES)
    tournaments = _names(path.parent, _TOURNAMENTS, _TOURNAMENT_BYTES)
    for number, record in enumerate(_GAME.iter_unpack(data[_HEADER.size :]), 1):
        tournament, black, white, discs, perfect_discs, codes = record
        try:
            final = play_written_moves(START, map(_square, codes.rstrip(b"\0")))
        except InputError as error:
            raise InputError(f"{path}, game {number}: {error}") from None
        yield WthorGame(
            year,
            tournaments.get(tournament, f"tournament {tournament}"),
            players.get(black, f"player {black}"),
            players.get(white, f"player {white}"),
            final,
            2 * discs - 64,
            depth or _USUAL_SOLVED_EMPTIES,
            2 * perfect_discs - 64,
        )


def _square(code: int) -> str:
    row, column = divmod(code, 10)
    if not (1 <= row <= 8 and 1 <= column <= 8):
        raise InputError(f"the byte {code} is no square")
    return f"{'abcdefgh'[column - 1]}{row}"


def _names(folder: Path, file_name: str, size: int) -> dict[int, str]:
    path = next((path for path in folder.iterdir() if path.name.lower() == file_name), None)
    data = read_bytes(path)[_HEADER.size :] if path else b""
    records = (data[start : start + size] for start in range(0, len(data), size))
    return {number: record.split(b"\0")[0].decode("latin-1").strip() for number, record in enumerate(records)}
