"""What the Play page shows beside the game itself. The choices are remembered."""

from functools import partial

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMenu, QToolButton

from arena.gui.game_view.view import GameView
from arena.gui.widgets.parts import add_toggle, icon_button, pop_up_under

THINKING = "The computer's thinking"


class ViewOptions:
    def __init__(self, settings: QSettings) -> None:
        self._settings = settings
        self.button: QToolButton = icon_button("eye", "What to show", lambda: pop_up_under(self.button, self.menu))
        self.menu = QMenu("&Show", self.button)
        self.menu.aboutToShow.connect(self._fill)
        self._chosen = set(str(settings.value("play/shown", THINKING)).split("|"))

    def attach(self, view: GameView) -> None:
        self._view = view
        self._apply()

    def _fill(self) -> None:
        self.menu.clear()
        for name in (THINKING, *self._view.board.painter.overlay_names):
            add_toggle(self.menu, name, name in self._chosen, partial(self._toggle, name))

    def _toggle(self, name: str) -> None:
        self._chosen ^= {name}
        self._settings.setValue("play/shown", "|".join(sorted(self._chosen)))
        self._apply()

    def _apply(self) -> None:
        self._view.board.set_overlays(self._chosen)
        self._view.set_thinking_shown(THINKING in self._chosen)
