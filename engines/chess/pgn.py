"""PGN. Games are written with Cute Chess's tags and comments.

The reader is our own because python-chess's skips what it does not understand: it takes `Sf3` for a pawn move, and
lets an unclosed brace swallow the games that follow.
"""

import re
import textwrap
from collections.abc import Iterator
from datetime import timedelta

import chess

from engines.chess.formats import parse_fen
from engines.chess.rules import BLACK, WHITE, ChessPosition
from engines.errors import InputError
from engines.files import ScoreSheet, SheetMove, playable
from engines.game import Position

_RESULTS = {WHITE: "1-0", BLACK: "0-1", None: "1/2-1/2"}
_TERMINATIONS = {
    "timeout": "time forfeit",
    "illegal-move": "illegal move",
    "crash": "abandoned",
    "adjudication": "adjudication",
    "move-limit": "adjudication",
    "tablebase": "adjudication",
}
_STANDARD_VARIANTS = ("", "standard", "chess", "normal", "fromposition")
_CHESS960_VARIANTS = ("chess960", "fischerandom", "fischerrandom")
_TOKEN = re.compile(
    r"""(?P<tag>\[\s*(?P<name>\w+)\s*"(?P<value>[^\n]*?)"\s*\])
    |(?P<skip>\s+|\{(?:(?!\n\s*\[\w+\s+")[^}])*\}|;[^\n]*|(?<![^\n])%[^\n]*|\$\d+|[!?]+|e\.p\.|\ufeff)
    |(?P<result>1-0|0-1|1/2-1/2|½-½|\*)
    |(?P<number>\d+\s*(?:\.+|…)|\.+|\d+(?=\s))
    |(?P<open>\()|(?P<close>\))
    |(?P<move>[^\s{}()\[\];$]+)
    |(?P<stray>.)""",
    re.VERBOSE,
)


def write_game(sheet: ScoreSheet) -> str:
    assert isinstance(sheet.start, ChessPosition)
    board, result = sheet.start.board, _RESULTS[sheet.outcome.winner]
    tags = "".join(f'[{name} "{_escaped(value)}"]\n' for name, value in _tags(sheet, board, result).items())
    words = []
    for index, ply in enumerate(sheet.moves):
        if board.turn or index == 0:
            words.append(f"{board.fullmove_number}{'.' if board.turn else '...'}")
        ending = f", {sheet.ending}" if index == len(sheet.moves) - 1 else ""
        words += [board.san_and_push(chess.Move.from_uci(ply.move)), f"{{{_comment(ply)}{ending}}}"]
    if not sheet.moves:
        words.append(f"{{{sheet.ending}}}")
    movetext = textwrap.fill(" ".join([*words, result]), 79, break_long_words=False, break_on_hyphens=False)
    return f"{tags}\n{movetext}\n\n"


def _tags(sheet: ScoreSheet, board: chess.Board, result: str) -> dict[str, str]:
    tags = {
        "Event": sheet.event,
        "Site": "?",
        "Date": f"{sheet.started:%Y.%m.%d}",
        "Round": sheet.round,
        "White": sheet.names[WHITE],
        "Black": sheet.names[BLACK],
        "Result": result,
    }
    if board.chess960 or board.fen() != chess.STARTING_FEN:
        tags |= {"FEN": board.fen(), "SetUp": "1"}
    if board.chess960:
        tags["Variant"] = "fischerandom"
    seconds = round(sheet.seconds)
    tags |= {
        "GameDuration": f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}",
        "GameStartTime": sheet.started.isoformat(timespec="milliseconds"),
        "GameEndTime": (sheet.started + timedelta(seconds=sheet.seconds)).isoformat(timespec="milliseconds"),
        "PlyCount": str(len(sheet.moves)),
    }
    if sheet.outcome.reason in _TERMINATIONS:
        tags["Termination"] = _TERMINATIONS[sheet.outcome.reason]
    white, black = sheet.time_controls[WHITE], sheet.time_controls[BLACK]
    return tags | ({"TimeControl": white} if white == black else {"WhiteTimeControl": white, "BlackTimeControl": black})


def _comment(ply: SheetMove) -> str:
    if ply.from_opening:
        return "book"
    if ply.score is None:
        return f"{ply.seconds:.3f}s"
    mate = ply.score.plies
    score = f"{ply.score.value:+.2f}" if mate is None else f"{'+' if ply.score.value > 0 else '-'}M{mate}"
    return f"{score}/{ply.depth} {ply.seconds:.3f}s"


def _escaped(value: str) -> str:
    return " ".join(value.split()).replace("\\", "\\\\").replace('"', '\\"')


def read_main_lines(text: str, source: str) -> Iterator[Position]:
    """Where each game's main line ends. Raises InputError, naming the line, at anything it cannot read."""
    tags: dict[str, str] = {}
    position: Position | None = None
    nesting = offset = 0
    try:
        for token in _TOKEN.finditer(text):
            kind = token.lastgroup
            if kind in ("skip", "number"):
                continue
            offset = token.start()
            if kind == "stray" or (kind == "close" and not nesting) or (kind == "tag" and nesting):
                raise InputError(f"unmatched {'(' if kind == 'tag' else token[0]}")
            nesting += (kind == "open") - (kind == "close")
            if nesting:
                continue
            if kind == "move":
                position = position or _start_of(tags)
                position = position.play(position.parse_move(token[0]))
            elif kind == "result" or (kind == "tag" and (position or token["name"].lower() in tags)):
                yield playable(position or _start_of(tags))
                tags, position = {}, None
            if kind == "tag":
                tags[token["name"].lower()] = token["value"]
        if nesting:
            raise InputError("unmatched (")
        if position or tags:
            yield playable(position or _start_of(tags))
    except InputError as error:
        line = text.count("\n", 0, offset) + 1
        raise InputError(f"{source}, line {line}: {error}") from None


def _start_of(tags: dict[str, str]) -> Position:
    variant = re.sub(r"\W", "", tags.get("variant", "")).lower()
    if variant not in _STANDARD_VARIANTS + _CHESS960_VARIANTS:
        raise InputError(f"the variant {tags['variant']!r} is not chess")
    board = parse_fen(tags.get("fen", chess.STARTING_FEN))
    board.chess960 |= variant in _CHESS960_VARIANTS
    return ChessPosition(board)
