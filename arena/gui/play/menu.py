"""The Game menu."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from arena.gui.play.page import PlayPage
from arena.gui.widgets import add_action


def fill_game_menu(menu: QMenu, play: PlayPage) -> None:
    def show() -> None:
        play.desk.opened.emit("Play", None)

    add_action(menu, "&New game", QKeySequence.StandardKey.New, show, play.new_game)
    add_action(menu, "&Rematch", "Ctrl+R", show, play.rematch)
