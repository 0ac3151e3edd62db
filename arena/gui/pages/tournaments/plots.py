"""Each player's statistics, and the event's plots."""

from PySide6.QtWidgets import QWidget

from arena.gui.background import BackgroundCall
from arena.gui.pages.tournaments.standings import statistics_table
from arena.gui.widgets.line_chart import LineChart, Series
from arena.gui.widgets.parts import Notice, card, column, label, row
from arena.storage.store import Store
from arena.tournament.curves import Curves, curves_of
from arena.tournament.standings import Standings
from arena.tournament.state import EventState
from arena.wording import short_seconds

_TITLES = ("Elo by games played", "Depth by move", "Time by move")


class StatisticsPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.table, self._notice = statistics_table(), Notice()
        self.charts = [LineChart(title, "Nothing to plot yet.") for title in _TITLES]
        self._background = BackgroundCall(self, self._notice.say)
        self._plotted: tuple[int, int] | None = None
        titled = [
            card(column(label(title, "heading"), chart, grow=chart))
            for title, chart in zip(_TITLES, self.charts, strict=True)
        ]
        charts, table = row(*titled), card(column(self.table), 8)
        self.setLayout(column(self._notice, charts, table, grow={charts: 1, table: 1}))

    def show_standings(self, standings: Standings) -> None:
        players = [player for player in standings.players if player.problem is None]
        self.table.show_rows(players)
        event, games = self._plotted or (None, 0)
        # Plotting reads every game, so a running event is plotted again only when it has grown by a tenth.
        allowed_growth = 1.0 if standings.event.finished else 1.1
        if event == standings.event.id and games <= standings.games <= allowed_growth * games:
            return
        self._plotted = standings.event.id, standings.games

        def read(store: Store) -> Curves:
            return curves_of(store, EventState(store, standings.event, keep_rows=True), [each.seat for each in players])

        self._background.with_store(read, self._plot)

    def _plot(self, curves: Curves) -> None:
        formats = "{:+.0f}".format, "{:g}".format, short_seconds
        measures = curves.ratings, curves.depths, curves.seconds
        for chart, lines, format in zip(self.charts, measures, formats, strict=True):
            chart.plot([Series(name, points) for name, points in lines.items()], format)
