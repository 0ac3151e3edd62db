"""A game's record as an annotated game, with the tags and comments that Cute Chess gives to an engine's game."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from arena.match.record import GameRecord, MoveRecord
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
