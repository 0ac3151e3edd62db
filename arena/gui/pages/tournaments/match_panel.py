"""The figures of a two-player match, with the SPRT's log-likelihood ratio as a gauge between its bounds."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from arena.gui import theme
from arena.gui.widgets.gauge import SprtGauge
from arena.gui.widgets.parts import Elided, button, card, column, label, row
from arena.tournament.standings import Standings
from arena.tournament.summary import match_summary, verdict_text


class MatchPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.verdict, self.gauge, self.summary = Elided(role="heading"), SprtGauge(), label(role="muted")
        self.summary.setFont(theme.fixed_font(11))
        self.copy_button = button("Copy summary", lambda: QGuiApplication.clipboard().setText(self.summary.text()))
        top = row(self.verdict, self.copy_button, grow=self.verdict)
        self.setLayout(column(card(column(top, row(self.summary, self.gauge, grow=self.gauge, spacing=24), spacing=0))))

    def show_standings(self, standings: Standings) -> None:
        match = standings.match
        self.setVisible(match is not None)
        if match:
            self.verdict.setText(verdict_text(match))
            self.summary.setText("\n".join(match_summary(standings)))
            self.gauge.setVisible(match.test is not None)
            if match.test and match.llr is not None:
                self.gauge.set(match.llr, match.test.bounds)
