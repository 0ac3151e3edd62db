"""What can be done to a stored event from its menu, and the questions that a resume may need answered."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMenu, QWidget

from arena.gui.background import Errand, Result
from arena.gui.games.dialogs import ask, ask_name, choose_target, format_filters
from arena.tournament.entry import Change, enter_players, find_changes
from arena.tournament.export.formats import export_event
from arena.tournament.store import Store, StoredEvent
from engines.catalog import get_game
from players.spec_text import parse_entrants


class EventActions(QObject):
    changed = Signal(object)
    """With the event's name now, or None if it is gone."""
    ready_to_resume = Signal(object)
    exported = Signal(str)

    def __init__(self, parent: QWidget, on_error: Callable[[str], None]) -> None:
        super().__init__(parent)
        self._window, self._on_error = parent, on_error
        self._errand = Errand(self, on_error)

    def fill(self, menu: QMenu, event: StoredEvent, *, is_running: bool) -> None:
        menu.clear()
        menu.addAction("Export…", lambda: self.export(event))
        entries = (
            ("Add or replace bots…", self.enter_bots),
            ("Add or replace by SPEC…", self._enter_spec),
            ("Pick up edited players", self.resume),
        )
        for text, action in (*(() if event.imported else entries), ("Rename…", self.rename), ("Delete…", self.delete)):
            menu.addAction(text, partial(action, event)).setEnabled(not is_running)

    def export(self, event: StoredEvent, path: Path | None = None) -> None:
        kinds = format_filters(get_game(event.settings.game)) | {
            ".csv": "Marks",
            ".json": "All data",
            ".html": "Report",
        }
        if target := path or choose_target(self._window, "Export", event.name, kinds):
            self._with_store(
                lambda store: export_event(store, event, target), lambda _: self.exported.emit(str(target))
            )

    def rename(self, event: StoredEvent) -> None:
        if name := ask_name(self._window, event.name):
            self._with_store(lambda store: store.rename_event(event, name), lambda _: self.changed.emit(name))

    def delete(self, event: StoredEvent) -> None:
        if ask(self._window, f"Delete {event.name} and its games for good?", "Delete"):
            self._with_store(lambda store: store.delete_event(event), lambda _: self.changed.emit(None))

    def enter_bots(self, event: StoredEvent) -> None:
        self.enter(
            event, QFileDialog.getOpenFileNames(self._window, "Add or replace bots", filter="Bots (*.py *.zip)")[0]
        )

    def enter(self, event: StoredEvent, texts: list[str]) -> None:
        """A player with an entrant's name replaces it, and any other is a late entrant."""
        if texts:
            game = get_game(event.settings.game)
            self._with_store(
                lambda store: enter_players(store, event, parse_entrants(texts, game)),
                lambda _: self.changed.emit(event.name),
            )

    def resume(self, event: StoredEvent) -> None:
        self._with_store(lambda store: find_changes(store, event), lambda changes: self._settle(event, changes))

    def _enter_spec(self, event: StoredEvent) -> None:
        text, accepted = QInputDialog.getText(
            self._window, "Add or replace a player", "A SPEC, such as minmax depth=2:"
        )
        self.enter(event, [text] if accepted else [])

    def _settle(self, event: StoredEvent, changes: list[Change]) -> None:
        if lost := [change.name for change in changes if change.now is None]:
            self._on_error(f"{', '.join(lost)} can no longer be found: put it back, or replace it")
            return
        answer = "Keep the stored versions"
        if changes:
            names = ", ".join(change.name for change in changes[:10]) + ", …" * (len(changes) > 10)
            keep = [answer] if all(change.can_keep for change in changes) else []
            answer = ask(self._window, f"Changed since they entered: {names}.", "Play their games again", *keep)
        if answer == "Play their games again":
            specs = [change.now for change in changes if change.now]
            self._with_store(
                lambda store: enter_players(store, event, specs), lambda _: self.ready_to_resume.emit(event)
            )
        elif answer:
            self.ready_to_resume.emit(event)

    def _with_store(self, work: Callable[[Store], Result], on_done: Callable[[Result], object]) -> None:
        def run() -> Result:
            with Store() as store:
                return work(store)

        self._on_error("")
        self._errand.start(run, on_done)
