"""Choose a game, two players and a time, and play."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from arena.gui.boards.painter import painter_for
from arena.gui.boards.view import BoardView
from arena.gui.game.board_column import Token
from arena.gui.game.view import GameView
from arena.gui.page import Desk, Page
from arena.gui.play.table import PlayTable
from arena.gui.widgets import Segments, button, card, column, combo, icon_button, row
from engines.catalog import all_games
from engines.game import Game, Side
from players.limits import Limits, TimeControl

TIMES = {
    **{f"Computer: {seconds:g} s a move": Limits(move_time=seconds) for seconds in (0.1, 0.5, 1, 3, 10)},
    **{f"Computer: depth {depth}": Limits(depth=depth) for depth in (1, 2, 3, 4)},
    **{
        f"Clocks: {minutes} min + {increment} s": Limits(tc=TimeControl(60 * minutes, increment))
        for minutes, increment in ((1, 0), (3, 2), (5, 3), (10, 5), (15, 10), (30, 0))
    },
}
_DEFAULTS = {"game": "reversi", "first": "You", "second": "AlphaBeta", "time": "Computer: 1 s a move"}


class PlayPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._settings, self._roster = desk.settings, desk.roster
        self._all_games = sorted(all_games(), key=lambda game: game.name != _DEFAULTS["game"])
        self.games = Segments("Game", [game.title for game in self._all_games])
        self.times = combo("Time", list(TIMES))
        self.seats = {side: combo("") for side in Side}
        self._tokens = {side: Token() for side in Side}
        self.new_button = button("New game", self.new_game, "primary")
        self.take_back_button = button("Take back", self.undo)
        self.resign_button = button("Resign", self.resign)
        self.pause_button = button("Pause", self._toggle_pause)
        self.rematch_button = button("Rematch", self.rematch, "primary")
        self._is_paused = False
        self._restore()

        self.table = PlayTable(self.game, self)
        buttons = self.take_back_button, self.pause_button, self.resign_button, self.rematch_button
        self.view = GameView(self.table.live, self._header(), buttons)
        self.setLayout(column(self.view))

        self.table.began.connect(lambda same_game: self.view.show_game(self.table.live, keep_sides=same_game))
        self.table.changed.connect(self.view.refresh)
        self.table.failed.connect(self.view.notice.say)
        for signal in (self.table.began, self.table.changed):
            signal.connect(self._show_buttons)
        self.view.move_entered.connect(self._play)
        self.games.chosen.connect(self.offer_players)
        desk.roster_changed.connect(self.offer_players)
        for signal in (self.games.chosen, self.times.activated, *(seat.activated for seat in self.seats.values())):
            signal.connect(self._apply_if_nothing_is_lost)
        self._show_buttons()
        self._begin(wait_for_request=True)

    @property
    def game(self) -> Game:
        return self._all_games[self.games.index]

    def offer_players(self) -> None:
        colours = painter_for(self.game).side_colours
        choices = {"You": "human"} | self._roster.choices(self.game)
        for side, seat in self.seats.items():
            chosen = seat.currentText() or str(self._settings.value(f"play/{side}"))
            with QSignalBlocker(seat):
                seat.clear()
                for name, spec in choices.items():
                    seat.addItem(name, spec)
                seat.setCurrentText(chosen if chosen in choices else _DEFAULTS[side])
            seat.setAccessibleName(f"{self.game.side_names[side]} player")
            seat.setToolTip(f"Plays {self.game.side_names[side]}")
            self._tokens[side].set(colours[side])

    def new_game(self) -> None:
        self._begin(wait_for_request=False)

    def rematch(self) -> None:
        self._swap_seats()
        self.new_game()

    def shown_board(self) -> BoardView:
        return self.view.board

    def flip(self) -> None:
        self.view.flip()

    def undo(self) -> None:
        if (ply := self._last_own_ply()) is not None:
            self.table.take_back(self.view.line.plies[:ply])

    def resign(self) -> None:
        humans, turn = self.table.live.humans, self.view.line.position.turn
        self.table.resign(turn if turn in humans else turn.other)

    def shut_down(self) -> None:
        self.table.close()

    def showEvent(self, event: QShowEvent) -> None:
        self.table.set_paused(self._is_paused)

    def hideEvent(self, event: QHideEvent) -> None:
        self.table.set_paused(not self.table.live.humans)

    def _header(self) -> QWidget:
        swap = icon_button("swap", "Swap colours", self._swap_seats)
        swap.clicked.connect(self._apply_if_nothing_is_lost)
        first, second = (row(self._tokens[side], self.seats[side], grow=self.seats[side], spacing=4) for side in Side)
        return card(column(row(self.games, self.times, self.new_button, grow=self.times), row(first, swap, second)))

    def _restore(self) -> None:
        names = [game.name for game in self._all_games]
        game, time = (str(self._settings.value(f"play/{key}")) for key in ("game", "time"))
        self.games.choose(names.index(game) if game in names else 0)
        self.times.setCurrentText(time if time in TIMES else _DEFAULTS["time"])
        self.offer_players()

    def _begin(self, *, wait_for_request: bool) -> None:
        chosen = {side.value: seat.currentText() for side, seat in self.seats.items()}
        for key, value in {"game": self.game.name, "time": self.times.currentText(), **chosen}.items():
            self._settings.setValue(f"play/{key}", value)
        if self._is_paused:
            self._toggle_pause()
        players = {side: seat.currentData() for side, seat in self.seats.items()}
        self.table.new_game(self.game, players, TIMES[self.times.currentText()], wait_for_request=wait_for_request)
        self.view.setFocus()

    def _apply_if_nothing_is_lost(self) -> None:
        """A game in progress goes on until New game is pressed."""
        live = self.table.live
        if not self.table.is_refereed or (live.humans and self._last_own_ply() is None):
            self._begin(wait_for_request=True)

    def _swap_seats(self) -> None:
        first, second = self.seats.values()
        first_index, second_index = first.currentIndex(), second.currentIndex()
        first.setCurrentIndex(second_index)
        second.setCurrentIndex(first_index)

    def _toggle_pause(self) -> None:
        self._is_paused = not self._is_paused
        self.pause_button.setText("Continue" if self._is_paused else "Pause")
        self.table.set_paused(self._is_paused)

    def _last_own_ply(self) -> int | None:
        line = self.view.line
        own = (
            ply for ply, record in enumerate(line.plies) if record.was_chosen and line.mover(ply) in line.live.humans
        )
        return max(own, default=None)

    def _play(self, move: str) -> None:
        side = self.view.line.position.turn
        self.view.line.anticipate(move)
        self.view.refresh()
        self.table.play(side, move)
        self._show_buttons()

    def _show_buttons(self) -> None:
        live = self.table.live
        is_going = self.table.is_refereed and live.record is None
        self.take_back_button.setVisible(bool(live.humans))
        self.take_back_button.setEnabled(self._last_own_ply() is not None)
        self.resign_button.setVisible(bool(live.humans) and live.record is None)
        self.resign_button.setEnabled(is_going)
        self.pause_button.setVisible(is_going and not live.humans)
        self.rematch_button.setVisible(live.record is not None)
        if self.table.setup and not (live.humans or self.table.is_refereed):
            self.view.status.setText("Press New game, and watch them play")
