"""The row of fields that narrows the list of games."""

from typing import cast

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from arena.gui.widgets.parts import Notice, column, combo, line_edit, row, tooltip
from arena.storage.rows import StoredEvent
from arena.storage.search import Query, Result, date_span
from engines.catalog import all_games
from engines.errors import InputError
from engines.game import Game

_ANALYSED = "Analysed"
_SOURCES = {
    "All games": "",
    "Played": "played",
    _ANALYSED: "",
    "All tournaments": "tournament",
    "All imports": "import",
}
_RESULTS = {"Any result": "", "1–0": "first", "½–½": "draw", "0–1": "second", "No result": "none"}
_PLAYERS_RESULTS = {"Player won": "won", "Player lost": "lost"}


class Filters(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.player, self.event_text = line_edit("Player", "Player, or one vs another"), line_edit("Event", "Event")
        self.dates, self.notice = line_edit("Date", "Date: 2024-03, 2019..2021"), Notice()
        self.dates.setToolTip(tooltip("A year, a month or a day, the year first; or a span, with .. between its ends."))
        self.collection = combo("Collection", _SOURCES)
        self.game = combo("Game", {"Any game": ""} | {game.title: game.name for game in all_games()})
        self.result = combo("Result", _RESULTS | _PLAYERS_RESULTS)
        self._events: dict[int, StoredEvent] = {}
        fields = self.collection, self.player, self.event_text, self.dates, self.result, self.game
        shares = 20, 22, 16, 20, 12, 12
        self.setLayout(column(row(*fields, grow=dict(zip(fields, shares, strict=True))), self.notice))
        for text in (self.player, self.event_text, self.dates):
            text.textChanged.connect(self.changed)
        for box in (self.collection, self.result, self.game):
            box.currentIndexChanged.connect(self.changed)

    @property
    def chosen_event(self) -> StoredEvent | None:
        return self._events.get(self.collection.currentData())

    @property
    def chosen_game(self) -> Game | None:
        name = self.chosen_event.settings.game if self.chosen_event else self.game.currentData()
        return next((game for game in all_games() if game.name == name), None)

    @property
    def wants_analysed(self) -> bool:
        """No Query can say this."""
        return self.collection.currentIndex() == list(_SOURCES).index(_ANALYSED)

    def query(self) -> Query | None:
        """None while the dates cannot be read."""
        try:
            date_span(self.dates.text())
        except InputError as error:
            self.notice.say(str(error))
            return None
        needs_player = self.result.currentData() in _PLAYERS_RESULTS.values() and not self.player.text().strip()
        self.notice.say("Name a player, to see what they won or lost." * needs_player)
        event = self.chosen_event
        return Query(
            self.player.text(),
            cast(Result, self.result.currentData()),
            self.event_text.text(),
            self.dates.text(),
            self.game.currentData(),
            "" if event else self.collection.currentData(),
            event.id if event else None,
        )

    def offer_events(self, events: list[StoredEvent]) -> None:
        box = self.collection
        chosen, place = box.currentData(), box.currentIndex()
        names = {event.id: event.name for event in self._events.values()}
        self._events = {event.id: event for event in events}
        if names == {event.id: event.name for event in events}:
            return
        with QSignalBlocker(box):
            while box.count() > len(_SOURCES):
                box.removeItem(len(_SOURCES))
            if events:
                box.insertSeparator(len(_SOURCES))
            for event in events:
                box.addItem(event.name, event.id)
            box.setCurrentIndex(place if place < len(_SOURCES) else max(0, box.findData(chosen)))
        if box.currentData() != chosen:
            self.changed.emit()

    def show_only(self, event: StoredEvent | None) -> None:
        with QSignalBlocker(self):
            for text in (self.player, self.event_text, self.dates):
                text.clear()
            for box in (self.result, self.game):
                box.setCurrentIndex(0)
            self.collection.setCurrentIndex(max(0, self.collection.findData(event.id)) if event else 0)
        self.changed.emit()
