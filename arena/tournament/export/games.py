"""An event's games, as JSON or in a record format of their game."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, TextIO

import msgspec

from arena.match.record import GameRecord, MoveRecord
from arena.match.setup import limits_for
from arena.match.wording import describe_outcome
from arena.tournament.export.source import ExportSource
from arena.tournament.results import GameRow
from arena.tournament.store import Store
from arena.tournament.summary import standings_document
from engines.annotated import AnnotatedGame
from engines.catalog import get_game
from engines.files import ScoreSheet, SheetMove
from engines.game import Side
from players.limits import Limits

JSON_VERSION = 1


def write_json(source: ExportSource, file: TextIO) -> None:
    """One game on each line, so that a large event is never in memory whole."""
    head = {"version": JSON_VERSION, **standings_document(source.standings)}
    file.write(msgspec.json.encode(head).decode().removesuffix("}") + ',"games":[')
    for number, (row, record, is_duplicate) in enumerate(source.games()):
        document = _game_document(row, record) | {"duplicate": is_duplicate}
        file.write(("," if number else "") + "\n" + msgspec.json.encode(document).decode())
    file.write("\n]}\n")


def _game_document(row: GameRow, record: GameRecord) -> dict[str, Any]:
    return {
        "first": record.first,
        "second": record.second,
        "start": record.start,
        "moves": record.moves,
        "winner": record.outcome.winner,
        "reason": record.outcome.reason,
        "margin": record.outcome.margin,
        "round": row.round + 1,
        "pair": row.pair + 1,
        "opening_plies": sum(ply.source == "opening" for ply in record.plies),
        "first_backend": record.backends[0],
        "second_backend": record.backends[1],
        "forfeit": record.incident,
        "details": [_ply_document(ply) for ply in record.plies],
    }


def _ply_document(ply: MoveRecord) -> dict[str, Any]:
    document: dict[str, Any] = {"source": ply.source, "seconds": round(ply.seconds, 6)}
    if ply.clock is not None:
        document["clock"] = round(ply.clock, 6)
    if info := ply.info:
        document |= {"depth": info.depth, "nodes": info.nodes, "pv": info.pv, "counters": info.extra}
        if info.score:
            document |= {"score": info.score.value, "proven": info.score.proven, "plies": info.score.plies}
    return document | ({"output": ply.output} if ply.output else {})


def write_records(source: ExportSource, write: Callable[[ScoreSheet], str], file: TextIO) -> None:
    event = source.state.event
    limits = {
        seat: limits_for(source.store.spec(entrant), event.settings.limits)
        for seat, entrant in source.state.entrants.items()
    }
    has_rounds = event.settings.format in ("swiss", "knockout")
    for row, record, _ in source.games():
        number = f"{row.round + 1}.{row.pair + 1}" if has_rounds else str(row.pair + 1)
        by_side = {Side.FIRST: limits[row.first], Side.SECOND: limits[row.second]}
        file.write(write(score_sheet(record, event.name, number, by_side)))


class Sheets:
    """Stored games as annotated games."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._limits: dict[int, dict[int, Limits]] = {}

    def annotated(self, game_id: int) -> AnnotatedGame:
        if tree := self._store.tree(game_id):
            return tree.annotated(game_id)
        record = self._store.record(game_id)
        event, row = self._store.place_of(game_id)
        if event.id not in self._limits:
            self._limits[event.id] = {
                entrant.seat: limits_for(self._store.spec(entrant), event.settings.limits)
                for entrant in self._store.entrants(event)
            }
        limits = self._limits[event.id]
        has_rounds = event.settings.format in ("swiss", "knockout")
        number = f"{row.round + 1}.{row.pair + 1}" if has_rounds else str(row.pair + 1)
        by_side = {Side.FIRST: limits[row.first], Side.SECOND: limits[row.second]}
        game = get_game(record.game).files.annotate(score_sheet(record, event.name, number, by_side))
        game.id = game_id
        return game


def score_sheet(record: GameRecord, event: str, round: str, limits: Mapping[Side, Limits]) -> ScoreSheet:
    game = get_game(record.game)
    return ScoreSheet(
        event=event,
        round=round,
        names={side: record.name_of(side) for side in Side},
        start=game.start(record.start),
        moves=tuple(map(_sheet_move, record.plies)),
        outcome=record.outcome,
        ending=describe_outcome(game, record.outcome),
        time_controls={side: _time_control(limits[side]) for side in Side},
        started=datetime.fromtimestamp(record.started).astimezone(),
        seconds=record.seconds,
    )


def _sheet_move(ply: MoveRecord) -> SheetMove:
    score, depth = (ply.info.score, ply.info.depth) if ply.info else (None, 0)
    return SheetMove(ply.move, ply.source == "opening", ply.seconds, score, depth)


def _time_control(limits: Limits) -> str:
    if limits.tc:
        return str(limits.tc).removesuffix("+0")
    return f"{limits.move_time:g}/move" if limits.move_time else "-"
