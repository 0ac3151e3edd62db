"""Transcripts and OBF: a game or a position on each line, although a typed game may take many lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engines.errors import IllegalMove, InputError
from engines.position import PASS, Move, Position
from engines.records.annotated import AnnotatedGame
from engines.records.formats import MAX_TAG_CHARACTERS, Entry, Source, quoted
from engines.reversi.formats import parse_diagram, transcript_moves
from engines.reversi.obf import scored_move
from engines.reversi.rules import START

DIAGRAM = r"(?i)^[ \t]*(?:[-xo*.]{64}|[-xo*.]{8}\n[-xo*.]{8}\n|(?:[-xo*.]{8}[ /]){7})"
_DIAGRAM_LINE = re.compile(r"(?i)[-xo*._bw/\s]{16}")
_ROW = re.compile(r"(?i)(?:[-xo*._]\s*){8}")
_NUMBER = re.compile(r"[0-9]{1,3}(?=[.):\s])")
_SCORE = re.compile(r"\s(?:[+−][0-9]{1,2}|[0-9]{1,2}[–—][0-9]{1,2}|\*)$")
_MAX_PLIES = 130


def write_transcript(game: AnnotatedGame) -> str:
    """One line, without passes. A game from a set-up position has its diagram first."""
    moves = "".join(move for move in game.moves if move != PASS)
    return f"{moves}\n" if moves and game.start.key() == START.key() else f"{game.start}; {moves}".rstrip() + "\n"


def write_obf(game: AnnotatedGame) -> str:
    scores = "" if game.root.children else game.tags.get("Scores", "")
    return f"{game.end.position}; {scores}".rstrip() + "\n"


def play_moves(position: Position, moves: list[Move]) -> Position:
    """Forced passes may be written or left out, and those after the end are ignored. Raises IllegalMove."""
    for move in moves:
        if move != PASS and position.must_pass():
            position = position.play(PASS)
        if move != PASS or not position.outcome():
            try:
                position = position.play(move)
            except IllegalMove:
                number = sum(each.last_move != PASS for each in position.history())
                why = ": the game is over" * bool(position.outcome())
                mover = position.game.side_names[position.turn]
                raise IllegalMove(f"{move!r} is not a legal move for {mover} at move {number}{why}") from None
    return position


@dataclass
class _OpenGame:
    """A game of a transcript that further lines may go on with."""

    line: int
    position: Position | None
    """None once it has gone wrong."""
    moves_on_line: int
    lines: int = 1
    is_unclear: bool = True
    """Whether each of its lines could also be a game."""

    def entries(self) -> Iterator[Entry]:
        if self.position:
            doubt = f"{self.lines} short lines are read as one game: put blank lines between games"
            doubt *= self.is_unclear and self.lines > 1
            yield Entry(self.line, AnnotatedGame.of_position(self.position), doubt)


def read_lines(source: Source) -> Iterator[Entry]:
    game = _OpenGame(0, None, 0)
    for number, line, after_blank in _content(source):
        if _DIAGRAM_LINE.match(line) or _ROW.fullmatch(line) or len(line) > MAX_TAG_CHARACTERS:
            yield from game.entries()
            game = _OpenGame(number, None, 0)
            try:
                yield Entry(number, _read_diagram_line(line))
            except InputError as error:
                yield Entry(number, None, str(error))
            continue
        written = _NUMBER.match(line)
        numbered_on = bool(written and int(written[0]) > 1)
        alone, count, problem = _after(START, line)
        further, _, problem_further = _after(game.position, line) if game.position else (None, 0, "")
        is_short = count <= 2 and game.moves_on_line <= 2
        begins = after_blank or bool(written and not numbered_on)
        if further and (not alone or numbered_on or (not begins and (is_short or game.lines > 1))):
            game.position, game.lines, game.is_unclear = further, game.lines + 1, game.is_unclear and bool(alone)
            game.is_unclear &= not numbered_on
            continue
        is_unfinished = not (game.position and game.position.outcome())
        # A long line is a game of its own, even in a list whose games are numbered.
        belongs = is_unfinished and not begins and (game.lines > 1 or (numbered_on and count <= 2 and game.line > 0))
        if belongs and (not alone or (is_short and (numbered_on or game.position is None))):
            if game.position:
                yield Entry(number, None, problem_further)
            game.position, game.lines = None, game.lines + 1
            continue
        yield from game.entries()
        game = _OpenGame(number, alone, count)
        if not alone:
            yield Entry(number, None, problem)
    yield from game.entries()


def _after(position: Position, line: str) -> tuple[Position | None, int, str]:
    """The position after a line's moves, their number, and what is wrong with them."""
    moves: list[Move] = []
    try:
        moves = transcript_moves(_SCORE.sub("", line))
        if not moves:
            raise InputError(f"{quoted(line)} holds no move")
        return play_moves(position, moves[:_MAX_PLIES]), len(moves), ""
    except InputError as error:
        return None, len(moves), str(error)


def _content(source: Source) -> Iterator[tuple[int, str, bool]]:
    """The lines that say something, each with whether a gap comes before it. A diagram's rows are joined."""
    rows: list[str] = []
    after_blank, number = False, 0
    for number, text in source.lines():
        line = re.split("[%#]", text, maxsplit=1)[0].strip().strip('"')
        if not line.strip(",; \t"):
            after_blank = True
        elif len(rows) < 8 and _ROW.fullmatch(line):
            rows.append(line)
        else:
            if 0 < len(rows) < 8:
                yield number - len(rows), " ".join(rows), True
                rows = []
            yield number - len(rows), " ".join([*rows, line]), after_blank
            rows, after_blank = [], False
    if rows:
        yield number + 1 - len(rows), " ".join(rows), True


def _read_diagram_line(line: str) -> AnnotatedGame:
    if len(line) > MAX_TAG_CHARACTERS:
        raise InputError(f"the line is longer than the limit of {MAX_TAG_CHARACTERS:,} characters")
    diagram, _, rest = line.partition(";")
    if not rest and (moves := re.search(r"(?i)\s[a-h][1-8]", diagram)):
        diagram, rest = line[: moves.start()], line[moves.start() :]
    start = parse_diagram(diagram)
    if ":" not in rest:
        return AnnotatedGame.of_position(play_moves(start, transcript_moves(rest)))
    scores = [scored_move(start, entry.strip()) for entry in rest.split(";") if entry.strip()]
    game = AnnotatedGame.of_position(start)
    game.tags["Scores"] = " ".join(f"{'PA' if move == PASS else move.upper()}:{score:+g};" for move, score in scores)
    return game
