"""The line by which a stored game is listed and found."""

import re
import time
import unicodedata
from functools import lru_cache

from arena.match.record import GameRecord
from engines.position import Outcome, Side
from engines.records.annotated import AnnotatedGame

COLUMNS = "game, first, second, result, margin, plies, date, title, first_key, second_key, title_key"
COUNTS = "listings.id NOT IN (SELECT id FROM games WHERE superseded)"
"""An SQL condition: the listed game has not been superseded."""

ListingValues = tuple[str | int | None, ...]
"""For `COLUMNS`."""


def listing_of_record(record: GameRecord) -> ListingValues:
    date = time.strftime("%Y-%m-%d", time.localtime(record.started))
    return _values(record.game, record.first, record.second, record.outcome, len(record.plies), date, "")


def listing_of(game: AnnotatedGame, usual_date: str = "") -> ListingValues:
    first, second = (game.names.get(side, "") for side in Side)
    date, title = iso_date(game.tags.get("Date") or game.tags.get("UTCDate", "")), game.tags.get("Event", "")
    return _values(game.game.name, first, second, game.outcome, len(game.root.line()), date or usual_date, title)


def _values(
    game: str, first: str, second: str, outcome: Outcome | None, plies: int, date: str, title: str
) -> ListingValues:
    result, margin = ((outcome.winner or "draw"), outcome.margin) if outcome else ("none", None)
    return game, first, second, str(result), margin, plies, date, title, *map(search_key, (first, second, title))


@lru_cache(4096)
def search_key(text: str) -> str:
    """Without case or accents."""
    return "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))


def iso_date(text: str) -> str:
    """As much as is known of a date that has its year first, or else its year alone."""
    found = re.match(r"\s*([0-9]{4})(?:[-./](0?[1-9]|1[0-2])\b(?:[-./](0?[1-9]|[12][0-9]|3[01])(?![0-9]))?)?", text)
    found = found or re.search(r"\b([0-9]{4})\b", text)
    return "-".join(part.zfill(2) for part in found.groups() if part) if found and int(found[1]) else ""
