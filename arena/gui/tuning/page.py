"""The Tuning page."""

import importlib
from pathlib import Path

from PySide6.QtWidgets import QStackedWidget

from arena.gui.page import Desk, Page
from arena.gui.tuning.bench import Bench, Tab
from arena.gui.widgets import Segments, column, padded
from arena.tuning.draft import Draft
from arena.tuning.history import History
from engines.catalog import get_game


class TuningPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        game = get_game(str(desk.settings.value("tuning/game", "reversi")))
        self.bench = Bench(desk, Draft.recall(History(game, desk.roster)), self)
        runs = Path(__file__).parent / "runs"
        names = [name for name in ("Fit", "SPSA", "Sweep", "Prove") if (runs / f"{name.lower()}.py").exists()]
        self._tabs: dict[str, Tab] = {}
        self._stack = QStackedWidget()
        choice = Segments("View", ["Position", *names])
        choice.chosen.connect(lambda index: index and self.show_tab(names[index - 1]))
        self.setLayout(padded(column(choice, self._stack, grow=self._stack), 16))

    def show_tab(self, name: str) -> Tab:
        if name not in self._tabs:
            module = importlib.import_module(f"{__package__}.runs.{name.lower()}")
            self._tabs[name] = getattr(module, f"{name.capitalize()}Tab")(self.bench)
            self._stack.addWidget(self._tabs[name])
        self._stack.setCurrentWidget(self._tabs[name])
        return self._tabs[name]

    def shut_down(self) -> None:
        for tab in self._tabs.values():
            tab.shut_down()
