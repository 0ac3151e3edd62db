import pytest
from filelock import FileLock
from PySide6.QtCore import QSettings, Qt
from PySide6.QtTest import QTest

from arena import get_game
from arena.gui.page import SharedState
from arena.gui.pages.lab.tables.distance_board import badge_text
from arena.gui.pages.lab.tables.tab import TablesTab
from tests.arena.gui.clicks import LEFT, PATIENCE, click, click_cell, click_squares, drag, type_into
from tests.engines.retrograde.folders import endgame, flip_byte, install_tables


@pytest.fixture
def open_tab(qtbot, qapp, tmp_path):
    tabs = []

    def open_one():
        tabs.append(TablesTab(SharedState(QSettings(str(tmp_path / "window.ini"), QSettings.Format.IniFormat), qapp)))
        qtbot.addWidget(tabs[-1])
        tabs[-1].resize(1160, 600)
        with qtbot.waitSignal(tabs[-1].table_list.listed, timeout=PATIENCE):
            tabs[-1].show()
        return tabs[-1]

    yield open_one
    for tab in tabs:
        tab.shut_down()


def labels(tab):
    return {square: badge_text(verdict) for square, verdict in tab.board.badges().items()}


def test_a_table_is_built_and_walked_through(qtbot, open_tab):
    tab = open_tab()
    assert tab.verdict.text() == "KQK is not built"
    click(tab.table_list.build_button)
    qtbot.waitUntil(lambda: tab.verdict.text() == "White wins in 10 moves", timeout=PATIENCE)
    assert (len(tab.histogram.counts), tab.histogram.marked) == (21, 19)
    for _ in range(19):
        click(tab.best_button)
    assert tab.verdict.text() == "White mates"
    click(tab.back_button)
    assert "#1" in labels(tab).values()
    QTest.mouseClick(tab.histogram, LEFT, pos=tab.histogram.frame().at(8, 0).toPoint())
    assert (tab.verdict.text(), tab.turn.text()) == ("White wins in 4 moves", "Black to move")


def test_squares_show_the_distances_of_the_piece_in_hand(open_tab):
    install_tables("KRK")
    tab = open_tab()
    type_into(tab.text, "7k/8/6K1/8/8/8/8/R7 w - - 0 1")
    QTest.keyClick(tab.text, Qt.Key.Key_Return)
    assert (tab.table_list.current.endgame.name, labels(tab)["a8"]) == ("KRK", "#1")
    click_squares(tab.board, "g6")
    assert set(labels(tab)) == {"f7", "f6", "f5", "g5", "h5", "h6"}
    type_into(tab.text, "7k/8 w")
    QTest.keyClick(tab.text, Qt.Key.Key_Return)
    assert "cannot read the fen" in tab.notice.text().lower()


def test_morris_moves_are_entered_by_clicks_and_drags(open_tab):
    tab, morris = open_tab(), get_game("morris")
    tab.open(morris.start("a7 b6 d7 d6"))
    click_squares(tab.board, "g7")
    assert tab.board.scene.targets == {"b6", "d6"}
    assert not tab.board.grab().isNull()
    click_squares(tab.board, "d6")
    assert tab.position.last_move == "g7xd6"
    tab.open(morris.start("WW./B../..B/....B./.../.W./B.. w"))
    drag(tab.board, "d2", "g7")
    click_squares(tab.board, "a1")
    assert (tab.position.last_move, tab.verdict.text()) == ("d2-g7xa1", "Build 3-3 to see this")


def test_a_build_waits_for_another_and_can_be_cancelled(qtbot, open_tab):
    tab = open_tab()
    table_list = tab.table_list
    click_cell(table_list.table, 3)
    with FileLock(install_tables().path_of(endgame("KBNK")).with_suffix(".lock")):
        click(table_list.build_button)
        qtbot.waitUntil(lambda: "waiting for another build" in table_list.status.text(), timeout=PATIENCE)
        click(table_list.cancel_button)
        qtbot.waitUntil(table_list.build_button.isVisible, timeout=PATIENCE)
    assert (table_list.status.text()[:7], table_list.current.state) == ("Stopped", "not built")


def test_verify_reports_a_file_that_was_damaged_after_it_was_listed(qtbot, open_tab):
    path = install_tables("KQK").path_of(endgame("KQK"))
    table_list = open_tab().table_list
    flip_byte(path, 100)
    click(table_list.verify_button)
    qtbot.waitUntil(
        lambda: table_list.current.state == "damaged" and table_list.build_button.isVisible(), timeout=PATIENCE
    )
    assert "fails its checksum" in table_list.notice.text()
