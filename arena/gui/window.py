"""The window: a slim sidebar, the pages, and the menus."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtGui import QActionGroup, QCloseEvent, QGuiApplication, QIcon, QKeySequence
from PySide6.QtWidgets import QButtonGroup, QFrame, QMainWindow, QMenu, QStackedWidget, QToolButton, QWidget

from arena.gui import theme
from arena.gui.play.page import PlayPage
from arena.gui.widgets import column, holder, padded, row
from arena.home import home_folder
from arena.roster import Roster
from assets import ASSETS

if TYPE_CHECKING:
    from arena.gui.events.page import TournamentsPage
    from arena.gui.players.page import PlayersPage

PAGES = ("Play", "Tournaments", "Players")
_SIDEBAR_WIDTH = 88


class MainWindow(QMainWindow):
    """A page other than Play is imported and built when it is first needed, so that the board comes up quickly."""

    def __init__(self) -> None:
        super().__init__()
        self.settings = QSettings(str(home_folder() / "window.ini"), QSettings.Format.IniFormat, self)
        self._apply_theme()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self.setWindowTitle("Arena")
        self.setWindowIcon(QIcon(str(ASSETS / "icons" / "arena.svg")))
        self.setMinimumSize(1120, 640)

        self.roster = Roster()
        self.play = PlayPage(self.settings, self.roster)
        self._tournaments: TournamentsPage | None = None
        self._players: PlayersPage | None = None
        self._stack = QStackedWidget()
        self._stack.addWidget(self.play)
        self.page_buttons = {name: self._page_button(name) for name in PAGES}
        self.setCentralWidget(holder(row(self._sidebar(), self._stack, grow=self._stack, spacing=0)))
        self._add_menus()

        geometry = self.settings.value("window/geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(1280, 720)
        page = str(self.settings.value("window/page"))
        self.show_page(page if page in PAGES else PAGES[0])

    @property
    def tournaments(self) -> "TournamentsPage":
        if self._tournaments is None:
            from arena.gui.events.page import TournamentsPage

            self._tournaments = TournamentsPage(self.settings, self.roster)
            self._stack.addWidget(self._tournaments)
        return self._tournaments

    @property
    def players(self) -> "PlayersPage":
        if self._players is None:
            from arena.gui.players.page import PlayersPage

            self._players = PlayersPage(self.roster)
            self._players.roster_changed.connect(self.play.offer_players)
            self._stack.addWidget(self._players)
        return self._players

    def show_page(self, name: str) -> None:
        self.page_buttons[name].setChecked(True)
        self._stack.setCurrentWidget(getattr(self, name.lower()))
        self.settings.setValue("window/page", name)

    def open_file(self, path: Path | None = None) -> None:
        """An event file. Without a path, the user is asked for one."""
        self.show_page("Tournaments")
        self.tournaments.show_setup().open_file(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.settings.setValue("window/geometry", self.saveGeometry())
        self.settings.sync()
        self.hide()
        for page in (self._tournaments, self._players, self.play):
            if page:
                page.shut_down()
        event.accept()

    def _page_button(self, name: str) -> QToolButton:
        result = QToolButton()
        result.setText(name)
        result.setIcon(theme.icon(name.lower()))
        result.setIconSize(QSize(24, 24))
        result.setCheckable(True)
        result.setProperty("role", "page")
        result.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        result.setFixedSize(_SIDEBAR_WIDTH - 8, 64)
        result.clicked.connect(partial(self.show_page, name))
        return result

    def _sidebar(self) -> QWidget:
        sidebar = QFrame()
        sidebar.setProperty("role", "sidebar")
        sidebar.setFixedWidth(_SIDEBAR_WIDTH)
        sidebar.setLayout(padded(column(*self.page_buttons.values(), None, spacing=4), 4))
        group = QButtonGroup(sidebar)
        for each in self.page_buttons.values():
            group.addButton(each)
        return sidebar

    def _add_menus(self) -> None:
        def add(menu: QMenu, text: str, keys: QKeySequence.StandardKey | str, *steps: Callable[[], object]) -> None:
            action = menu.addAction(text)
            action.setShortcut(QKeySequence(keys))
            action.triggered.connect(lambda: [step() for step in steps])

        standard, to_play = QKeySequence.StandardKey, partial(self.show_page, "Play")
        to_setup = partial(self.show_page, "Tournaments"), lambda: self.tournaments.show_setup()
        file = self.menuBar().addMenu("&File")
        add(file, "New &tournament", "Ctrl+T", *to_setup)
        add(file, "&Open event file…", standard.Open, self.open_file)
        add(file, "&Save event file…", standard.Save, *to_setup, lambda: self.tournaments.setup.save_file())
        file.addSeparator()
        add(file, "&Quit", "Ctrl+Q", self.close)

        game = self.menuBar().addMenu("&Game")
        add(game, "&New game", standard.New, to_play, self.play.new_game)
        add(game, "&Rematch", "Ctrl+R", to_play, self.play.rematch)
        add(game, "&Take back", standard.Undo, to_play, self.play.take_back)
        add(game, "&Flip the board", "Ctrl+F", to_play, self.play.view.flip)

        view = self.menuBar().addMenu("&View")
        for number, name in enumerate(PAGES, 1):
            add(view, name, f"Ctrl+{number}", partial(self.show_page, name))
        view.addSeparator()
        themes = QActionGroup(self)
        for choice in theme.CHOICES:
            add(view, f"{choice} theme", "", partial(self.settings.setValue, "window/theme", choice), self._apply_theme)
            action = themes.addAction(view.actions()[-1])
            action.setCheckable(True)
            action.setChecked(choice == self.settings.value("window/theme", "System"))

    def _apply_theme(self) -> None:
        theme.apply_theme(str(self.settings.value("window/theme", "System")))
