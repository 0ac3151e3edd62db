"""Stored games as annotated games, with the tags and comments that Cute Chess gives to an engine's game."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from arena.match.record import GameRecord, MoveRecord
from arena.match.setup import limits_for
from arena.tournament.store import Store
from arena.wording import describe_outcome
from engines.catalog import get_game
from engines.position import Side
from engines.records.annotated import AnnotatedGame
from engines.records.readouts import search_readout
from players.search.limits import Limits

_TERMINATIONS = {
    "timeout": "time forfeit",
    "illegal-move": "illegal move",
    "crash": "abandoned",
    "adjudication": "adjudication",
    "move-limit": "adjudication",
    "tablebase": "adjudication",
}


class Sheets:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._limits: dict[int, dict[int, Limits]] = {}

    def annotated(self, game_id: int) -> AnnotatedGame:
        if tree := self._store.tree(game_id):
            return tree.annotated(game_id)
        record = self._store.record(game_id)
        event, row = self._store.place_of(game_id)
        if not {row.first, row.second} <= self._limits.get(event.id, {}).keys():
            self._limits[event.id] = {
                entrant.seat: limits_for(self._store.spec(entrant), event.settings.limits)
                for entrant in self._store.entrants(event)
            }
        limits = self._limits[event.id]
        has_rounds = event.settings.format in ("swiss", "knockout")
        number = f"{row.round + 1}.{row.pair + 1}" if has_rounds else str(row.pair + 1)
        game = annotate(record, event.name, number, {Side.FIRST: limits[row.first], Side.SECOND: limits[row.second]})
        game.id = game_id
        return game


def annotate(record: GameRecord, event: str, round: str, limits: Mapping[Side, Limits]) -> AnnotatedGame:
    game = AnnotatedGame.of_moves(get_game(record.game).start(record.start), record.moves)
    game.names, game.outcome = {side: record.name_of(side) for side in Side}, record.outcome
    for node, ply in zip(game.root.line(), record.plies, strict=True):
        node.readout = _readout(ply)
    game.end.comment = describe_outcome(game.game, record.outcome)
    started, seconds = datetime.fromtimestamp(record.started).astimezone(), int(record.seconds + 0.5)
    game.tags = {
        "Event": event,
        "Round": round,
        "Date": f"{started:%Y.%m.%d}",
        "Time": f"{started:%H:%M:%S}",
        "GameDuration": f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}",
        "GameStartTime": started.isoformat(timespec="milliseconds"),
        "GameEndTime": (started + timedelta(seconds=record.seconds)).isoformat(timespec="milliseconds"),
        "PlyCount": str(len(record.plies)),
    }
    if record.outcome.reason in _TERMINATIONS:
        game.tags["Termination"] = _TERMINATIONS[record.outcome.reason]
    controls = {f"{game.game.side_names[side]}TimeControl": _time_control(limits[side]) for side in Side}
    game.tags |= controls if len(set(controls.values())) > 1 else {"TimeControl": _time_control(limits[Side.FIRST])}
    return game


def _readout(ply: MoveRecord) -> str:
    if not ply.was_chosen:
        return "book" if ply.source == "opening" else ""
    return search_readout(ply.info.score, ply.info.depth, ply.seconds) if ply.info else f"{ply.seconds:.3f}s"


def _time_control(limits: Limits) -> str:
    if limits.tc:
        return str(limits.tc).removesuffix("+0")
    return f"{limits.move_time:g}/move" if limits.move_time else "-"
