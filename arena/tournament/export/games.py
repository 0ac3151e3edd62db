"""An event's games, as JSON."""

from collections.abc import Iterator
from typing import Any, TextIO

import msgspec

from arena.match.record import GameRecord, MoveRecord
from arena.storage.rows import GameRow
from arena.storage.trees import StoredTree
from arena.tournament.export.source import ExportSource
from arena.tournament.summary import standings_document
from engines.position import Side

JSON_VERSION = 1


def write_json(source: ExportSource, file: TextIO) -> None:
    """One game on each line, so that a large event is never in memory whole."""
    head = {"version": JSON_VERSION, **standings_document(source.standings)}
    file.write(msgspec.json.encode(head).decode().removesuffix("}") + ',"games":[')
    for number, document in enumerate(_documents(source)):
        file.write(("," if number else "") + "\n" + msgspec.json.encode(document).decode())
    file.write("\n]}\n")


def _documents(source: ExportSource) -> Iterator[dict[str, Any]]:
    if source.state.event.imported:
        return map(_imported_document, filter(None, map(source.store.games.tree, source.ids())))
    return (_game_document(row, record) | {"duplicate": repeats} for row, record, repeats in source.games())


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


def _imported_document(tree: StoredTree) -> dict[str, Any]:
    outcome = tree.outcome
    return {
        "first": tree.names.get(Side.FIRST, ""),
        "second": tree.names.get(Side.SECOND, ""),
        "start": tree.start,
        "moves": tree.main_line(),
        "winner": outcome.winner if outcome else None,
        "reason": outcome.reason if outcome else "unfinished",
        "margin": outcome.margin if outcome else None,
        "tags": tree.tags,
    }
