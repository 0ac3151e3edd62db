"""The tab that builds the endgame tables, and shows each move's distance and a table's histogram."""

import random

from PySide6.QtGui import QShowEvent

from arena.gui.boards.editor.dialog import PositionDialog
from arena.gui.boards.view import BoardView
from arena.gui.page import Page, SharedState
from arena.gui.pages.lab.tables.distance_board import DistanceBoard
from arena.gui.pages.lab.tables.histogram import Histogram
from arena.gui.pages.lab.tables.table_list import TableList
from arena.gui.widgets.parts import (
    Elided,
    Notice,
    Segments,
    button,
    card,
    column,
    fixed,
    icon_button,
    label,
    line_edit,
    row,
)
from arena.gui.widgets.tables import Column, RowsTable
from arena.lab.tables.wording import move_verdict, position_verdict
from engines.catalog import get_game
from engines.errors import InputError
from engines.position import Move, Position
from engines.retrograde.entries import DRAW, plies_of
from engines.retrograde.folder import TableFolder
from engines.retrograde.prober import RankedMove, TableProber

_LIST_WIDTH, _SIDE_WIDTH = 280, 340


class TablesTab(Page):
    def __init__(self, shared: SharedState) -> None:
        super().__init__(shared)
        self._rng = random.Random()
        self._awaits_example = True
        """Whether the board shows nothing of the chosen table's, nor of the user's own."""
        self.table_list = TableList()
        self.position = get_game(self.table_list.current.endgame.game).start()
        self.board, self.histogram, self.notice = DistanceBoard(self.position), Histogram(), Notice()
        self.text = line_edit("Position", "A position, or the moves that lead to it")
        self.verdict, self.turn = Elided(role="heading"), label(role="muted")
        columns = (
            Column("Move", lambda each: self.position.notation(each.move), 92),
            Column("Result", move_verdict),
            Column("Plies", lambda each: str(each.entry_after or ""), 56, is_number=True, is_muted=True),
        )
        self.moves = RowsTable("Moves and their distances", columns, 24)
        self.back_button = icon_button("back", "Take the move back", self.undo)
        self.best_button = icon_button("forward", "Play the best move", self.redo)
        self.longest_button = button("Longest win", self._show_longest)
        self.draw_button = button("A draw", lambda: self._show_example(DRAW))
        self._lay_out()

        self.table_list.picked.connect(self._show_longest)
        self.table_list.listed.connect(
            lambda: self._show_longest() if self._awaits_example else self._show(self.position)
        )
        self.board.move_entered.connect(self._play)
        self.moves.opened.connect(lambda verdict: self._play(verdict.move))
        self.histogram.chosen.connect(lambda plies: self._show_example(plies + 1))
        self.text.returnPressed.connect(self._read_text)

    def open(self, subject: object) -> None:
        if isinstance(subject, Position):
            self._awaits_example = False
            self._show(subject)

    def shown_board(self) -> BoardView:
        return self.board

    def undo(self) -> None:
        if self.position.previous:
            self._show(self.position.previous, animate=True)

    def redo(self) -> None:
        if self.moves.source.rows:
            self._play(self.moves.source.rows[0].move)

    def showEvent(self, event: QShowEvent) -> None:
        self.table_list.refresh()

    def _lay_out(self) -> None:
        edit = button("Set up…", lambda: PositionDialog(self, self.position, self.open).open())
        flip = icon_button("flip", "Flip the board", self.flip)
        steps = row(self.longest_button, self.draw_button, None, flip, self.back_button, self.best_button)
        middle = column(row(self.text, edit), self.notice, self.board, steps, grow=self.board)
        scale = Segments("Scale", ["Linear", "Log"])
        scale.chosen.connect(lambda index: self.histogram.set_logarithmic(bool(index)))
        moves = card(column(row(self.verdict, self.turn, grow=self.verdict), self.moves, grow=self.moves))
        chart = card(column(row(label("Positions by plies left", "heading"), None, scale), self.histogram))
        for each in (moves, chart):
            each.setMinimumWidth(_SIDE_WIDTH)
        side = column(moves, chart, grow=moves)
        self.setLayout(row(fixed(self.table_list, _LIST_WIDTH), middle, side, grow={middle: 3, side: 2}, spacing=16))

    def _play(self, move: Move) -> None:
        self._awaits_example = False
        self._show(self.position.play(move), animate=True)

    def _read_text(self) -> None:
        with self.notice.catching():
            self.open(self.position.game.start(self.text.text()))

    def _show_longest(self) -> None:
        listing = self.table_list.current
        if listing.counts:
            self._show_example(listing.counts.longest_win + 1)
        else:
            self._awaits_example = True
            self._show(get_game(listing.endgame.game).start())
            self.verdict.setText(f"{listing.endgame.name} is not built")

    def _show_example(self, entry: int) -> None:
        try:
            table = TableFolder().load(self.table_list.current.endgame)
        except InputError:
            table = None
        if table is None:  # the file has changed since it was listed
            self.table_list.refresh()
        elif example := table.example(entry, self._rng):
            self.open(example)

    def _show(self, position: Position, *, animate: bool = False) -> None:
        prober, verdicts, plies = TableProber(position.game), list[RankedMove](), None
        endgame = next((each for each in position.game.endgames() if each.index_of(position) is not None), None)
        text = f"Build {endgame.name} to see this" if endgame else "No table holds this position"
        self.notice.say()
        with self.notice.catching():
            verdicts = prober.ranked_moves(position)
            if (entry := prober.entry(position)) is not None:
                text = position_verdict(position, prober.probe(position))
                plies = plies_of(entry) if endgame and entry != DRAW else None
        if endgame:
            self.table_list.follow(endgame)
        counts = self.table_list.current.counts
        self.position = position
        self.moves.show_rows(verdicts)
        self.moves.clearSelection()
        self.moves.scrollToTop()
        self.board.show_verdicts(position, verdicts, animate=animate)
        self.histogram.show_counts(counts.by_plies if counts else (), plies)
        self.verdict.setText(text)
        self.turn.setText("" if position.outcome() else f"{position.game.side_names[position.turn]} to move")
        self.text.setText(str(position))
        self.text.setCursorPosition(0)
        self.back_button.setEnabled(position.previous is not None)
        self.best_button.setEnabled(bool(verdicts))
        self.longest_button.setEnabled(counts is not None)
        self.draw_button.setEnabled(bool(counts and counts.draws))
