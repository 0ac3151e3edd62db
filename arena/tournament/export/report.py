"""One HTML file that needs nothing else: standings, crosstable, plots, replayable games and a page for each player."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, TextIO

import jinja2

from arena.match.record import GameRecord
from arena.ticks import round_ticks
from arena.tournament import summary
from arena.tournament.curves import Curve, curves_of
from arena.tournament.export.source import ExportSource
from arena.wording import describe_outcome, points_text, result_text, seconds_text, short_seconds
from assets import ASSETS
from engines.game import Game
from engines.position import Piece, Side
from engines.records.annotated import AnnotatedGame

MAX_GAMES = 10_000
"""A larger event shows its forfeits first, and then its earliest games."""
_PLOT = {"left": 52, "top": 8, "width": 280, "height": 170}
_FIRST_CODE = ord("0")


def write_report(source: ExportSource, file: TextIO) -> None:
    game, standings = source.state.game, source.standings
    kept = {row.id for row in sorted(source.rows, key=lambda row: row.forfeiter is None)[:MAX_GAMES]}
    kinds: dict[Piece, int] = {}
    games: list[list[object]] = []
    forfeits = defaultdict(list)
    for row in (row for row in source.rows if row.id in kept):
        record = source.store.games.record(row.id)
        ending = describe_outcome(game, record.outcome) + " (duplicate)" * (row.id in source.state.results.duplicates)
        if incident := record.incident:
            forfeits[row.first if incident.side is Side.FIRST else row.second].append((len(games), record, incident))
        games.append([row.first, row.second, result_text(record.outcome.winner), ending, *_replay(game, record, kinds)])

    players = [player for player in standings.players if player.problem is None]
    curves = curves_of(source.store, source.state, [player.seat for player in players])
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ASSETS / "templates"), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    page = environment.get_template("report.html").stream(
        game=game,
        standings=standings,
        starters=players,
        summary=summary,
        headings=[heading for heading, cell in summary.CELLS.items() if any(map(cell, standings.players))],
        points_text=points_text,
        seconds_text=seconds_text,
        forfeits=forfeits,
        games_shown=len(games),
        plot_area=_PLOT,
        plots=[
            _plot("Elo by games played", curves.ratings, "{:+.0f}".format),
            _plot("Depth by move", curves.depths, "{:g}".format),
            _plot("Time by move", curves.seconds, short_seconds),
        ],
        data={
            "names": standings.names(),
            "games": games,
            "rows": game.files.board_rows or game.vocabulary.table_rows,
            "board": game.files.board_drawing,
            "squares": game.files.square_colours,
            "pieces": [game.files.drawing_of(piece) for piece in kinds],
        },
    )
    file.writelines(page)


def _replay(game: Game, record: GameRecord, kinds: dict[Piece, int]) -> tuple[str, str | list[str]]:
    """The notation, and what changes on the board at each ply: a character for the square and one for the piece.

    A game without a board of squares has a diagram in text for each ply instead.
    """
    index = {name: number for number, name in enumerate(game.vocabulary.squares)}
    root = AnnotatedGame.of_moves(game.start(record.start), record.moves).root
    line = [node.position for node in root.walk()]
    notation = " ".join("\xa0".join(word.split()) for word in map(type(line[0]).notation, line, record.moves))
    if not (game.files.board_rows or game.vocabulary.table_rows):
        return notation, [position.diagram() for position in line]
    before: Mapping[str, Piece] = {}
    steps = []
    for position in line:
        pieces = position.pieces()
        changes = [(square, 0) for square in before.keys() - pieces.keys()]
        changes += [
            (square, kinds.setdefault(piece, len(kinds)) + 1) for square, piece in pieces.items() - before.items()
        ]
        steps.append(
            "".join(chr(_FIRST_CODE + index[square]) + chr(_FIRST_CODE + kind) for square, kind in sorted(changes))
        )
        before = pieces
    return notation, " ".join(steps)


def _plot(title: str, curves: Mapping[str, Curve], format: Callable[[float], str]) -> dict[str, Any]:
    points = [point for curve in curves.values() for point in curve] or [(1.0, 0.0)]
    xs = round_ticks(0, max(2, *(x for x, _ in points)), 2)
    ys = round_ticks(min(0, *(y for _, y in points)), max(0, *(y for _, y in points)), 4)

    def at(x: float, y: float) -> tuple[float, float]:
        height = (ys[-1] - y) / (ys[-1] - ys[0]) * _PLOT["height"]
        return round(_PLOT["left"] + x / xs[-1] * _PLOT["width"], 1), round(_PLOT["top"] + height, 1)

    return {
        "title": title,
        "x_ticks": [(at(x, 0)[0], f"{x:,.0f}") for x in xs],
        "y_ticks": [(at(0, y)[1], format(y)) for y in ys],
        "lines": {name: " ".join("{},{}".format(*at(*point)) for point in curve) for name, curve in curves.items()},
    }
