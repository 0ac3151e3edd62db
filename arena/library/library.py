"""Games as annotated games, whatever their origin, and the saving of those that belong to no event."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from arena.library.search import Listing, Query
from arena.match.record import GameRecord
from arena.tournament.export.sheets import Sheets
from arena.tournament.listings import COLUMNS, INSERT_LISTING, listing_of
from arena.tournament.store import Store, packed
from arena.tournament.trees import StoredTree
from engines.errors import InputError
from engines.records.annotated import AnnotatedGame


class Unfinished(NamedTuple):
    game: AnnotatedGame
    state: bytes


class Library(Store):
    """For use by one thread. Open it with `create=True` in order to save."""

    def __init__(self, path: Path | str | None = None, *, create: bool = False) -> None:
        super().__init__(path, create=create)
        self._sheets = Sheets(self)

    def load(self, game_id: int) -> AnnotatedGame:
        """With its saved side lines and comments. Raises InputError if it has been deleted."""
        return self._sheets.annotated(game_id)

    def search(self, query: Query) -> list[int]:
        """The ids of the games. Raises InputError."""
        select, values = query.sql(dict(self._query("SELECT id, name FROM events")))
        # As one value, so that SQLite does all of the work, and holds up no other thread meanwhile.
        ids = self._query(f"SELECT json_group_array(id) FROM ({select})", *values)[0][0]
        return msgspec.json.decode(ids, type=list[int])

    def has_games(self) -> bool:
        return bool(self._query("SELECT 1 FROM listings LIMIT 1"))

    def listings(self, ids: Sequence[int]) -> dict[int, Listing]:
        rows = self._query(
            f"""SELECT listings.id, source, game, first, second, result, margin, plies, date,
                iif(title = '', coalesce(name, ''), title), listings.id IN (SELECT game FROM unfinished)
            FROM listings LEFT JOIN events ON event = events.id WHERE listings.id IN ({",".join("?" * len(ids))})""",
            *ids,
        )
        return {row[0]: Listing(*row) for row in rows}

    def save(self, game: AnnotatedGame) -> int:
        """Keep a game's side lines, comments and tags. One that is not in the database enters it, and gets its `id`."""
        with self._database.writing():
            game.id = self._put(game, "analysis")
        return game.id

    def save_played(self, game: AnnotatedGame, state: bytes | None, record: GameRecord | None = None) -> int:
        """Save a game of the Play page as it goes, and set its `id`. What was annotated in the meantime is kept.

        `state` is whatever is needed to go on with the game, and None once it is over or given up.
        """
        with self._database.writing() as connection:
            earlier = self.tree(game.id) if game.id else None
            game_id = self._put(_with_notes_of(earlier, game) if earlier else game, "played")
            connection.execute("DELETE FROM unfinished WHERE game = ?", (game_id,))
            connection.execute("DELETE FROM records WHERE game = ?", (game_id,))
            if state is not None:
                connection.execute("INSERT INTO unfinished VALUES (?, ?, ?)", (game_id, time.time(), state))
            if record:
                connection.execute("INSERT INTO records VALUES (?, ?)", (game_id, packed(record)))
        game.id = game_id
        return game_id

    def unfinished(self, game_id: int | None = None) -> Unfinished | None:
        """That game if it can go on, or without an id the one that was saved last."""
        query = "SELECT game, state FROM unfinished WHERE game = coalesce(?, game) ORDER BY saved DESC LIMIT 1"
        return next((Unfinished(self.load(found), state) for found, state in self._query(query, game_id)), None)

    def delete_games(self, game_ids: list[int]) -> None:
        """Raises InputError for a tournament's games, which its standings need."""
        with self._database.writing() as connection:
            for game_id in game_ids:
                if self._query("SELECT 1 FROM listings WHERE id = ? AND source = 'tournament'", game_id):
                    raise InputError("a tournament's games go only with the whole event, on the Tournaments page")
                event = "(SELECT event FROM listings WHERE id = ?)"
                connection.execute(f"UPDATE events SET planned_games = planned_games - 1 WHERE id = {event}", [game_id])
                connection.execute("DELETE FROM listings WHERE id = ?", (game_id,))

    def _put(self, game: AnnotatedGame, source: str) -> int:
        # A board without players or a date is listed under the day on which it was last worked on.
        values, game_id = listing_of(game, "" if game.names else time.strftime("%Y-%m-%d")), game.id
        if game_id and self._query("SELECT 1 FROM listings WHERE id = ?", game_id):
            # An event's games stay listed as they were played.
            marks = ", ".join("?" * len(values))
            self._query(f"UPDATE listings SET ({COLUMNS}) = ({marks}) WHERE id = ? AND event IS NULL", *values, game_id)
        else:
            with self._database.reading() as connection:
                game_id = connection.execute(INSERT_LISTING, (None, source, *values)).lastrowid
        assert game_id
        self._query("INSERT OR REPLACE INTO trees VALUES (?, ?)", game_id, packed(StoredTree.of(game)))
        return game_id


def _with_notes_of(earlier: StoredTree, game: AnnotatedGame) -> AnnotatedGame:
    """The game's main line in the earlier tree. Moves that were taken back go, unless somebody annotated them."""
    if not (earlier.branches or earlier.notes) or earlier.start != str(game.start):
        return game
    merged = earlier.annotated(game.id)
    old_end, node = merged.end, merged.root
    for played in game.root.line():
        assert played.move
        node = node.play(played.move)
        node.readout = played.readout or node.readout
        node.comment = played.comment or node.comment
    node.promote()
    kept = {merged.root, *node.path()}
    while old_end not in kept and not (old_end.children or old_end.comment or old_end.glyphs):
        assert old_end.parent
        old_end.remove()
        old_end = old_end.parent
    if node.children and node.parent and node.move:
        # What follows the last move is analysis: it becomes a side line, so that it does not pass for the game.
        ending = node.parent.append(node.move)
        ending.readout = node.readout
        ending.promote()
    merged.names, merged.tags, merged.outcome = game.names, merged.tags | game.tags, game.outcome
    return merged
