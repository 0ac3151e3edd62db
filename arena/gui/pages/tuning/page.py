"""The Tuning page. Each game has a workspace of its own, so that its work goes on while another is shown."""

from typing import cast

from PySide6.QtWidgets import QStackedWidget

from arena.gui.boards.view import BoardView
from arena.gui.page import Page, SharedState
from arena.gui.pages.tuning.live_tab import LiveTab
from arena.gui.pages.tuning.state import TuningState, TuningTab
from arena.gui.pages.tuning.workspace import Workspace
from arena.gui.widgets.parts import column
from arena.tuning.sample_games import SampleGame
from engines.catalog import get_game
from engines.errors import InputError
from engines.evaluation.own_terms.measuring import MEASURING_PROCESS
from engines.game import Game
from engines.position import Position, Side
from engines.records.annotated import AnnotatedGame

_FIRST_GAME = "reversi"


class TuningPage(Page):
    def __init__(self, shared: SharedState) -> None:
        super().__init__(shared)
        self._workspaces: dict[Game, Workspace] = {}
        self._stack = QStackedWidget()
        self.setLayout(column(self._stack))
        try:
            self.show_game(str(shared.settings.value("tuning/game", _FIRST_GAME)))
        except InputError:  # the game has been uninstalled
            self.show_game(_FIRST_GAME)

    @property
    def workspace(self) -> Workspace:
        return cast(Workspace, self._stack.currentWidget())

    @property
    def tuning(self) -> TuningState:
        return self.workspace.tuning

    def show_game(self, name: str) -> Workspace:
        game = get_game(name)
        if game not in self._workspaces:
            self._workspaces[game] = Workspace(self.shared, game)
            self._workspaces[game].header.game_wanted.connect(self.show_game)
            self._stack.addWidget(self._workspaces[game])
        self._stack.setCurrentWidget(self._workspaces[game])
        self.shared.settings.setValue("tuning/game", game.name)
        return self.workspace

    def show_tab(self, name: str) -> TuningTab:
        return self.workspace.show_tab(name)

    def open(self, subject: object) -> None:
        if isinstance(subject, Position):
            self.show_game(subject.game.name).view_state.show_position(subject)
            self.show_tab("Board")
        elif isinstance(subject, AnnotatedGame):
            line = SampleGame(str(subject.start), subject.moves, " – ".join(map(subject.name_of, Side)))
            self.show_game(subject.game.name).view_state.show(line, 0)
            self.show_tab("Game")

    def save(self) -> bool:
        self.workspace.header.save.click()
        return True

    def shown_board(self) -> BoardView | None:
        tab = self.workspace.current_tab
        return tab.board if isinstance(tab, LiveTab) else None

    def shown_position(self) -> Position:
        return self.workspace.view_state.position

    def undo(self) -> None:
        self.tuning.draft.undo()

    def redo(self) -> None:
        self.tuning.draft.redo()

    def shut_down(self) -> None:
        for workspace in self._workspaces.values():
            workspace.remember_now()
        super().shut_down()
        MEASURING_PROCESS.close()
