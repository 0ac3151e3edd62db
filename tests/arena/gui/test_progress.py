from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from arena import Side
from arena.gui.pages.progress.names_dialog import NamesDialog
from arena.progress.names import own_names
from arena.progress.results import Unrated
from tests.arena.gui.clicks import PATIENCE, click, click_cell, click_squares, pick, type_into
from tests.arena.gui.layout import LONG_NAME, assert_fits, assert_named, shrink
from tests.arena.gui.playing import new_game, type_move, wait_for_plies
from tests.arena.progress.games import SCHOLARS_MATE, casual_game, import_pgn, save


def progress_in(qtbot, window, is_ready, game="Chess"):
    window.show_page("Progress")
    page = window.page("Progress")
    pick(page.games, game)
    wait_for(qtbot, page, is_ready)
    return page


def wait_for(qtbot, page, is_ready):
    qtbot.waitUntil(lambda: bool(page.overview.report and is_ready(page.overview.report)), timeout=PATIENCE)


def test_an_opening_leads_to_its_games(qtbot, window):
    for moves, winner in (("e4 c5", Side.FIRST), ("e4 c5 Nf3", Side.SECOND), ("d4 f5", None)):
        save(casual_game("chess", 4, moves), winner)
    window.show_page("Progress")
    page = window.page("Progress")
    wait_for(qtbot, page, lambda report: report.openings)
    assert page.game == "chess"  # though the Play page has Reversi
    assert page.overview.headline.answer.text().endswith("after 3 rated games")
    shrink(window)
    assert_fits(window)
    assert_named(window)
    click_cell(page.overview.openings, 0)
    qtbot.waitUntil(lambda: list(window.page("Games").table.ids) == [2, 1], timeout=PATIENCE)


def test_a_click_on_a_name_or_its_box_ticks_it(qtbot, window, tmp_path):
    import_pgn(tmp_path, (LONG_NAME, "Ada", "2024.01.05", SCHOLARS_MATE))
    dialog = NamesDialog(window, lambda: None)
    dialog.show()
    qtbot.waitUntil(lambda: dialog.names.count() == 2, timeout=PATIENCE)
    assert_fits(dialog)
    click_cell(dialog.names, 1)
    for ticked in (Qt.CheckState.Checked, Qt.CheckState.Unchecked):
        QTest.mouseClick(dialog.names.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(16, 14))
        assert dialog.names.item(0).checkState() == ticked
    click(dialog.save_button)
    assert own_names() == ("You", LONG_NAME)


@pytest.mark.slow
def test_the_suggested_level_is_played_with_one_click_and_rated_unless_a_move_is_taken_back(qtbot, window):
    play = window.play
    play.controller.pace = 0
    qtbot.waitUntil(lambda: play.controller.casual is not None, timeout=PATIENCE)
    page = progress_in(qtbot, window, lambda report: report.is_empty, "Reversi")
    with new_game(qtbot, play):
        click(page.overview.first_game_button)
    assert play.controller.live.names == {Side.FIRST: "You", Side.SECOND: "Level 3 Learner"}
    # Without the pace, both games could begin in one second, which marks a game and its copy.
    play.controller.casual = replace(play.controller.casual, started=play.controller.casual.started - 60)
    type_move(play.view, "f5")
    wait_for_plies(qtbot, play.view, 2)
    click(play.take_back_button)
    wait_for_plies(qtbot, play.view, 0)
    type_move(play.view, "e6")
    wait_for_plies(qtbot, play.view, 2)
    click(play.hint_button)
    qtbot.waitUntil(lambda: play.shown_game().tags["Help"] == "takeback, hint", timeout=PATIENCE)
    play.controller.resign(Side.FIRST)
    qtbot.waitUntil(lambda: play.controller.live.record is not None, timeout=PATIENCE)
    progress_in(qtbot, window, lambda report: report.unrated == {Unrated.HELP: 1}, "Reversi")
    assert page.overview.rating_note.text() == "Not rated: 1 with help."
    assert page.overview.headline.answer.text().startswith("Play without hints")

    with new_game(qtbot, play):
        click(page.overview.play_button)
    wait_for_plies(qtbot, play.view, 1)  # with the other colour
    type_move(play.view, play.view.line.position.legal_moves()[0])
    wait_for_plies(qtbot, play.view, 3)
    play.controller.resign(Side.SECOND)
    qtbot.waitUntil(lambda: play.controller.live.record is not None, timeout=PATIENCE)
    progress_in(qtbot, window, lambda report: report.ratings, "Reversi")
    assert page.overview.headline.answer.text().endswith("after 1 rated game")


@pytest.mark.slow
def test_imported_games_are_claimed_reviewed_and_practised(qtbot, window, tmp_path):
    import_pgn(tmp_path, ("<b>Bo", "Ada", "2024.01.05", SCHOLARS_MATE), ("Ada", "ada99", "2024.01.06", "1. e4 1-0"))
    page = progress_in(qtbot, window, lambda report: report.is_empty)
    qtbot.waitUntil(page.question.isVisible)
    assert page.question.text().startswith("Are you Ada?")
    shrink(window)
    assert_fits(window)
    click(page.yes_button)
    wait_for(qtbot, page, lambda report: report.unreviewed == 2)
    click(page.overview.review_button)
    wait_for(qtbot, page, lambda report: not report.unreviewed)

    assert_fits(window)
    click(page.overview.practise_button)
    deck = page.deck
    assert (deck.origin.text(), deck.reason.text()) == ("Against <b>Bo, 5 Jan 2024", "")
    for squares, feedback in ((("a7", "a6"), "to Qxf7#"), (("d8", "e7"), "Right")):
        click_squares(deck.board, *squares)
        qtbot.waitUntil(lambda feedback=feedback: feedback in deck.feedback.text(), timeout=PATIENCE)
    assert ("allows mate in 1" in deck.reason.text(), deck.score.text()) == (True, "Comes again tomorrow")
    click(deck.game_button)
    qtbot.waitUntil(lambda: window.page("Analysis").editor.node.move == "g8f6", timeout=PATIENCE)
    window.show_page("Progress")
    click(deck.next_button)
    assert deck.score.text() == "Once more"
    click(deck.answer_button)
    click(deck.remove_button)
    wait_for(qtbot, page, lambda report: not report.deck.size)
    click(page.overview.restore_button)
    wait_for(qtbot, page, lambda report: report.deck.size)
    assert page.overview.deck_headline.answer.text() == "Done for today. More tomorrow"

    click(page.names_button)
    dialog = page.findChild(NamesDialog)
    type_into(dialog.search, "99")
    qtbot.waitUntil(lambda: dialog.names.count() == 2)
    click_cell(dialog.names, 1)
    click(dialog.save_button)
    assert own_names() == ("You", "Ada", "ada99")
