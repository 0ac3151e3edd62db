"""WTHOR, the French federation's archive of tournament games: a `.wtb` file a year, and two files of names."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from engines.errors import InputError
from engines.position import Outcome, Position
from engines.records.annotated import UNKNOWN_REASON, AnnotatedGame
from engines.records.formats import Entry, Source
from engines.reversi.rules import BLACK, START, WHITE
from engines.reversi.transcripts import play_moves

COMPANIONS = (".jou", ".trn")
_HEADER = struct.Struct("<4xIHHBBBx")
_GAME = struct.Struct("<3H2B60s")
_PLAYER_BYTES, _TOURNAMENT_BYTES = 20, 26
_USUAL_SOLVED_EMPTIES = 22
"""Early files leave the depth at 0, which stands for this."""


@dataclass(frozen=True, slots=True)
class WthorGame:
    """One record of a `.wtb` file."""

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
    """Names come from WTHOR.JOU and WTHOR.TRN beside it, and are numbers without them. Raises InputError."""
    for source in (each for each in Source.of_file(path).members() if each.ending not in COMPANIONS):
        for number, (game, _) in enumerate(_games(source), 1):
            if isinstance(game, InputError):
                raise InputError(f"{source.name}, game {number}: {game}")
            yield game


def read_entries(source: Source) -> Iterator[Entry]:
    for each, done in _games(source):
        source.done = done
        if isinstance(each, InputError):
            yield Entry(0, None, str(each))
            continue
        game = AnnotatedGame.of_position(each.final)
        game.names = {side: name for side, name in ((BLACK, each.black), (WHITE, each.white)) if name}
        game.tags = {"Event": each.tournament, "Date": f"{each.year:04}.??.??"}
        written = Outcome(None if not each.margin else BLACK if each.margin > 0 else WHITE, UNKNOWN_REASON)
        if abs(each.margin) > 64:
            yield Entry(0, None, f"the score of {each.margin // 2 + 32} discs is impossible")
        elif game.outcome is None:
            game.outcome = replace(written, margin=abs(each.margin))
            yield Entry(0, game)
        else:
            differs = (game.outcome.winner, game.outcome.margin) != (written.winner, abs(each.margin))
            yield Entry(0, game, f"the result is taken from the board, and not the {each.margin:+} recorded" * differs)


def _games(source: Source) -> Iterator[tuple[WthorGame | InputError, int]]:
    """Each with the bytes that have been read."""
    data, path = source.read_bytes(), source.name
    if len(data) < _HEADER.size:
        raise InputError(f"{path} is too short to be a WTHOR file")
    count, _, year, board_size, kind, depth = _HEADER.unpack_from(data)
    if board_size == 10:
        raise InputError(f"{path} holds games on a 10×10 board, and only 8×8 is supported")
    records, rest = divmod(len(data) - _HEADER.size, _GAME.size)
    if board_size not in (0, 8) or kind != 0 or records > count or not 19 <= data[0] <= 21:
        raise InputError(f"{path} is not a WTHOR file of games (.wtb)")
    players = _names(source, ".jou", _PLAYER_BYTES)
    tournaments = _names(source, ".trn", _TOURNAMENT_BYTES)
    for number, record in enumerate(_GAME.iter_unpack(memoryview(data)[_HEADER.size : len(data) - rest]), 1):
        tournament, black, white, discs, perfect_discs, codes = record
        try:
            game: WthorGame | InputError = WthorGame(
                year,
                tournaments.get(tournament, f"tournament {tournament}"),
                players.get(black, f"player {black}"),
                players.get(white, f"player {white}"),
                play_moves(START, [*map(_square, codes.rstrip(b"\0"))]),
                2 * discs - 64,
                depth or _USUAL_SOLVED_EMPTIES,
                2 * perfect_discs - 64,
            )
        except InputError as error:
            game = error
        yield game, _HEADER.size + number * _GAME.size
    if records < count:
        raise InputError(f"{path} is cut short: it has {records:,} of its {count:,} games")


def _square(code: int) -> str:
    row, column = divmod(code, 10)
    if not (1 <= row <= 8 and 1 <= column <= 8):
        raise InputError(f"the byte {code} is no square")
    return f"{'abcdefgh'[column - 1]}{row}"


def _names(games: Source, ending: str, size: int) -> dict[int, str]:
    """From the games' own ZIP, or else their folder."""
    found = [each for each in games.neighbours if each.ending == ending]
    if games.path and not found:
        beside = (path for path in games.path.parent.iterdir() if ending in path.name.lower() and path.name[0] != ".")
        found = [each for path in beside for each in Source.of_file(path).members() if each.ending == ending]
    names = min(found, key=lambda each: (each.stem.lower() != "wthor", each.name), default=None)
    data = names.read_bytes()[_HEADER.size :] if names else b""
    records = (data[start : start + size] for start in range(0, len(data), size))
    return {number: record.split(b"\0")[0].decode("latin-1").strip() for number, record in enumerate(records)}
