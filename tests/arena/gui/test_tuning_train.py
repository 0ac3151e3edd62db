"""Training in the window, and what the Pieces view shows of an evaluation."""

import re
from array import array
from dataclasses import replace

import msgspec
import pytest

from arena.gui.pages.tuning.runs import train
from arena.gui.pages.tuning.state import column_name
from arena.gui.widgets.parts import Notice
from arena.tuning.runs.store import add_training
from arena.tuning.version import Version
from tests.arena.gui.clicks import PATIENCE, click, click_cell, click_squares, pick, type_into
from tests.arena.gui.layout import assert_fits, shrink
from tests.arena.gui.test_tuning import enter, open_tab, set_number
from tests.arena.gui.test_tuning_runs import wait_for_the_end


@pytest.fixture
def workspace(window):
    window.show_page("Tuning")
    workspace = window.current_page.show_game("chess")
    workspace.tuning.draft.start_from(workspace.tuning.draft.history.load("classic"))
    shrink(window)
    return workspace


def fill(tab, **fields):
    tab.form.fold.set_open(True)
    for key, text in fields.items():
        type_into(tab.form.fields[key], text)


def test_a_network_is_trained_through_a_stop_and_then_explained(qtbot, window, workspace, monkeypatch, tmp_path):
    def with_a_short_match(run):
        run.games = msgspec.structs.replace(run.games, nodes=50, pairs=2)
        return add_training(run)

    monkeypatch.setattr(train, "add_training", with_a_short_match)
    tab, draft = open_tab(workspace, "Train"), workspace.tuning.draft
    fill(tab, name="mine", games="60", cycles="1", nodes="30", hidden="64", passes="99", jobs="1")
    with qtbot.waitSignal(tab.busy_changed, timeout=PATIENCE):
        click(tab.start_button)
    click(tab.stop_button)
    qtbot.waitUntil(tab.resume_button.isVisible, timeout=PATIENCE)
    assert (tab.headline[0], tab.findings.prove_button.isVisible()) == ("mine is in cycle 1 of 1", False)
    click(tab.resume_button)
    wait_for_the_end(qtbot, tab)
    training, held_out = tab.findings.chart.series
    assert len(training.points) == len(held_out.points) == 100
    ((report, rival, verdict),) = tab.findings.table.source.rows
    assert (report.match_games, rival, verdict.startswith("No gain")) == (4, "classic", not report.gained)
    assert tab.cost_text.text().startswith("It goes on after cycle 1.\n60 games")
    assert_fits(window)

    click(tab.findings.prove_button)
    assert workspace.headline.title.text() == "Is mine cycle 1 stronger than classic?"
    assert workspace.headline.sentence.text() == "mine cycle 1 differs from classic in its training and its search."
    assert next(iter(workspace.terms.sections)) == "network"
    open_tab(workspace, "Board")
    set_number(workspace, "network", "output", "30")  # so little training hardly shows
    tab = open_tab(workspace, "Pieces")
    worth = tab.board.worths[0]
    assert worth.gap == worth.both[0].terms["network"] != 0
    assert tab.bars.rows["network"] == (worth.gap, None)
    assert_fits(window)
    draft.start_from(trained := draft.candidate)
    assert tab.rival_box.currentText() == "Beside classic"

    blank = tmp_path / "blank.bin"  # the same weights, over another network
    network = trained.evaluation.vocabulary.tables.content
    blank.write_bytes(replace(network, weights=array("h", bytes(2 * len(network.weights)))).to_bytes())
    draft.compare_with(
        Version.parse(draft.game, "blank", re.sub("tables = .*", lambda _: f"tables = '{blank}'", trained.text))
    )
    assert tab.board.worths[0].gap == pytest.approx(worth.gap, abs=2)
    tab = open_tab(workspace, "Board")
    assert (tab.term_box.currentText(), worth.square in tab.board.values) == ("What has changed", True)


@pytest.mark.parametrize(
    ("key", "text", "complaint"),
    [
        ("name", "../up", "Name must be up to 60 letters"),
        ("cycles", "100", "Cycles must be at most 99"),
        ("hidden", "100", "Network size must be a multiple of 64"),
    ],
)
def test_a_bad_setting_is_refused_under_its_field(qtbot, workspace, key, text, complaint):
    tab = open_tab(workspace, "Train")
    fill(tab, **{key: text})
    click(tab.start_button)
    notice = tab.form.fields[key].parentWidget().findChild(Notice)
    qtbot.waitUntil(notice.isVisible, timeout=PATIENCE)
    assert notice.text().startswith(complaint)
    assert (tab.run, tab.start_button.isEnabled()) == (None, True)


def test_a_run_says_what_it_will_cost_where_that_can_be_told(workspace):
    tab = open_tab(workspace, "Train")
    fill(tab, games="1.000", cycles="1", jobs="1")
    assert tab.cost_text.text().startswith("1,000 games, about ")
    fill(tab, games="1,000,000", cycles="10")
    assert tab.cost_text.text().endswith("days")
    tab = open_tab(workspace, "By playing")
    assert not tab.cost_text.isVisible()
    pick(tab.form.unit, "clock")
    fill(tab, limit="9+0", games="4000", jobs="2")
    assert tab.cost_text.text() == "4,000 games, about 10 hours"
    fill(tab, limit="soon")
    assert not tab.cost_text.isVisible()


def test_each_piece_has_its_worth_for_its_owner_beside_the_baselines(window, workspace):
    pick(workspace.terms.phase, "All phases")
    set_number(workspace, "material", "knight", "9")
    tab = open_tab(workspace, "Pieces")
    enter(tab.navigator.field, "4k3/4p3/2n5/8/8/8/4P3/R3K3 w - - 0 1")
    worths = {each.square: [part.total / 100 for part in each.both] for each in tab.board.worths}
    assert worths.keys() == {"e8", "e7", "c6", "e2", "a1", "e1"}
    assert worths["c6"] == pytest.approx([9, 3], abs=1)
    assert worths["a1"] == pytest.approx([5, 5], abs=1.5)
    assert tab.legend.names == ("classic-2", "classic")
    assert tab.headline[0] == f"The knight on c6 is worth {worths['c6'][0]:.2f} pawns"
    click_squares(tab.board, "e7")
    assert tab.heading.text() == "Black pawn e7"
    assert sum(new or 0 for new, _ in tab.bars.rows.values()) / 100 == worths["e7"][0]
    click_cell(tab.table, 0)
    assert tab.heading.text() == "Black knight c6"
    assert_fits(window)
    pick(tab.rival_box, "Beside material")
    assert {each.both[1].total for each in tab.board.worths if each.piece.kind == "pawn"} == {100}
    enter(tab.navigator.field, "f3 e5 g4 Qh4")
    assert (tab.headline[0], tab.board.worths) == ("Black mates", [])


def test_a_narrow_column_keeps_the_end_of_a_name(qapp):
    assert column_name("my-network cycle 12", 80, 12) == "…cycle 12"
    assert column_name("classic-2", 80, 12) == "classic-2"
