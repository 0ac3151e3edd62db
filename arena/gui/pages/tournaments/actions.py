"""What can be done to a stored event from its menu, and the questions that a resume may need answered."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMenu, QWidget

from arena.gui.background import BackgroundCall, Result
from arena.gui.widgets.dialogs import ask, ask_name, choose_target, format_filters
from arena.gui.widgets.parts import menu_text
from arena.storage.rows import StoredEvent
from arena.storage.store import Store
from arena.tournament.entry import ChangedEntrant, enter_players, find_changes
from arena.tournament.export.formats import export_event
from arena.wording import some_of
from engines.catalog import get_game
from players.specs.parsing import parse_entrants, parse_spec
from players.specs.spec import PlayerSpec

_BOTS = "Bots (*.py *.zip)"


class EventActions(QObject):
    changed = Signal(object)
    """With the event's name now, or None if it is gone."""
    ready_to_resume = Signal(object)
    reported = Signal(str)
    """With what has been done, in a sentence."""

    def __init__(self, parent: QWidget, on_error: Callable[[str], None]) -> None:
        super().__init__(parent)
        self._window, self._on_error = parent, on_error
        self._background = BackgroundCall(self, on_error)

    def fill(self, menu: QMenu, event: StoredEvent, names: Iterable[str], *, is_running: bool) -> None:
        menu.clear()
        if not event.imported:
            replacements = menu.addMenu("Replace one player")
            replacements.setEnabled(not is_running)
            for name in sorted(names, key=str.casefold):
                replacements.addAction(menu_text(name), partial(self.replace, event, name))
        entries = (
            ("Add or replace bots…", self._enter_bots),
            ("Add or replace by SPEC…", self._enter_spec),
            ("Pick up edited players", self.resume),
        )
        for text, action in (*(() if event.imported else entries), ("Rename…", self.rename), ("Delete…", self.delete)):
            menu.addAction(text, partial(action, event)).setEnabled(not is_running)

    def fill_exports(self, menu: QMenu, event: StoredEvent) -> None:
        menu.clear()
        for title, kinds in (
            ("Marks, for a spreadsheet…", {".csv": "Marks"}),
            ("Report, as a web page…", {".html": "Report"}),
            ("Games…", format_filters(get_game(event.settings.game))),
            ("All data, as JSON…", {".json": "All data"}),
        ):
            if kinds:
                menu.addAction(title, partial(self._export, event, kinds))

    def rename(self, event: StoredEvent) -> None:
        if name := ask_name(self._window, event.name):
            self._with_store(lambda store: store.rename_event(event, name), lambda _: self.changed.emit(name))

    def delete(self, event: StoredEvent) -> None:
        if ask(self._window, f"Delete {event.name} and its games for good?", "Delete"):
            self._with_store(lambda store: store.delete_event(event), lambda _: self.changed.emit(None))

    def replace(self, event: StoredEvent, name: str) -> None:
        """By a bot whose file may have any name."""
        if path := QFileDialog.getOpenFileName(self._window, f"Replace {name}", filter=_BOTS)[0]:
            game = get_game(event.settings.game)
            self._background.start(
                lambda: parse_spec(path, game), lambda spec: self._seat(event, [replace(spec, name=name)])
            )

    def resume(self, event: StoredEvent) -> None:
        self._with_store(lambda store: find_changes(store, event), lambda changes: self._settle(event, changes))

    def _export(self, event: StoredEvent, kinds: dict[str, str]) -> None:
        if target := choose_target(self._window, "Export", event.name, kinds):
            self.reported.emit(f"Writing {target}…")
            self._with_store(
                lambda store: export_event(store, event, target), lambda _: self.reported.emit(f"Wrote {target}")
            )

    def _enter_bots(self, event: StoredEvent) -> None:
        self._enter(event, QFileDialog.getOpenFileNames(self._window, "Add or replace bots", filter=_BOTS)[0])

    def _enter_spec(self, event: StoredEvent) -> None:
        text, accepted = QInputDialog.getText(
            self._window, "Add or replace a player", "A SPEC, such as minmax depth=2:"
        )
        self._enter(event, [text] if accepted else [])

    def _enter(self, event: StoredEvent, texts: list[str]) -> None:
        """A player with an entrant's name replaces it. Any other is a late entrant, which cannot be undone."""

        def read(store: Store) -> tuple[list[PlayerSpec], set[str]]:
            specs = parse_entrants(texts, get_game(event.settings.game))
            return specs, {entrant.name.casefold() for entrant in store.entrants(event)}

        def confirm(specs: list[PlayerSpec], known: set[str]) -> None:
            new = some_of([spec.name for spec in specs if spec.name.casefold() not in known])
            question = f"New to this event: {new}. For a resubmission under another name, choose Replace one player."
            if not new or ask(self._window, question, "Enter late"):
                self._seat(event, specs)

        if texts:
            self._with_store(read, lambda found: confirm(*found))

    def _seat(self, event: StoredEvent, specs: list[PlayerSpec]) -> None:
        def report(done: list[str]) -> None:
            self.changed.emit(event.name)
            news = f"{some_of(done, 3, '. ')}. Resume plays what is missing." if done else "No player has changed."
            self.reported.emit(news)

        self._with_store(lambda store: enter_players(store, event, specs), report)

    def _settle(self, event: StoredEvent, changes: list[ChangedEntrant]) -> None:
        if lost := [change.name for change in changes if change.now is None]:
            self._on_error(f"{', '.join(lost)} can no longer be found: put it back, or replace it")
            return
        answer = "Keep the stored versions"
        if changes:
            names = some_of([change.name for change in changes])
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
        self._on_error("")
        self._background.with_store(work, on_done)
