"""Finds games by player, result, event and date."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from arena.tournament.listings import COUNTS, search_key
from engines.errors import InputError

Result = Literal["", "first", "second", "draw", "none", "won", "lost"]
"""`won` and `lost` are the player's."""
ORDERS = {"newest": "listings.id", "date": "date", "first": "first_key", "second": "second_key"}
ORDERS |= {"game": "game", "result": "result", "plies": "plies", "event": "title_key"}

_DATE = r"([0-9]{4})(?:[-./]([0-9]{1,2})(?:[-./]([0-9]{1,2}))?)?"
_SPAN = re.compile(rf"(?:{_DATE})?(?: *(\.\.|–|-|to) *(?:{_DATE})?)?")


class Listing(NamedTuple):
    id: int
    source: str
    """played, analysis, tournament or import."""
    game: str
    first: str
    second: str
    result: str
    margin: int | None
    plies: int
    date: str
    event: str
    """The game's own, or else the name of its tournament or import."""
    can_go_on: bool


@dataclass(frozen=True)
class Query:
    """What is empty does not filter. Text matches where each of its words occurs, whatever the case and accents."""

    player: str = ""
    """`Ada vs Bob` finds their games with either colour."""
    result: Result = ""
    event: str = ""
    """Text in the game's Event tag, or in the name of its tournament or import."""
    dates: str = ""
    """2024, 2024-03, 2024-03-17, or a span such as 2019..2021, of which either end may be left out."""
    game: str = ""
    source: str = ""
    event_id: int | None = None
    order: str = "newest"
    descending: bool = True

    def sql(self, event_names: dict[int, str]) -> tuple[str, list[object]]:
        """Selects the ids. Raises InputError for dates that cannot be read."""
        values: list[object] = []

        def value(of: object) -> str:
            values.append(of)
            return f"?{len(values)}"

        def has(column: str, text: str) -> str:
            return "(" + (" AND ".join(f"instr({column}, {value(word)})" for word in _words(text)) or "1") + ")"

        one, other, *_ = *re.split(r"(?i) vs?\.? ", self.player, maxsplit=1), ""
        as_first = f"({has('first_key', one)} AND {has('second_key', other)})"
        as_second = f"({has('second_key', one)} AND {has('first_key', other)})"
        conditions = [COUNTS]
        if self.result in ("won", "lost"):
            first, second = ("first", "second") if self.result == "won" else ("second", "first")
            conditions.append(f"(result = '{first}' AND {as_first} OR result = '{second}' AND {as_second})")
        else:
            conditions += [f"({as_first} OR {as_second})", *([f"result = {value(self.result)}"] if self.result else [])]
        if words := _words(self.event):
            named = [str(key) for key, name in event_names.items() if all(word in search_key(name) for word in words)]
            conditions.append(f"({has('title_key', self.event)} OR event IN ({','.join(named)}))")
        if self.dates.strip():
            earliest, latest = date_span(self.dates)
            conditions.append(f"date != '' AND date >= {value(earliest)} AND date < {value(latest + '~')}")
        for column, wanted in (("game", self.game), ("source", self.source), ("event", self.event_id)):
            conditions += [f"{column} = {value(wanted)}"] if wanted else []
        way = "DESC" if self.descending else "ASC"
        order = ", ".join(f"{column} {way}" for column in dict.fromkeys((ORDERS[self.order], "listings.id")))
        return f"SELECT id FROM listings WHERE {' AND '.join(conditions)} ORDER BY {order}", values


def date_span(text: str) -> tuple[str, str]:
    """The beginnings of the earliest and the latest date. Raises InputError."""
    found = _SPAN.fullmatch(text.strip())
    try:
        if not found:
            raise ValueError
        ends = []
        for parts in (found.groups()[:3], found.groups()[4:]):
            numbers = [int(part) for part in parts if part]
            known = (0, 4, 7, 10)[len(numbers)]
            ends.append(date(*[*numbers, 1, 1, 1][:3]).isoformat()[:known])
    except ValueError:
        raise InputError("write a date as 2024, 2024-03 or 2024-03-17, and a span as 2019..2021") from None
    return ends[0], ends[1] if found[4] else ends[0]


def _words(text: str) -> list[str]:
    return search_key(text.encode(errors="replace").decode()).replace(",", " ").split()[:20]
